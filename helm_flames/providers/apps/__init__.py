"""Apps as their users meet them: over HTTP, or as a Python function."""
