"""Measure a picture against paper of one colour."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from ...common.arrays import Bools, Floats, Ints, dilate, erode
from ...common.colors import LUMA
from ...options.kinds import RGB

SAME_COLOR = 20  # levels of contrast within which the border counts as one colour
CLEAN = 5
VISIBLE = 44  # the least `visibility` at which a piece of a logo reads well
FAINT = 10  # contrast that might be noise
GRAIN_HEIGHT = 2.5  # noise reaches this many times as far as most of it does
JPEG_BLOCK = 8  # pixels
MOST_BUMPS = 8  # faint ones, that a clean picture may have


class Separation(NamedTuple):
    image: Image.Image  # RGB: the picture as it looks on its paper
    paper: RGB
    contrast: Ints  # (height, width) distance from the paper's colour, 0 to 255
    cut_out: Image.Image | None = None  # RGBA, if transparency is what shapes the picture


def lay_on(image: Image.Image, paper: RGB) -> Separation:
    flat = flatten(image, paper)
    return Separation(flat, paper, contrast_with(flat, paper))


def flatten(image: Image.Image, paper: RGB) -> Image.Image:
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, paper)
    flat.paste(image, mask=image)
    return flat


def contrast_with(image: Image.Image, paper: RGB) -> Ints:
    """0.299 |ΔR| + 0.587 |ΔG| + 0.114 |ΔB|, which is how Pillow makes gray."""
    differences = [abs(level - channel) for channel in paper for level in range(256)]
    return np.asarray(image.point(differences).convert("L"))


def thumbnail(image: Image.Image, side: int = 256) -> Image.Image:
    """Nearest neighbours keep each ink's colour unmixed."""
    scale = min(1, side / max(image.size))
    width, height = (max(1, round(length * scale)) for length in image.size)
    return image.resize((width, height), Image.Resampling.NEAREST)


def border_mask(shape: tuple[int, ...], depth: int | None = None) -> Bools:
    """The outer pixels. By default they are enough to outvote a screenshot's thin frame."""
    depth = depth or 1 + min(shape[:2]) // 40
    border = np.ones(shape[:2], bool)
    border[depth:-depth, depth:-depth] = False
    return border


def median_color(pixels: Ints) -> Ints:
    """Of (n, 3) pixels, in whole levels."""
    median: Ints = np.sort(pixels, axis=0)[len(pixels) // 2]
    return median


def distance(rgb: Ints, color: Ints) -> Floats:
    distance: Floats = np.abs(rgb.astype(np.float32) - color) @ LUMA
    return distance


def without_noise(contrast: Ints, grain: float) -> Ints:
    """Clear the grain of a scan and the ripples that JPEG leaves around ink."""
    strongest = int(contrast.max())
    faint = min(FAINT, strongest // 4)
    if not grain and not _is_speckled(contrast, faint):
        return contrast
    floor = min(max(round(grain), faint // 2), strongest // 3)
    # Ripples stay within one block of their edge, and are much weaker than it.
    strong = (contrast > min(2 * floor, strongest // 2)) & (
        contrast > dilate(contrast, JPEG_BLOCK) // 4
    )
    # Pale ink is weak too, but it is weak evenly.
    even = dilate(erode(contrast, 2) > floor, 2)
    return np.where(dilate(strong | even) & (contrast > floor), contrast, 0)


def _is_speckled(contrast: Ints, faint: int) -> bool:
    """Whether there are faint bumps, which neither clean edges nor smooth shadows have."""
    left = contrast[:, :-2]
    middle = contrast[:, 1:-1]
    right = contrast[:, 2:]
    bumps = (middle > left) & (middle > right) & (dilate(contrast) <= faint)[:, 1:-1]
    return bool(np.count_nonzero(bumps) > MOST_BUMPS)
