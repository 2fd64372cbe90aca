"""Pinned downloads, and the one reader of the files that users bring."""
