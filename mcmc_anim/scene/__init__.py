"""Samples become shapes in time."""
