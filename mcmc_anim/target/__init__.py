"""The distribution to sample."""
