"""Results in; text, JSON, CSV, HTML and edit lists out."""
