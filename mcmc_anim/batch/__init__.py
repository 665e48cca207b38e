"""Many pictures, each with its own outputs."""
