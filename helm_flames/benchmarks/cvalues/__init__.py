"""CValues."""
