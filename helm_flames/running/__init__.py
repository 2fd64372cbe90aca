"""Turns run entries into answered and graded items."""
