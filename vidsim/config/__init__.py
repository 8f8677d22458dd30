"""Frozen, self-checking settings, and their loading from TOML."""
