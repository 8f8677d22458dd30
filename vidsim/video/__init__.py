"""Files in, upright and timed small frames out. The only importer of av."""
