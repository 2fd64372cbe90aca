"""Mappings, and each clause's status."""
