"""Histograms of x above the picture and of y beside it, filling toward the true curves."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import mix, over
from ....raster.canvas import Canvas
from ....sampling.trace import Run
from ...ink import text_color
from ...stage import Stage, View

BARS = 48  # along the longer side


class Marginals:
    def __init__(
        self, run: Run, stage: Stage, view: View, unit: float, corners: Points, depth: float
    ) -> None:
        """The histograms stand on the top and right sides of `corners`, `depth` units deep."""
        target = run.target
        self._points, self._counted = run.trace.points, 0
        self._bar = -(-target.side // BARS)
        self._color = mix(stage.background, text_color(stage), np.array(80, np.uint32))
        self._curves = Canvas(np.zeros((stage.height, stage.width), np.uint32))
        self._axes = []
        for axis, marginal in enumerate((target.pmf.sum(axis=0), target.pmf.sum(axis=1))):
            starts = np.arange(0, len(marginal), self._bar)
            edges = np.append(starts, len(marginal)) * view.scale + view.shift[axis]
            # From a bar's share of all the samples to its height in pixels.
            true = np.add.reduceat(marginal, starts) / np.diff(edges)
            gain = 0.85 * depth * unit / true.max()
            base, outward = (corners[0, 1], -1) if axis == 0 else (corners[1, 0], 1)
            along = np.concatenate([edges[:1], (edges[:-1] + edges[1:]) / 2, edges[-1:]])
            curve = np.column_stack([along, base + outward * gain * np.pad(true, 1, "edge")])
            self._curves.line(curve[:, :: 1 - 2 * axis], 1.4 * unit, text_color(stage))
            floor = np.column_stack([edges[[0, -1]], np.full(2, base)])
            self._curves.line(floor[:, :: 1 - 2 * axis], unit, text_color(stage), 0.35)
            heights = gain / np.diff(edges) / len(self._points)
            self._axes.append(
                (np.rint(edges).astype(int), heights, round(base), np.zeros(len(starts)))
            )
        self._depth = round(depth * unit)
        self._inked = np.flatnonzero(self._curves.pixels)

    def draw(self, canvas: Canvas, kept: int) -> None:
        new, self._counted = self._points[self._counted : kept], kept
        for axis, (edges, heights, base, tally) in enumerate(self._axes):
            bars = (new[:, axis] // self._bar).astype(np.intp).clip(0, len(tally) - 1)
            tally += np.bincount(bars, minlength=len(tally))
            # Both strips as (distance from the base, place along it).
            strip = canvas.pixels[:base][::-1] if axis == 0 else canvas.pixels[:, base:].T
            strip = strip[: self._depth, max(edges[0], 0) : edges[-1]]
            tops = np.repeat(tally * heights, np.diff(edges))[: strip.shape[1]]
            strip[np.arange(len(strip))[:, None] + 0.5 < tops] = self._color
        curves = self._curves.pixels.take(self._inked)
        canvas.pixels.put(self._inked, over(curves, canvas.pixels.take(self._inked)))
