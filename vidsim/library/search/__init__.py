"""Find the signposts nearest to a query. A cache, always rebuildable from the catalogue."""
