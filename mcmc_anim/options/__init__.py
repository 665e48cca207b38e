"""Every option once. No NumPy is imported here, so `--help` is quick."""
