"""Where a film shows a target: on an even grid of two dimensions, whose rows run down.

Styles see only this. A target of one dimension is the area under its curve, so a wrong sampler
fills that area unevenly, and any style can show it.
"""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from ..common.arrays import Bools, Field, Floats, Points, at, dilate
from .grid import Grid

FARTHEST = 1500  # cells from the plot's corner at which a far outlier is put
WIDTH, HEIGHT = 512, 280  # of the plot of a curve, in cells
PEAK = 0.78  # of that height, which leaves room for bars that overshoot
FINE = 4  # points of the curve in each cell
BAR_WIDTH = 0.8  # of the room that a bar has
MOST_APART = 32  # bars that have gaps between them
NARROW = 0.03  # share of the plot's width that a pole or a spike may take
TOWERING = 4  # times as high as all the rest, at which it runs off the top...
LEAST_REST = 0.02  # ...if the rest has this share of the mass
HEADROOM = 1.25  # over the rest
LEAST_TAIL = 1e-7  # share of the mass that counts as running off the plot
TYPICAL_POINTS = 1000


def full_height(heights: Floats) -> float:
    """What a graph of these is scaled to: the highest, unless that would flatten all the rest."""
    rest = np.sort(heights)[: len(heights) - math.ceil(NARROW * len(heights))]
    highest = float(heights.max())
    if rest.sum() > LEAST_REST * heights.sum() and highest > TOWERING * rest[-1]:
        return HEADROOM * float(rest[-1])
    return highest


class Plot:
    whole_numbers = False  # whether x takes only those

    def __init__(self, bins: Grid, pmf: Floats) -> None:
        self.bins = bins  # even cells over the same range, in the target's own dimensions
        self.pmf = pmf  # (height, width)
        self.height, self.width = pmf.shape
        self.side = max(pmf.shape)
        self.corners = np.array([(0, 0), (self.width, self.height)])

    def place(self, points: Points) -> Points:
        """From the target's own coordinates to the plot's cells."""
        return self.bins.cells(points).clip(-FARTHEST, FARTHEST)

    def coordinates(self, cells: Points) -> Points:
        return self.bins.coordinates(cells)

    @cached_property
    def cuts_a_tail(self) -> bool:
        return bool(self.bins.pmf.sum() < 1 - LEAST_TAIL)

    def hides(self, cells: Points) -> Bools:
        """Which lie in a tail that runs off the plot. Any other sample out there is a stray."""
        if not self.cuts_a_tail:
            return np.zeros(cells.shape[:-1], bool)
        beyond: Bools = ((cells < 0) | (cells > self.corners[1])).any(axis=-1)
        return beyond

    def heading(self, direction: Points) -> Points:
        """A direction in the target, as it points on the plot."""
        turned: Points = direction * np.sign(self.bins.cell_size)
        return turned

    @cached_property
    def density(self) -> Field:
        """The pmf at places in cells."""
        return Field(self.pmf)

    @cached_property
    def plateaus(self) -> Floats:
        """The pmf, with its anti-aliased edges raised to the ink beside them."""
        return dilate(self.pmf.astype(np.float32))

    @cached_property
    def typical_points(self) -> Points:
        """Cells at even quantiles. A film's scales come from these, and never trust the sampler."""
        summed = self.pmf.cumsum()
        cells = summed.searchsorted(summed[-1] * (np.arange(TYPICAL_POINTS) + 0.5) / TYPICAL_POINTS)
        centres: Points = np.column_stack(np.divmod(cells, self.width)[::-1]) + 0.5
        return centres

    def typical_heights(self, shares: Sequence[float]) -> list[float]:
        """The heights of `plateaus` below which these shares of the mass lie."""
        heights = np.sort(at(self.plateaus, self.typical_points))
        return [float(heights[int(share * (len(heights) - 1))]) for share in shares]


