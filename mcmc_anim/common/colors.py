"""Colours as single numbers: a uint32 whose four bytes in memory are R, G, B and A.

Alpha is premultiplied, so that a clear pixel is 0 and mixing is the same for all four bytes.
"""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .arrays import Array, Floats, Ints

type Colors = Array

WHITE, NEAR_BLACK, MIDDLE_GRAY = (255, 255, 255), (16, 17, 20), (124, 126, 130)
DIVERGENT_RED = (214, 32, 32)  # marks a divergence on a light page, in films and reports
VANISHING = 24  # the `visibility` below which a dot is lost on its background
CLEAR = np.zeros((), np.uint32)
ALL_BITS = 0xFFFFFFFF
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
EVEN_BYTES, ODD_BYTES, HALVES = 0x00FF00FF, 0xFF00FF00, 0x00800080


def pack(rgb: ArrayLike) -> Colors:
    """Turn (..., 3) levels into (...) opaque colours."""
    levels = np.asarray(rgb)
    rgba = np.full((*levels.shape[:-1], 4), 255, np.uint8)
    rgba[..., :3] = levels
    return rgba.view(np.uint32)[..., 0]


def unpack(colors: Colors) -> Ints:
    """Turn (...) colours into (..., 4) levels."""
    return np.asarray(colors)[..., None].view(np.uint8)


def from_image(image: Image.Image) -> Colors:
    """The pixels of an RGB or RGBa image, as a grid."""
    data = (image.convert("RGBA") if image.mode == "RGB" else image).tobytes()
    return np.frombuffer(data, np.uint32).reshape(image.height, image.width)


def to_image(grid: Colors) -> Image.Image:
    """A grid as an RGBa image."""
    return Image.frombytes("RGBa", (grid.shape[1], grid.shape[0]), grid.tobytes())


def mix(bottom: Colors, top: Colors, share: Ints) -> Colors:
    """Mix in a share of `top`; `share` is a uint32 from 0 to 256.

    Bytes are mixed two at a time, with a spare byte above each to take the product.
    """
    rest = 256 - share
    mask = EVEN_BYTES
    even = ((bottom & mask) * rest + (top & mask) * share + HALVES) >> 8
    odd = (bottom >> 8 & mask) * rest + (top >> 8 & mask) * share + HALVES
    mixed: Colors = even & mask | odd & ODD_BYTES
    return mixed


def over(top: Colors, bottom: Colors) -> Colors:
    """Lay translucent colours on others."""
    alpha = (top >> 24).astype(np.uint8)
    laid: Colors = np.broadcast_to(bottom, top.shape).copy()
    np.copyto(laid, top, where=alpha == 255)
    between = np.flatnonzero((alpha > 0) & (alpha < 255))  # few, and the only ones that take work
    levels, under = (each.take(between).view(np.uint8).astype(np.uint16) for each in (top, laid))
    showing = (255 - alpha.take(between)).repeat(4)  # for each level
    levels += (under * showing + 127) // 255
    laid.ravel()[between] = levels.clip(0, 255).astype(np.uint8).view(np.uint32)
    return laid


def visibility(rgb: ArrayLike, paper: ArrayLike) -> Floats:
    """How well (..., 3) colours show on a paper, from 0 to 255. Hue counts, so yellow shows."""
    apart = np.abs(np.asarray(rgb, np.float32) - np.asarray(paper, np.float32))
    red, green, blue = np.moveaxis(apart, -1, 0)
    weight = LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue
    shown: Floats = (weight + np.maximum(np.maximum(red, green), blue)) / 2
    return shown


def is_dark(rgb: ArrayLike) -> bool:
    return bool((np.asarray(rgb) * LUMA).sum() < 128)
