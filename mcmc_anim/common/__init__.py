"""Arrays, colours, fonts and progress, which every stage uses."""
