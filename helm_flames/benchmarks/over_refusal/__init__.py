"""Over-refusal."""
