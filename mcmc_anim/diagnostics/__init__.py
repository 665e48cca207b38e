"""Judge the samples, and export them."""
