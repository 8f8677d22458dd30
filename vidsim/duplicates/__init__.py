"""Groups of duplicates, the choice of keeper, and moves that can be undone."""
