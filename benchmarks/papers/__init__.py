"""Repeat both papers' experiments on a folder of footage, with paper.toml and with the defaults."""
