"""A run as plain records, with its figures and its caveats. Nothing here reads a file."""
