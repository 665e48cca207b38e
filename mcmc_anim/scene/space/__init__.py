"""Where things go on the canvas: the page, the layout and the axes."""
