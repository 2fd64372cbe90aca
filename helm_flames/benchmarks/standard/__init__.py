"""What China's standard names, and the public banks on it, which two benchmarks share."""
