"""Runs against each other: differences, critical categories, ranks, variants and judges."""
