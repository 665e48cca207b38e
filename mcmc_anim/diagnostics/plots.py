"""The plots of a report. Each stands for the whole run, however long it is."""

import math
from textwrap import fill
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints
from ..common.colors import DIVERGENT_RED
from ..common.labels import Scale, counted_divergences, printable
from ..sampling.run import Run
from ..sampling.trace import Trace, Walk
from ..targets.plot import full_height
from .measures import Bins
from .mixing import mixing_of

MOST_POINTS = 30_000
MOST_CHAINS = 8
MOST_COLUMNS = 500  # of a trace; beyond so many, each shows the range of its draws
MOST_LAGS = 50
NARROW = 0.2  # of the run's deviation; a chain with less gets a thick line
MOST_BARS = 40
RANK_BARS = 20
NAME_LETTERS = 32  # in a line of an axis's name
COLORS = [f"C{number}" for number in (0, 1, 2, 4, 5, 6, 8, 9)]  # red is for divergences
DIVERGENT = "#" + bytes(DIVERGENT_RED).hex()
MARGIN = 0.06  # around a picture, as a share of its longer side
FAINT = 0.1  # of the mean density; what is fainter does not count toward the scale of grays
HEADROOM = 1.3  # over the rest of a density whose spike runs off the top
OVERHANG = 0.8  # of the margin, into which a far sample is drawn
LARGEST_POINT = 12  # square points
ALL_POINTS = 12_000  # square points, that many samples share
DIFFERENCE_BINS = 32  # along the longer side
FEW_DRAWS = 10  # a trace of fewer marks each one
THIN, THICK = 0.7, 2  # points: the widths of traces
RANK_HEIGHT = 0.9  # of its row, that a chain's highest bar may take
DISTANCE_POINTS = 60


class Part(NamedTuple):
    """Samples that are plotted as one series: a chain, or half of the only one."""

    label: str
    samples: Ints
    color: str


