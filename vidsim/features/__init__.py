"""Frames in; histograms and thumbnails out."""
