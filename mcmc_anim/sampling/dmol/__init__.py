"""The discretized mixture of logistics of PixelCNN++, and its training. NumPy only."""
