"""The copy-detection benchmark. docs/accuracy.md has its method and results."""
