"""Baseline: what a good Python programmer writes in an hour. It draws only each frame's new dots.

Usage: python pillow_script.py LOGO OUT.gif|OUT.mp4 [SAMPLES [FRAMES [SIZE]]]
MP4 needs imageio and imageio-ffmpeg. The dots are not anti-aliased.
"""

import sys
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw
from walk import load_logo, random_walk

RADIUS = 2


def draw_frames(logo: str, samples: int, frames: int, size: int) -> Iterator[Image.Image]:
    rgb, darkness = load_logo(Image.open(logo), size)
    x, y = random_walk(darkness, samples)
    canvas = Image.new("RGB", darkness.shape[::-1], "white")
    pen = ImageDraw.Draw(canvas)
    for batch in np.array_split(np.arange(samples), frames):
        for left, top in zip(x[batch].tolist(), y[batch].tolist(), strict=True):
            box = (left - RADIUS, top - RADIUS, left + RADIUS, top + RADIUS)
            pen.ellipse(box, fill=tuple(rgb[top, left].tolist()))
        yield canvas.copy()


def main(logo: str, out: str, samples: int = 10_000, frames: int = 100, size: int = 512) -> None:
    film = draw_frames(logo, samples, frames, size)
    if out.endswith(".gif"):
        next(film).save(out, save_all=True, append_images=film, duration=40, loop=0)
        return

    import imageio.v2 as imageio

    with imageio.get_writer(out, fps=25, macro_block_size=2) as writer:
        for frame in film:
            writer.append_data(np.asarray(frame))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
