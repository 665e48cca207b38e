"""Baseline: the usual way to make such animations, one Python step a sample and one redraw a frame.

Usage: python matplotlib_recipe.py LOGO OUT.gif|OUT.mp4 [SAMPLES [FRAMES [SIZE]]]
MP4 needs ffmpeg on PATH.
"""

import sys

import matplotlib

matplotlib.use("Agg")

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from PIL import Image
from walk import load_logo, random_walk


def main(logo: str, out: str, samples: int = 10_000, frames: int = 100, size: int = 512) -> None:
    rgb, darkness = load_logo(Image.open(logo), size)
    x, y = random_walk(darkness, samples)
    height, width = darkness.shape

    figure = plt.figure(figsize=(width / 100, height / 100), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.axis("off")
    dots = axes.scatter([], [], s=8, linewidths=0)

    def draw(frame: int) -> None:
        shown = samples * (frame + 1) // frames
        dots.set_offsets(np.column_stack([x[:shown], y[:shown]]))
        dots.set_facecolor(rgb[y[:shown], x[:shown]] / 255)

    writer = "pillow" if out.endswith(".gif") else "ffmpeg"
    FuncAnimation(figure, draw, frames=frames).save(out, writer=writer, fps=25)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
