"""Trains light scorers."""
