"""Hide a copy-detection test among many hours of distractors, and see what changes."""
