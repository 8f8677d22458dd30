"""Histograms in; shots and key frames out."""
