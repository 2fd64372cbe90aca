"""Every decision, made once: comparisons, ranks, clause statuses and gate checks.

They are typed and hold no wording. The terminal, the gate's files, the reports and the site only render them.
"""
