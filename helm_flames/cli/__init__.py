"""One thin module per command. Each imports its work late, so that --help stays quick."""
