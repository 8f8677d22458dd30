"""Distances between sequences of plain arrays. Knows nothing of video."""
