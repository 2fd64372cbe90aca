"""The report on a regulation, its evidence, and its verification."""
