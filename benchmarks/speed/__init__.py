"""Time vidsim beside its peers, on the same cores."""
