"""Draw from a target, and record what happened."""
