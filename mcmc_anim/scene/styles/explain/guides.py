"""The geometry for each fact that a sampler records."""

import numpy as np

from ....common.arrays import Floats, Points, at
from ....sampling import facts
from ....sampling.facts import Fact
from ...shapes import Lines, Shape
from .inset import inset
from .line_plot import LinePlot
from .marks import CIRCLE, PROPOSED
from .plot import Plot
from .replay import Moment


def guides(fact: Fact, plot: Plot, moment: Moment) -> list[Shape]:
    """Mostly lines that show where the proposal could have fallen."""
    if isinstance(plot, LinePlot):
        lines = _along_a_line(fact, plot, moment)
    elif isinstance(fact, facts.Centroids):
        return inset(plot, fact)
    else:
        lines = _in_the_plane(fact, plot)
    return [Lines.of(line, 1.4 * plot.unit, PROPOSED, 0.8) for line in lines]


def _in_the_plane(fact: Fact, plot: Plot) -> list[Points]:
    target, view = plot.run.target, plot.view
    match fact:
        case facts.NormalProposal(mean, deviation):
            return [view(mean + 2 * deviation * CIRCLE)]
        case facts.Conditionals(x, y):
            return [view(np.array([[(x, 0), (x, target.height)], [(0, y), (target.width, y)]]))]
        case facts.Slice(_, start, end):
            return [_bracket(view(start), view(end), plot.unit)]
    return []


def _along_a_line(fact: Fact, plot: LinePlot, moment: Moment) -> list[Points]:
    x = np.linspace(0, plot.run.target.width, 400)
    along = np.column_stack([x, np.full(len(x), 0.5)])

    def curve(heights: Floats) -> Points:
        return np.column_stack([plot.place(along)[:, 0], plot.base - heights])

    match fact:
        case facts.NormalProposal(mean, deviation):
            bell = (
                0.22 * np.ptp(plot.corners[:, 1]) * np.exp(-0.5 * ((x - mean[0]) / deviation) ** 2)
            )
            return [curve(bell)[np.abs(x - mean[0]) < 3.5 * deviation + 1]]
        case facts.Envelope(heights, side):
            return [curve(plot.gain * at(heights, along / side))]
        case facts.Slice(height, start, end) if moment.event.path is not None:
            here = plot.place(moment.event.path[0])
            ends = plot.place(np.array([start, end]))
            ends[:, 1] = plot.base - height * (plot.base - here[1])
            return [_bracket(ends[0], ends[1], plot.unit), np.array([here, (here[0], plot.base)])]
    return []


def _bracket(start: Points, end: Points, unit: float) -> Points:
    """A line with a short bar across each end."""
    across = 5 * unit * (end - start)[::-1] * (-1, 1) / (np.hypot(*(end - start)) + 1e-9)
    return np.array([(start, end), (start - across, start + across), (end - across, end + across)])
