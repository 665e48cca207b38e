"""How much of each pixel some words cover."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..common.arrays import Ints
from ..common.fonts import BUNDLED, bundled_font
from ..picture.text import at_size

LEAST_SIZE = 4  # pixels


@lru_cache(maxsize=64)  # most words repeat from frame to frame
def text_coverage(words: str, size: float, bold: bool, file: str | None) -> Ints:
    """Shares from 0 to 256."""
    font = font_of(size, bold, file)
    mask = Image.new("L", (int(font.getlength(words)) + 2, sum(font.getmetrics())))
    ImageDraw.Draw(mask).text((0, 0), words, 255, font)
    levels = np.asarray(mask).astype(np.uint32)
    return levels + (levels >> 7)


@lru_cache(maxsize=8)
def font_of(size: float, bold: bool, file: str | None) -> ImageFont.FreeTypeFont:
    regular_name, bold_name = BUNDLED
    bundled = bundled_font(bold_name if bold else regular_name)
    return at_size(file or str(bundled), max(size, LEAST_SIZE))
