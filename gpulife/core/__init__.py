"""Rules, patterns, files and geometry: numpy only, no GPU."""
