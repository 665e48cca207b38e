"""Words on a canvas."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..common.arrays import Ints
from ..common.colors import Colors, mix
from ..common.fonts import bundled_font


class Lettering:
    def __init__(self, size: float, bold: bool = False) -> None:
        path = bundled_font("DejaVuSans-Bold" if bold else "DejaVuSans")
        self._font = ImageFont.truetype(path, max(size, 4), layout_engine=ImageFont.Layout.BASIC)
        self._height = sum(self._font.getmetrics())
        self._share = lru_cache(maxsize=8)(self._draw)  # most captions repeat from frame to frame

    def write(
        self, pixels: Colors, text: str, x: float, y: float, color: Colors, align: float = 0
    ) -> None:
        """Put the top of the text at y, and at x its start (`align` 0), middle (0.5) or end (1)."""
        share = self._share(text)
        left, top = max(0, round(x - align * share.shape[1])), max(0, round(y))
        area = pixels[top : top + self._height, left : left + share.shape[1]]
        area[...] = mix(area, color, share[: area.shape[0], : area.shape[1]])

    def _draw(self, text: str) -> Ints:
        mask = Image.new("L", (int(self._font.getlength(text)) + 2, self._height))
        ImageDraw.Draw(mask).text((0, 0), text, 255, self._font)
        levels = np.asarray(mask).astype(np.uint32)
        return levels + (levels >> 7)