class CurvePlot(Plot):
    """The area under the graph of a density of x. A pole or a spike is cut off at the top."""

    bins_in_a_bar = 2  # of a histogram
    bar_width = 1.0

    def __init__(self, bins: Grid, density: Floats, top: float) -> None:
        """`density` is the mean in each of many even steps, and `top` is drawn at PEAK."""
        self.gain = PEAK * HEIGHT / top  # cells of height for a density of 1
        self._heights = (self.gain * density).clip(max=HEIGHT)
        self._step = WIDTH / len(density)
        x = (np.arange(len(density)) + 0.5) * self._step
        self.curve = np.column_stack([x, HEIGHT - self._heights])
        columns = self._filled((np.arange(FINE * WIDTH) + 0.5) / FINE).reshape(WIDTH, FINE)
        inside = (columns.mean(axis=1) - np.arange(HEIGHT)[::-1, None]).clip(0, 1)
        super().__init__(bins, inside / inside.sum())

    @classmethod
    def of(cls, bins: Grid, grid: Grid, log_density: Callable[[Points], Floats]) -> Self:
        """A step that holds several of the grid's cells gets their mass, so no spike is missed."""
        edges = bins.coordinates(np.linspace(0, bins.side, FINE * WIDTH + 1)[:, None])
        at_centres = np.exp(log_density((edges[:-1] + edges[1:]) / 2))
        cells = grid.cells(edges)[:, 0]
        below = np.interp(cells, np.arange(grid.side + 1), np.append(0, grid.pmf.cumsum()))
        means = np.diff(below) * FINE * WIDTH / (bins.side * bins.cell_size[0])
        density = np.where(np.diff(cells) > 1, means, at_centres)
        return cls(bins, density, full_height(density))

    @property
    def outline(self) -> Points:
        return self.curve

    def across(self, points: Points) -> Floats:
        """The x of each, in cells."""
        x: Floats = self.bins.cells(points)[..., 0] * WIDTH / self.bins.side
        return x.clip(-FARTHEST, FARTHEST)

    def place(self, points: Points) -> Points:
        """On the curve."""
        return self._under(self.across(points), 1)

    def scatter(self, points: Points, shares: Floats) -> Points:
        """At these shares of the curve's height."""
        return self._under(self.across(points), shares)

    def coordinates(self, cells: Points) -> Points:
        return self.bins.coordinates(cells * self.bins.side / WIDTH)

    def heading(self, direction: Points) -> Points:
        return np.append(direction, 0)

    def _under(self, x: Floats, shares: Floats | float) -> Points:
        return np.stack([x, HEIGHT - 0.5 - shares * (self._filled(x) - 0.5).clip(min=0)], axis=-1)

    def _filled(self, x: Floats) -> Floats:
        """The height of the area at each x."""
        return at(np.pad(self._heights, 1), x[..., None] / self._step + 1)


class BarPlot(CurvePlot):
    """A bar for each bin, which holds one whole number or several."""

    whole_numbers = True
    bins_in_a_bar = 1

    def __init__(self, bins: Grid) -> None:
        self.bar_width = BAR_WIDTH if bins.side <= MOST_APART else 1
        density = bins.pmf / bins.cell_size[0]
        super().__init__(bins, density, float(density.max()))

    @property
    def outline(self) -> Points:
        """Up, across and down each bar, or along the tops of bars that touch."""
        x, top = self.curve.T
        half = self.bar_width * self._step / 2
        if self.bar_width == 1:
            return np.column_stack([x - half, top, x + half, top]).reshape(-1, 2)
        base = np.full(len(x), HEIGHT)
        corners = np.array([(x - half, base), (x - half, top), (x + half, top), (x + half, base)])
        return np.moveaxis(corners, -1, 0)

    def place(self, points: Points) -> Points:
        """On the middle of a bar's top."""
        return self._under(self._middles(self.across(points)), 1)

    def scatter(self, points: Points, shares: Floats) -> Points:
        """Anywhere across the bar, too."""
        half = self.bar_width * self._step / 2
        offsets = np.random.default_rng(1).uniform(-half, half, shares.shape)
        return self._under(self._middles(self.across(points)) + offsets, shares)

    def _middles(self, x: Floats) -> Floats:
        middles: Floats = (np.floor(x / self._step) + 0.5) * self._step
        return middles

    def _filled(self, x: Floats) -> Floats:
        on_a_bar = np.abs(x - self._middles(x)) <= self.bar_width * self._step / 2
        return np.where(on_a_bar, super()._filled(x), 0)
