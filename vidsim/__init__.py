"""Video fingerprinting: compare videos, trace clips to their sources, find duplicates."""

__version__ = "0.1.0"
