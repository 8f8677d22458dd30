"""Find which seconds of one video are in another."""
