"""A histogram of one coordinate, which fills toward the true curve."""

import math
from typing import Self

import numpy as np

from ....common.arrays import Floats
from ....common.colors import Colors, mix
from ....sampling.run import Run
from ....targets.plot import full_height
from ...shapes import Lines, Rectangles, Shape
from ...space.axis_labels import axes_room
from ...space.layout import Layout
from .arrangement import STRIP, Arrangement

BARS = 48  # along the longer side
FILLED = 0.85  # share of its strip that a marginal reaches


class Histogram:
    """It is worked out as (place along the axis, place across it), and turned for y."""

    def __init__(
        self,
        values: Floats,
        edges: Floats,
        bar: int,
        base: float,
        gain: float,
        depth: float,
        color: Colors,
        bar_width: float = 1,
    ) -> None:
        """`edges` are those of the cells, and `gain` is the height of a probability of 1 in one."""
        cuts = _cuts(len(edges) - 1, bar)
        # A last bar, which is not drawn, counts the samples that lie beyond the plot.
        within = (values >= 0) & (values < cuts[-1])
        self._bars = np.where(within, cuts.searchsorted(values, "right") - 1, len(cuts) - 1)
        self._edges = np.interp(cuts, range(len(edges)), edges)
        self._gains = gain / np.diff(cuts)
        self._gaps = (1 - bar_width) / 2 * np.diff(self._edges)
        self._base = base
        self._depth = depth
        self._color = color
        self._tally = np.zeros(len(cuts))
        self._counted = 0
        self._turn = slice(None)
        self._lines = list[Shape]()

    @classmethod
    def marginal(cls, run: Run, axis: int, parts: Arrangement, layout: Layout) -> Self:
        """Above the plot for x, and to its right for y."""
        plot = run.plot
        unit = parts.unit
        color = layout.text_color
        marginal = plot.pmf.sum(axis=axis)
        bar = -(-plot.side // BARS)
        edges = np.arange(len(marginal) + 1) * parts.view.scale + parts.view.shift[axis]
        cuts = _cuts(len(marginal), bar)
        below = np.interp(cuts, range(len(edges)), np.append(0, marginal.cumsum()))
        true = np.diff(below) / np.diff(cuts)
        above_the_name = parts.plot[0, 1] - unit * axes_room(run.input)[0, 1]
        base, outward = (above_the_name, -1) if axis == 0 else (parts.plot[1, 0], 1)
        top = full_height(true) if run.target.smooth else true.max()
        gain = outward * FILLED * STRIP * unit / top
        pale = mix(layout.background, color, np.array(80, np.uint32))
        # The curve is that of the mass on the plot, so the bars count only the samples there.
        values = np.where(plot.hides(run.plotted.points), -1, run.plotted.points[:, axis])
        made = cls(values, edges, bar, base, gain, STRIP * unit, pale)

        along = np.concatenate([edges[:1], (made._edges[:-1] + made._edges[1:]) / 2, edges[-1:]])
        curve = np.column_stack(
            [along, base + gain * np.pad(true.clip(max=top / FILLED), 1, "edge")]
        )
        floor = np.column_stack([edges[[0, -1]], np.full(2, base)])
        made._turn = turn = slice(None, None, 1 - 2 * axis)
        made._lines = [Lines.of(floor[:, turn], unit, color, 0.35)]
        if run.target.known:
            made._lines.append(Lines.of(curve[:, turn], 1.4 * unit, color))
        return made

    def shapes(self, kept: int, out_of: int | None = None) -> list[Shape]:
        if kept < self._counted:  # the film has started again
            self._tally[:] = 0
            self._counted = 0
        self._tally += np.bincount(self._bars[self._counted : kept], minlength=len(self._tally))
        self._counted = kept
        heights = self._tally[:-1] * self._gains / (out_of or len(self._bars))
        tops = self._base + heights.clip(-self._depth, self._depth)
        low = np.column_stack([self._edges[:-1] + self._gaps, np.minimum(tops, self._base)])
        high = np.column_stack([self._edges[1:] - self._gaps, np.maximum(tops, self._base)])
        return [
            Rectangles(np.stack([low, high], axis=1)[..., self._turn], self._color),
            *self._lines,
        ]


def _cuts(cells: int, bar: int) -> Floats:
    """Between equal bars of about `bar` cells. A narrower last one would skew the whole shape."""
    return np.linspace(0, cells, math.ceil(cells / bar) + 1)
