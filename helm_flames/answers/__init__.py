"""Answers that were made elsewhere, in other tools' files."""
