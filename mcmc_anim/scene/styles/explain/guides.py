"""The geometry for each fact that a sampler records: why a move went where it did."""

import numpy as np

from ....common.arrays import Floats, Points, at
from ....common.colors import pack
from ....sampling import facts
from ....sampling.facts import Fact
from ...marks.dot_colors import HUES
from ...shapes import Dots, Lines, Shape
from .inset import inset
from .line_plot import LinePlot
from .marks import CIRCLE, PROPOSED, arrow, heat_colors
from .plot import Plot
from .replay import Moment

DOUBLING_HUES = HUES[[1, 4, 6, 5, 7, 2]]  # not the verdicts' red and green


def guides(fact: Fact, plot: Plot, moment: Moment) -> list[Shape]:
    unit, path = plot.unit, moment.event.path
    match fact:
        case facts.Drift(start, end):
            return [arrow(plot.place(start), plot.place(end), unit, HUES[4])]
        case facts.Trajectory(momentum) if path is not None:
            heading = momentum * ((1, 1) if plot.run.target.dimensions == 2 else (1, 0))
            start = plot.place(path[0])
            return [arrow(start, start + 28 * unit * heading, unit, HUES[4])]
        case facts.Doublings():
            return _doublings(fact, plot, moment)
        case facts.Ladder():
            return _ladder(fact, plot, moment)
        case facts.Weights(points, weights):
            # Area follows weight, and a draw of no weight is a speck.
            radii = unit * (0.8 + 1.5 * np.sqrt(weights)).clip(max=10)
            centres = plot.place(points)
            return [
                Dots.of(centres, radii, PROPOSED),
                Dots.of(
                    centres,
                    (radii - unit).clip(min=0),
                    pack(plot.layout.paper),
                    0.7 * (radii > unit),
                ),
            ]
        case facts.Centroids() if not isinstance(plot, LinePlot):
            return inset(plot, fact)
    lines = (
        _along_a_line(fact, plot, moment)
        if isinstance(plot, LinePlot)
        else _in_the_plane(fact, plot, moment)
    )
    return [Lines.of(line, 1.5 * unit, PROPOSED, 0.85) for line in lines]


def _doublings(fact: facts.Doublings, plot: Plot, moment: Moment) -> list[Shape]:
    """Each doubling has its own colour, and they appear one by one."""
    known = ~np.isnan(fact.points[:, 0])
    deepest = fact.depths[known].max()
    shown = known & (fact.depths <= np.ceil(moment.proposed * deepest))
    points, depths = plot.place(fact.points[shown]), fact.depths[shown]
    pieces = DOUBLING_HUES.take(np.maximum(depths[:-1], depths[1:]) - 1, mode="wrap")
    shapes: list[Shape] = [
        Lines.of(points, 1.8 * plot.unit, pieces),
        Dots.of(points, 2.4 * plot.unit, DOUBLING_HUES.take(depths - 1, mode="wrap")),
    ]
    if moment.proposed == 1 and fact.turned and len(points) > 1:
        for index, heading in u_turn(fact.points[known], fact.momenta[known]):
            tip = points[index] + 18 * plot.unit * heading
            shapes.append(arrow(points[index], tip, plot.unit, plot.layout.text_color))
    return shapes


def u_turn(points: Points, momenta: Points) -> list[tuple[int, Points]]:
    """The ends of the longest stretch that turns back, each with the way that it would go on."""
    first, last = np.triu_indices(len(points), 1)
    turns = facts.turns_back(points[last] - points[first], momenta[first], momenta[last])
    longest = ((last - first) * turns).argmax()
    ends = (int(first[longest]), -1), (int(last[longest]), 1)
    return [(end, way * momenta[end] / (np.hypot(*momenta[end]) + 1e-9)) for end, way in ends]


def _ladder(fact: facts.Ladder, plot: Plot, moment: Moment) -> list[Shape]:
    """The hotter chains, from violet to crimson, and a line between any two that traded places."""
    places, unit = plot.place(fact.positions), plot.unit
    if not moment.decided:  # they have not traded yet
        lower = np.flatnonzero(fact.swapped)
        places[lower], places[lower + 1] = places[lower + 1], places[lower]
    swaps = np.stack([places[:-1], places[1:]], axis=1)[fact.swapped & moment.decided]
    return [
        Lines.of(swaps, 1.5 * unit, HUES[4], 0.8),
        Dots.of(places[1:], 5.4 * unit, pack(plot.layout.paper)),
        Dots.of(places[1:], 4.4 * unit, heat_colors(len(places) - 1)),
    ]


def _in_the_plane(fact: Fact, plot: Plot, moment: Moment) -> list[Points]:
    view = plot.view
    match fact:
        case facts.NormalProposal(mean, deviation):
            return [view(mean + 2 * deviation * CIRCLE)]
        case facts.Conditionals(x, y):
            return [*_conditional(plot, 1, float(x)), *_conditional(plot, 0, float(y))][
                : 2 + 2 * (moment.proposed > 0.5)
            ]
        case facts.Slice(height, start, end) if moment.event.path is not None:
            # The density along the interval stands on it, and the slice is the line across that.
            here, ends = plot.run.target.density(moment.event.path[0]), view(np.array([start, end]))
            along = np.linspace(start, end, 80)
            density = plot.run.target.density(along)
            up = _across(ends[0], ends[1]) * 34 * plot.unit / max(density.max(), here)
            up *= -np.sign(up[1]) or 1
            profile = view(along) + density[:, None] * up
            return [_bracket(ends[0], ends[1], plot.unit), profile, ends + height * here * up]
    return []


def _conditional(plot: Plot, axis: int, given: float) -> list[Points]:
    """A whole column or row, with the density along it drawn beside it."""
    target = plot.run.target
    line = np.full((300, 2), given)
    line[:, axis] = np.linspace(0, target.corners[1, axis] - 1e-6, len(line))
    density, placed = target.density(line), plot.view(line)
    profile = (
        placed + np.outer(density / (density.max() or 1), ((0, -1), (1, 0))[axis]) * 36 * plot.unit
    )
    return [placed[[0, -1]], profile]


def _along_a_line(fact: Fact, plot: LinePlot, moment: Moment) -> list[Points]:
    x = np.linspace(0, plot.run.target.width, 400)
    along, path = np.column_stack([x, np.full(len(x), 0.5)]), moment.event.path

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
        case facts.Slice(height, start, end) if path is not None:
            here, ends = plot.place(path[0]), plot.place(np.array([start, end]))
            ends[:, 1] = plot.base - height * (plot.base - here[1])
            return [_bracket(ends[0], ends[1], plot.unit), np.array([here, (here[0], plot.base)])]
    return []


def _bracket(start: Points, end: Points, unit: float) -> Points:
    """A line with a short bar across each end."""
    across = 5 * unit * _across(start, end)
    return np.array([(start, end), (start - across, start + across), (end - across, end + across)])


def _across(start: Points, end: Points) -> Points:
    normal: Points = (end - start)[::-1] * (-1, 1) / (np.hypot(*(end - start)) + 1e-9)
    return normal
