"""Run one task over many files, with deadlines, here or on a cluster."""
