"""Run folders, read without HELM, and the one upgrade of what earlier releases stored."""
