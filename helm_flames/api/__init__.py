"""`run`, `grade` and `gate` as functions. The commands of those names share their code."""
