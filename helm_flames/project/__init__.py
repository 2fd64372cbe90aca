"""A project's file, and the way from it and a command line to jobs."""
