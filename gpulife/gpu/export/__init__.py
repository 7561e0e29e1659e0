"""Makes pictures, films and timings without a window."""
