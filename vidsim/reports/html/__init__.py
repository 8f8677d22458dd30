"""Web pages that show a result. Each is one file, which loads nothing and runs no script."""