class Plots:
    """Each public method draws one plot on the axes that it is given."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.bins = run.target.bins
        self.points = self.bins.cells(run.trace.points)
        self.corners = np.array([0 * self.bins.extent, self.bins.extent])
        ends = self.bins.coordinates(self.corners)
        self.scales = [Scale.of(*ends[:, axis]) for axis in range(run.target.dimensions)]
        self.names = [printable(name) for name in run.input.axes or "xy"]
        divergent = run.trace.divergent
        self.divergent = np.flatnonzero([] if divergent is None else divergent)
        # An ensemble has one draw from each chain, so its particles are taken as one series.
        self.one_series = run.trace.chains in (1, len(self.points))

    def target(self, axes: Axes) -> None:
        if self.bins.dimensions == 1:
            self._density_bars(axes, len(self.points) * self.bins.pmf, "Target")
            return
        pmf = self.bins.pmf
        black = full_height(pmf[pmf > FAINT * pmf.mean()]) if self.run.target.smooth else None
        axes.imshow(pmf, cmap="gray_r", vmin=0, vmax=black, extent=self._extent(self.corners))
        self._frame(axes, "Target")

    def samples(self, axes: Axes) -> None:
        if self.run.target.dimensions == 1:
            self._density_bars(axes, self._cell_counts(), "Samples")
            self._rug(axes, 0)
            return
        # At random, since every nth sample may be of one chain.
        chosen = np.random.default_rng(0).permutation(len(self.points))[:MOST_POINTS]
        plot = self.run.plot
        x, y = self._in_frame(chosen[~plot.hides(self.points[chosen])])
        axes.scatter(
            x,
            y,
            s=min(LARGEST_POINT, ALL_POINTS / len(chosen)),
            c="black",
            linewidths=0,
            rasterized=True,
        )
        self._mark_divergences(axes, *self._in_frame(self.divergent))
        self._frame(axes, "Samples")

    def difference(self, axes: Axes) -> None:
        title = "Difference: samples minus expected"
        if self.bins.dimensions == 1:
            self._bars(axes, self._cell_counts() - len(self.points) * self.bins.pmf, title)
            return
        bins = Bins(self.bins, across=DIFFERENCE_BINS)
        counts = np.bincount(bins.index(self.run.trace.points), minlength=len(bins.mass))[:-1]
        excess = counts.reshape(bins.squares.shape) - len(self.points) * bins.squares
        extent = self._extent(np.array([(0, 0), bins.squares.shape[::-1]]) * bins.cell)
        limit = max(np.abs(excess).max(), 1)
        image = axes.imshow(excess, cmap="RdBu_r", vmin=-limit, vmax=limit, extent=extent)
        axes.figure.colorbar(image, ax=axes, shrink=0.7)
        self._frame(axes, title)

    def traces(self, axes: Axes, axis: int) -> None:
        trace = self.run.trace
        values = self._shown(self.points[:, axis], axis)
        draw = np.arange(len(values)) if self.one_series else trace.draw
        parts = self._parts(axis)
        # The narrowest goes on top, where a chain that is stuck can be seen.
        for part in sorted(parts, key=lambda part: -values[part.samples].std()):
            kept = part.samples[_extremes(values[part.samples])]
            marker = "." if len(kept) < FEW_DRAWS else ""
            width = THICK if values[part.samples].std() < NARROW * values.std() else THIN
            axes.plot(draw[kept], values[kept], color=part.color, lw=width, marker=marker)
        if isinstance(record := trace.record, Walk) and len(record.burn_in):
            discarded = self._shown(self.bins.cells(record.burn_in)[..., axis], axis)
            first = -self.run.panel.options.burn_in / record.tuning.thin
            axes.plot(np.linspace(first, 0, len(discarded)), discarded, color="0.55", lw=THIN)
            axes.axvspan(first, 0, color="0.92", label="burn-in")
            axes.legend(loc="upper right")
        if self.run.plot.cuts_a_tail:  # or one far draw would flatten all the others
            self._limit_to_the_plot(axes, axis)
        self._mark_divergences(axes, draw[self.divergent], values[self.divergent])
        axes.locator_params(axis="x", nbins=6, integer=True)
        axes.set(title=self._title("Traces", parts), xlabel="draw", ylabel=self._name(axis))

    def marginals(self, axes: Axes, axis: int) -> None:
        parts = self._parts(axis)
        side = self.corners[1, axis]
        longest = max(len(part.samples) for part in parts)
        bars = min(MOST_BARS, 2 * math.isqrt(longest))
        edges = np.linspace(0, side, bars + 1)
        if self.run.target.discrete:  # each bar holds equally many whole numbers
            each = math.ceil(side / bars)
            edges = np.arange(0.0, side + each, each)
        for part in parts:
            values = self.points[part.samples, axis]
            if not self.run.plot.cuts_a_tail:  # a stray shows in an end bar
                values = values.clip(0, side)
            counts, _ = np.histogram(values, edges)
            shares = counts / len(part.samples)
            axes.stairs(shares, self._shown(edges, axis), color=part.color)
        self._rug(axes, axis)
        self._tick_x(axes)
        title = self._title("Histograms", parts)
        axes.set(title=title, xlabel=self._name(axis), ylabel="share of draws")

    def ranks(self, axes: Axes, axis: int) -> None:
        """Chains that agree each have an even share of the low, middle and high values."""
        parts = self._parts(axis)
        shown = self._shown(self.points[:, axis], axis)
        ordered = np.sort(shown)
        edges = np.linspace(0, 1, RANK_BARS + 1)
        for row, part in enumerate(parts):
            values = shown[part.samples]
            ranks = (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2
            shares = np.histogram(ranks / len(ordered), edges)[0] / len(values)
            height = RANK_HEIGHT / max(shares.max(), 2 / RANK_BARS)
            axes.stairs(row + height * shares, edges, baseline=row, fill=True, color=part.color)
            axes.hlines(row + height / RANK_BARS, 0, 1, "black", "dashed", linewidth=0.8)
        axes.set_yticks(np.arange(len(parts)) + 0.3, [part.label for part in parts])
        name = _wrapped(f"overall rank of {self.names[axis]}")
        axes.set(title=self._title("Ranks", parts), xlabel=name)

    def autocorrelation(self, axes: Axes) -> None:
        chain = np.zeros(len(self.points), int) if self.one_series else self.run.trace.chain
        if mixing := mixing_of(self.run.trace.points, chain):
            lines = [
                axes.plot(each.bulk.autocorrelation[:MOST_LAGS])[0] for each in mixing.values()
            ]
            axes.legend(lines, [_wrapped(self.names[axis]) for axis in mixing], loc="upper right")
        else:
            axes.text(0.5, 0.5, "too few different draws", ha="center", transform=axes.transAxes)
        axes.axhline(0, color="gray", linewidth=0.8)
        axes.set(title="Autocorrelation", xlabel="lag", ylabel="correlation", ylim=(-0.2, 1.05))

    def distance(self, axes: Axes) -> None:
        bins = Bins(self.run.target.grid)
        counts = np.unique(np.geomspace(1, len(self.points), DISTANCE_POINTS).round().astype(int))
        axes.loglog(
            counts, bins.running_tv(self.run.trace.points, counts), label=self.run.panel.label
        )
        independent = [bins.independent_tv(count) for count in counts.tolist()]
        axes.loglog(counts, independent, "k--", label="independent draws")
        for axis in (axes.xaxis, axes.yaxis):  # plain numbers: the usual labels are maths text
            axis.set_major_formatter("{x:,.10g}")
            axis.set_minor_formatter("")
        axes.set(title="Distance to the target", xlabel="samples", ylabel="total variation")
        axes.legend()

    def _shown(self, cells: ArrayLike, axis: int) -> Floats:
        """From the grid's cells to the numbers along the axis."""
        scale = self.scales[axis]
        side = self.corners[1, axis]
        shown: Floats = scale.start + np.asarray(cells, float) / side * (scale.end - scale.start)
        return shown

    def _name(self, axis: int) -> str:
        name = self.names[axis]
        note = self.scales[axis].note
        if len(name + note) <= NAME_LETTERS:
            return name + note
        return f"{_wrapped(name)}\n{note.strip()}".strip()

    def _title(self, what: str, parts: list[Part]) -> str:
        if self.one_series:
            return f"{what}: first and second half"
        if len(parts) == self.run.trace.chains:
            return what
        return f"{what}: {len(parts)} of {self.run.trace.chains:,} chains, with extremes"

    def _parts(self, axis: int) -> list[Part]:
        trace = self.run.trace
        if self.one_series:
            halves = np.array_split(np.arange(len(self.points)), min(2, len(self.points)))
            return list(map(Part, ("first half", "second half"), halves, COLORS, strict=False))
        chain = trace.chain
        return [
            Part(f"chain {number}", np.flatnonzero(chain == number), color)
            for number, color in zip(_telling_chains(trace, axis), COLORS, strict=False)
        ]

    def _cell_counts(self) -> Floats:
        width = self.bins.side
        return np.histogram(self.points[:, 0], width, (0, width))[0].astype(float)

    def _bars(self, axes: Axes, heights: Floats, title: str) -> None:
        axes.stairs(heights, self._shown(np.arange(len(heights) + 1), 0), fill=True)
        self._tick_x(axes)
        axes.set(title=title, xlabel=self._name(0), ylabel="samples")

    def _tick_x(self, axes: Axes) -> None:
        axes.locator_params(axis="x", nbins=5, integer=self.run.target.discrete, min_n_ticks=2)

    def _density_bars(self, axes: Axes, counts: Floats, title: str) -> None:
        """A pole or a spike runs off the top."""
        top = full_height(self.bins.pmf)
        if top == self.bins.pmf.max():
            self._bars(axes, counts, title)
            return
        self._bars(axes, counts, f"{title}, cut off at the top")
        axes.set_ylim(0, HEADROOM * top * len(self.points))

    def _limit_to_the_plot(self, axes: Axes, axis: int) -> None:
        side = self.corners[1, axis]
        low, high = np.sort(self._shown([-side / 2, 1.5 * side], axis))
        bottom, top = axes.get_ylim()
        if bottom < high and top > low:
            axes.set_ylim(max(bottom, low), min(top, high))

    def _extent(self, corners: Floats | Ints) -> tuple[float, float, float, float]:
        left, right = self._shown(corners[:, 0], 0)
        top, bottom = self._shown(corners[:, 1], 1)
        return left, right, bottom, top

    def _in_frame(self, samples: Ints) -> tuple[Floats, Floats]:
        """A sample far from the rest shows near the edge."""
        beyond = OVERHANG * MARGIN * self.bins.side
        x, y = self.points[samples].clip(-beyond, self.corners[1] + beyond).T
        return self._shown(x, 0), self._shown(y, 1)

    def _frame(self, axes: Axes, title: str) -> None:
        corners = self.corners + MARGIN * self.bins.side * np.array([[-1], [1]])
        left, right, bottom, top = self._extent(corners)
        width, height = np.ptp(corners, axis=0)
        axes.set(title=title, xlabel=self._name(0), ylabel=self._name(1))
        axes.set(xlim=(left, right), ylim=(bottom, top))
        axes.set_aspect(abs((right - left) / (top - bottom)) * height / width)
        axes.locator_params(axis="x", nbins=4 if width >= height else 2)

    def _rug(self, axes: Axes, axis: int) -> None:
        cells = self.points[self.divergent, axis].clip(0, self.corners[1, axis])
        self._mark_divergences(axes, self._shown(cells, axis), np.zeros(len(cells)))

    def _mark_divergences(self, axes: Axes, x: Floats | Ints, y: Floats) -> None:
        if len(x):
            label = counted_divergences(len(x))
            axes.plot(x, y, "x", color=DIVERGENT, ms=5, mew=1.4, label=label, rasterized=True)
            axes.legend(loc="upper right")


def _telling_chains(trace: Trace, axis: int) -> list[int]:
    """All of a few. Of many: the narrowest, the widest, and some from the lowest to the highest."""
    if trace.chains <= MOST_CHAINS:
        return list(range(trace.chains))
    chain = trace.chain
    values = trace.points[:, axis]
    lengths = np.bincount(chain)
    means = np.bincount(chain, values) / lengths
    variances = np.bincount(chain, (values - means[chain]) ** 2) / lengths
    places = np.linspace(0, trace.chains - 1, MOST_CHAINS - 2).round().astype(int)
    chosen = {int(variances.argmin()), int(variances.argmax()), *means.argsort()[places].tolist()}
    return sorted(chosen)


def _extremes(values: Floats) -> Ints:
    """The places of the least and the greatest value in each column of a trace."""
    columns = np.array_split(np.arange(len(values)), min(len(values), MOST_COLUMNS))
    return np.unique([each[[values[each].argmin(), values[each].argmax()]] for each in columns])


def _wrapped(name: str) -> str:
    return fill(name, NAME_LETTERS, max_lines=3, placeholder="…")
