"""Artwork that is held gets a fine grain in its gradients, where the palette would leave bands."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from ..common.arrays import Ints, dilate, erode
from ..common.colors import Colors, from_image, unpack
from ..options.stages import TimingOptions
from ..raster.frames import Picture
from .palette import Palette

SMOOTH = 10  # levels by which a gradient may change around a pixel; more is an edge
SLOWEST = 12  # pixels around a change that count as its gradient; the rest is flat colour
MOST_GRAIN = 14  # levels by which a pixel may leave its colour; more would be a speck


def without_bands(
    stream: Iterator[Picture], palette: Palette, timing: TimingOptions, rate: int
) -> Iterator[Picture]:
    """Dither the poster and the last picture. Grain in the others would only cost bytes."""
    last_tick = timing.ticks(rate) if timing.poster else round(timing.frames / timing.fps * rate)
    shown = 0
    for picture in stream:
        is_poster = timing.poster and shown == 0
        shown += picture.ticks
        if is_poster or shown >= last_tick:
            yield _dithered(picture, palette)
        else:
            yield picture


def _dithered(picture: Picture, palette: Palette) -> Picture:
    """Floyd and Steinberg's error diffusion, in the solid, smooth parts that the palette misses."""
    wanted = picture.pixels
    ink = np.flatnonzero((wanted != palette.colors[palette.background]) & (wanted >> 24 == 255))
    missed = np.zeros(wanted.shape, bool)
    missed.ravel()[ink] = palette.colors.take(palette.entries(wanted.take(ink))) != wanted.take(ink)
    rows = np.flatnonzero(missed.any(axis=1))
    columns = np.flatnonzero(missed.any(axis=0))
    if not len(rows):
        return picture
    box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    levels = unpack(wanted[box].copy())
    change = _largest(dilate(levels) - erode(levels))
    banded = missed[box] & (change > 0) & (change <= SMOOTH)
    banded = missed[box] & (change <= SMOOTH) & dilate(banded, SLOWEST)
    if not banded.any():
        return picture

    grain = _diffused(levels, palette)
    banded &= _largest(np.abs(unpack(grain).astype(np.int16) - levels)) <= MOST_GRAIN
    pixels = wanted.copy()
    pixels[box][banded] = grain[banded]
    changed = pixels != wanted
    changed.ravel()[picture.changed] = True
    return Picture(pixels, np.flatnonzero(changed), picture.ticks)


def _diffused(levels: Ints, palette: Palette) -> Colors:
    shown = palette.colors.take(palette.entries(palette.colors))
    choices = Image.new("P", (1, 1))
    choices.putpalette(unpack(shown[shown >> 24 == 255])[:, :3].tobytes())
    image = Image.fromarray(levels).convert("RGB")
    return from_image(image.quantize(palette=choices).convert("RGB"))


def _largest(levels: Ints) -> Ints:
    """Of each pixel's four."""
    largest: Ints = np.maximum.reduce([levels[..., channel] for channel in range(4)])
    return largest
