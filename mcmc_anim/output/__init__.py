"""Films become files."""
