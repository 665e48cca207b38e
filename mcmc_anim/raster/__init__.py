"""Shapes become pixels."""
