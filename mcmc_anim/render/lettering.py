"""Words on a canvas."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..colors import Colors, mix
from ..fonts import bundled_font


class Lettering:
    def __init__(self, size: float, bold: bool = False) -> None:
        path = bundled_font("DejaVuSans-Bold" if bold else "DejaVuSans")
        self._font = ImageFont.truetype(path, max(size, 4), layout_engine=ImageFont.Layout.BASIC)
        self.height = sum(self._font.getmetrics())

    def width(self, text: str) -> float:
        return self._font.getlength(text)

    def write(
        self, pixels: Colors, text: str, x: float, y: float, color: Colors, align: float = 0
    ) -> None:
        """Put the top of the text at y, and at x its start (`align` 0), middle (0.5) or end (1)."""
        width = self.width(text)
        left, top = max(0, round(x - align * width)), max(0, round(y))
        area = pixels[top : top + self.height, left : left + int(width) + 2]
        mask = Image.new("L", area.shape[::-1])
        ImageDraw.Draw(mask).text((0, 0), text, 255, self._font)
        share = np.asarray(mask).astype(np.uint32)
        area[...] = mix(area, color, share + (share >> 7))
