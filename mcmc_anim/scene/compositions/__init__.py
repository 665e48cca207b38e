"""Several runs in one film: side by side, one after another, or over each other."""
