"""A frame as video codecs take it: BT.709 YUV, with one hue for each block of 2 × 2 pixels."""

import numpy as np

from ..common.arrays import Floats, Ints, batches
from ..common.colors import Colors, unpack

LUMA = np.array([0.2126, 0.7152, 0.0722])
BLUE, RED = np.array([0, 0, 1]) - LUMA, np.array([1, 0, 0]) - LUMA
# In video's limited range. The zero points hold a half, so that cutting off the fraction rounds.
TO_YUV = np.array([219 * LUMA, 112 * BLUE / BLUE[2], 112 * RED / RED[0]], np.float32) / 255
ZERO = np.array([[16.5], [128.5], [128.5]], np.float32)
BLOCK = np.array([(0, 0, 1, 1), (0, 1, 0, 1)])[..., None]  # the rows and columns in one
BATCH = 8000  # blocks that are converted at once, to stay in the processor's cache


class Planes:
    """The planes of `yuv420p` or `yuva420p`, with even sides. Only changes are converted."""

    def __init__(self, width: int, height: int, color: Colors, transparent: bool) -> None:
        self.width = width + width % 2
        self.height = height + height % 2
        self._transparent = transparent
        area = self.width * self.height
        sizes = [area, area // 4, area // 4, area if transparent else 0]
        levels = _yuv(unpack(color)[:3, None].astype(np.float32)).ravel()
        self.data = np.repeat(np.array([*levels, 0]).astype(np.uint8), sizes)
        self._y, self._u, self._v, self._alpha = np.split(self.data, np.cumsum(sizes[:-1]))

    def update(self, pixels: Colors, changed: Ints) -> None:
        height, width = pixels.shape
        rows = changed // width
        stale = np.zeros(len(self._u), bool)
        stale[(rows >> 1) * (self.width // 2) + ((changed - rows * width) >> 1)] = True
        blocks = np.flatnonzero(stale)
        for batch in batches(len(blocks), BATCH):
            top = blocks[batch] // (self.width // 2)
            rows = 2 * top + BLOCK[0]
            columns = 2 * blocks[batch] - top * self.width + BLOCK[1]
            colors = pixels.take(rows.clip(max=height - 1) * width + columns.clip(max=width - 1))
            self._convert(colors, blocks[batch], rows * self.width + columns)

    def _convert(self, colors: Colors, blocks: Ints, places: Ints) -> None:
        """`colors` and `places` are shaped (4, blocks)."""
        levels = np.moveaxis(unpack(colors), -1, 0).astype(np.float32, order="C")
        rgb = levels[:3]
        alpha = levels[3]
        mean = 255 * rgb.sum(axis=1) / alpha.sum(axis=0).clip(min=1)
        if self._transparent:
            # A codec smears colour onto its neighbours, so a clear pixel takes that of nearby ink,
            # and a clear block keeps the one that it had.
            self._alpha[places] = alpha
            inked = alpha.any(axis=0)
            rgb = np.where(alpha > 0, 255 * rgb / alpha.clip(min=1), mean[:, None])[..., inked]
            mean = mean[:, inked]
            blocks = blocks[inked]
            places = places[:, inked]
        self._y[places.ravel()] = _yuv(rgb.reshape(3, -1))[0]
        _, self._u[blocks], self._v[blocks] = _yuv(mean)


def _yuv(rgb: Floats) -> Floats:
    converted: Floats = TO_YUV @ rgb + ZERO
    return converted
