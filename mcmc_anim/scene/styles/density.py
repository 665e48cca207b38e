"""The running histogram. Bins are flat, and get smaller as the samples grow.

A bin has the mean colour of its samples, at a strength that follows their number.
"""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Floats, Ints, Points, at
from ...common.colors import CLEAR, LUMA, Colors, mix, pack, unpack
from ...sampling.run import Run
from ..marks.dot_colors import deepened, dot_colors
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Bitmap
from ..space.layout import Layout
from ..timing import schedule
from ..timing.playback import Playback

COARSEST = 12  # bins along the longer side
COUNT = 24  # samples that a bin of the paler ink expects, at least
# A bin has its ink's own colour from half to twice the expected count, so that chance alone leaves
# no pale squares. With fewer samples it fades, and with more it deepens.
ENOUGH, TOO_MANY = 0.5, 2
SHADES = 12
SIZE_STEP = 1.35  # the ratio of one size of bins to the next


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.as_drawn(run)
    view = layout.view(run.input)
    pixels = layout.on_canvas(view(played.points)).astype(np.intp)
    colors = dot_colors(played, run.artwork, layout)
    counts = schedule.clock(len(pixels), layout.frames).astype(np.intp)

    # The probability, in one pixel of the canvas, at which each sample's colour is the right one.
    typical = run.plot.typical_points
    heights = at(run.plot.plateaus, typical) / view.scale**2
    pale, usual, dark = np.divide(run.plot.typical_heights([0.15, 0.5, 0.9]), view.scale**2)
    if layout.tonal:
        typical_contrast = _contrast(run.artwork.color_at(typical), typical, run)
        per_level = np.sort(heights / typical_contrast.clip(min=1))[len(heights) // 2]
        contrast = _contrast(played.colors, played.points, run)
        full = np.where(contrast > 0, contrast * per_level, usual)
    else:
        full = np.full(len(pixels), dark * 0.8 / ENOUGH)

    wanted = np.sqrt(COUNT / (counts * pale))
    wanted = wanted.clip(1, max(2, max(layout.width, layout.height) / COARSEST))
    # The size changes in steps, and the last step is the size wanted at the end.
    steps = np.rint(np.log(wanted / wanted[-1]) / np.log(SIZE_STEP))
    sides = np.ceil(wanted[-1] * SIZE_STEP**steps)
    values = np.array([np.ones(len(full)), *unpack(colors).T[:3], full])
    values[:, run.plot.hides(played.points)] = 0

    def play() -> Iterator[Frame]:
        histogram = None
        for count, side in zip(counts, sides.astype(int).tolist(), strict=True):
            if histogram is None or histogram.side != side:
                histogram = _Histogram(side, layout)
            histogram.add(pixels[histogram.count : count], values[:, histogram.count : count])
            yield Frame(passing=[histogram.bitmap()])

    return Scene(
        play, ColorUse(colors, shades=SHADES), [Placement.of(run, played.points, counts, layout)]
    )


class _Histogram:
    def __init__(self, side: int, layout: Layout) -> None:
        self.side = side
        self.count = 0
        self._layout = layout
        self._shape = -(-layout.height // side), -(-layout.width // side)
        self._sums = np.zeros((5, self._shape[0] * self._shape[1]))  # of each of the values

    def add(self, pixels: Ints, values: Floats) -> None:
        x, y = pixels.T // self.side
        bins = np.ravel_multi_index((y, x), self._shape, "clip")
        for sums, weights in zip(self._sums, values, strict=True):
            sums += np.bincount(bins, weights, len(sums))
        self.count += len(pixels)

    def bitmap(self) -> Bitmap:
        layout = self._layout
        filled = np.flatnonzero(self._sums[0] > 0)
        counts, *sums = self._sums.take(filled, axis=1)
        *rgb, full = np.array(sums) / counts
        ratio = counts / (self.count * full * self.side**2)
        colors = pack(np.rint(rgb).T)
        if len(crowded := np.flatnonzero(ratio > TOO_MANY)):
            excess = 256 * (1 - TOO_MANY / ratio[crowded])
            deep = deepened(colors[crowded], layout.paper, 255)
            colors[crowded] = mix(colors[crowded], deep, excess.astype(np.uint32))

        # Even one sample shows.
        shades = np.ceil(SHADES * (ratio / ENOUGH).clip(max=1)).astype(np.uint32)
        grid = np.full(self._shape, CLEAR)
        grid.ravel()[filled] = mix(CLEAR, colors, shades * 256 // SHADES)
        return Bitmap(grid.repeat(self.side, axis=1).repeat(self.side, axis=0))


def _contrast(colors: Colors, points: Points, run: Run) -> Floats:
    """The weight that the target gives to these colours at these points."""
    levels = np.subtract(unpack(colors)[:, :3], run.artwork.paper, dtype=np.float32)
    contrast: Floats = np.maximum(np.abs(levels) @ LUMA, run.artwork.fill_at(points))
    return contrast
