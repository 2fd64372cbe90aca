"""Speed and memory benchmarks. Run them from the repository's root, as `python -m benchmarks.<name>`."""
