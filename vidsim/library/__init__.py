"""A folder that remembers videos: catalogue, scanning and search."""
