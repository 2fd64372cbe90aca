"""A user's own benchmark."""
