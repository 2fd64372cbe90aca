"""Intervals, paired tests, agreement and correction: arrays in, numbers out."""
