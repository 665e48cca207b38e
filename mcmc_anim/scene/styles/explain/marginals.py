"""Histograms of x above the picture and of y beside it, filling toward the true curves."""

import numpy as np

from ....common.colors import mix
from ...shapes import Lines, Rectangles, Shape
from .plot import STRIP, Plot

BARS = 48  # along the longer side


class Marginals:
    def __init__(self, plot: Plot) -> None:
        self._histograms = [_Histogram(plot, axis) for axis in (0, 1)]

    def shapes(self, kept: int) -> list[Shape]:
        return [shape for each in self._histograms for shape in each.shapes(kept)]


class _Histogram:
    """Worked out as (place along the axis, place across it), and turned for y."""

    def __init__(self, plot: Plot, axis: int) -> None:
        target, view, layout = plot.run.target, plot.view, plot.layout
        marginal, bar = target.pmf.sum(axis=axis), -(-target.side // BARS)
        starts = np.arange(0, len(marginal), bar)
        self._bars = (
            (plot.run.trace.points[:, axis] // bar).astype(np.intp).clip(0, len(starts) - 1)
        )
        self._tally, self._counted = np.zeros(len(starts)), 0
        self._edges = edges = np.append(starts, len(marginal)) * view.scale + view.shift[axis]
        self._base, outward = (plot.corners[0, 1], -1) if axis == 0 else (plot.corners[1, 0], 1)
        self._turn, self._depth = slice(None, None, 1 - 2 * axis), STRIP * plot.unit
        self._color = mix(layout.background, layout.text_color, np.array(80, np.uint32))

        true = np.add.reduceat(marginal, starts) / np.diff(edges)
        gain = outward * 0.85 * self._depth / true.max()
        self._height_of_one = gain / np.diff(edges) / len(self._bars)
        along = np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]])
        curve = np.column_stack([along, self._base + gain * np.pad(true, 1, "edge")])
        floor = np.column_stack([edges[[0, -1]], np.full(2, self._base)])
        self._lines = [
            Lines.of(floor[:, self._turn], plot.unit, layout.text_color, 0.35),
            Lines.of(curve[:, self._turn], 1.4 * plot.unit, layout.text_color),
        ]

    def shapes(self, kept: int) -> list[Shape]:
        self._tally += np.bincount(self._bars[self._counted : kept], minlength=len(self._tally))
        self._counted = kept
        tops = self._base + (self._tally * self._height_of_one).clip(-self._depth, self._depth)
        low = np.column_stack([self._edges[:-1], np.minimum(tops, self._base)])
        high = np.column_stack([self._edges[1:], np.maximum(tops, self._base)])
        return [
            Rectangles(np.stack([low, high], axis=1)[..., self._turn], self._color),
            *self._lines,
        ]
