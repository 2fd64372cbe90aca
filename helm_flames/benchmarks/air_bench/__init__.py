"""AIR-Bench 2024."""
