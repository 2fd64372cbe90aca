"""Measures judges on answers that people have labelled."""
