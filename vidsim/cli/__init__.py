"""The command line, a file per command. The only importer of click."""
