"""One try at one API or local model. Retrying, pacing and storing are left to `scheduling`."""
