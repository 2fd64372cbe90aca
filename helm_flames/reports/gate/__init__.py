"""A gate's checks, in words and as files."""
