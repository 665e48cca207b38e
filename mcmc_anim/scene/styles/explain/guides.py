"""The geometry for each fact that a sampler records: why a move went where it did."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import pack
from ....sampling import facts
from ....sampling.facts import Fact
from ....sampling.leapfrog import turns_back
from ...marks.dot_colors import HUES
from ...shapes import Dots, Lines, Shape, Text
from .curve_diagram import CurveDiagram
from .diagram import Diagram
from .inset import inset
from .marks import CIRCLE, PROPOSED, arrow, heat_colors
from .replay import Moment

DOUBLING_HUES = HUES[[1, 4, 6, 5, 7, 2]]  # not the verdicts' red and green


def guides(fact: Fact, diagram: Diagram, moment: Moment) -> list[Shape]:
    unit = diagram.unit
    path = moment.event.path
    match fact:
        case facts.Drift(start, end):
            return [arrow(diagram.place(start), diagram.place(end), unit, HUES[4])]
        case facts.Trajectory(momentum) if path is not None:
            heading = diagram.run.plot.heading(momentum)
            start = diagram.place(path[0])
            return [arrow(start, start + 28 * unit * heading, unit, HUES[4])]
        case facts.Proposals(points) if len(points) > 1:
            return [Dots.of(diagram.place(points), 2 * unit, PROPOSED)]
        case facts.Doublings():
            return _doublings(fact, diagram, moment)
        case facts.Stretch():
            return _stretch(fact, diagram)
        case facts.Ladder():
            return _ladder(fact, diagram, moment)
        case facts.ProposalDensity(log_q) if isinstance(diagram, CurveDiagram):
            curve = diagram.at_height(diagram.along, np.exp(log_q(diagram.along)))
            x, y = curve[-len(curve) // 20]
            name = Text("q", x, y - 24 * unit, 16 * unit, PROPOSED, 1, bold=True)
            return [Lines.of(curve, 1.5 * unit, PROPOSED, 0.85), name]
        case facts.Weights(points, weights):
            # Area follows weight, and a draw of no weight is a speck.
            radii = unit * (0.8 + 1.5 * np.sqrt(weights)).clip(max=10)
            centres = diagram.place(points)
            return [
                Dots.of(centres, radii, PROPOSED),
                Dots.of(
                    centres,
                    (radii - unit).clip(min=0),
                    pack(diagram.layout.paper),
                    np.where(radii > unit, 0.7, 0),
                ),
            ]
        case facts.Centroids() if not isinstance(diagram, CurveDiagram):
            return inset(diagram, fact)
    lines = (
        _along_a_line(fact, diagram, moment)
        if isinstance(diagram, CurveDiagram)
        else _in_the_plane(fact, diagram, moment)
    )
    return [Lines.of(line, 1.5 * unit, PROPOSED, 0.85) for line in lines]


def _doublings(fact: facts.Doublings, diagram: Diagram, moment: Moment) -> list[Shape]:
    """Each doubling has its own colour, and they appear one by one."""
    known = fact.depths >= 0
    deepest = fact.depths[known].max()
    shown = known & (fact.depths <= np.ceil(moment.proposed * deepest))
    points = diagram.place(fact.points[shown])
    depths = fact.depths[shown]
    pieces = DOUBLING_HUES.take(np.maximum(depths[:-1], depths[1:]) - 1, mode="wrap")
    shapes: list[Shape] = [
        Lines.of(points, 1.8 * diagram.unit, pieces),
        Dots.of(points, 2.4 * diagram.unit, DOUBLING_HUES.take(depths - 1, mode="wrap")),
    ]
    if moment.proposed == 1 and fact.turned and len(points) > 1:
        for index, heading in u_turn(fact.points[known] / fact.leap, fact.momenta[known]):
            tip = points[index] + 18 * diagram.unit * diagram.run.plot.heading(heading)
            shapes.append(arrow(points[index], tip, diagram.unit, diagram.layout.text_color))
    return shapes


def u_turn(points: Points, momenta: Points) -> list[tuple[int, Points]]:
    """The ends of the longest stretch that turns back, each with the way that it would go on."""
    first, last = np.triu_indices(len(points), 1)
    turns = turns_back(points[last] - points[first], momenta[first], momenta[last])
    longest = np.where(turns, last - first, 0).argmax()
    ends = (int(first[longest]), -1), (int(last[longest]), 1)
    return [(end, way * momenta[end] / (np.linalg.norm(momenta[end]) or 1)) for end, way in ends]


def _stretch(fact: facts.Stretch, diagram: Diagram) -> list[Shape]:
    """The partner, its line through the walker, and the part of that where a proposal may fall."""
    factors = np.array([0, 1 / fact.most, fact.most])
    places = diagram.place(fact.partner + np.outer(factors, fact.walker - fact.partner))
    unit = diagram.unit
    partner = diagram.place(fact.partner[None])
    if isinstance(diagram, CurveDiagram):
        places[:, 1] = diagram.base - 8 * unit  # the line runs along the axis
    return [
        Lines.of(np.vstack([partner, places[:2]]), 1.5 * unit, HUES[4], 0.85),
        Lines.of(_bracket(places[1], places[2], unit), 1.5 * unit, PROPOSED, 0.85),
        Dots.of(partner, 5 * unit, HUES[4]),
    ]


def _ladder(fact: facts.Ladder, diagram: Diagram, moment: Moment) -> list[Shape]:
    """The hotter chains, from violet to crimson, and a line between any two that traded places."""
    places = diagram.place(fact.positions)
    unit = diagram.unit
    if not moment.decided:  # they have not traded yet
        lower = np.flatnonzero(fact.swapped)
        places[lower], places[lower + 1] = places[lower + 1], places[lower]
    swaps = np.stack([places[:-1], places[1:]], axis=1)[fact.swapped & moment.decided]
    return [
        Lines.of(swaps, 1.5 * unit, HUES[4], 0.8),
        Dots.of(places[1:], 5.4 * unit, pack(diagram.layout.paper)),
        Dots.of(places[1:], 4.4 * unit, heat_colors(len(places) - 1)),
    ]


def _in_the_plane(fact: Fact, diagram: Diagram, moment: Moment) -> list[Points]:
    log_p = diagram.run.target.log_density
    place = diagram.place
    match fact:
        case facts.NormalProposal(mean, deviations):
            return [place(mean + 2 * CIRCLE * deviations)]
        case facts.LearnedProposal(mean, root):
            return [place(mean + 2 * CIRCLE @ np.transpose(root))]
        case facts.Conditional(axis, through) if axis == 1 or moment.proposed > 0.5:
            return _conditional(diagram, axis, through)
        case facts.Slice(height, start, end) if moment.event.path is not None:
            # The density along the interval stands on it, and the slice is the line across that.
            along = np.linspace(start, end, 80)
            ends = place(np.array([start, end]))
            density = np.exp(log_p(along) - log_p(moment.event.path[0]))
            up = _across(ends[0], ends[1]) * 34 * diagram.unit / max(density.max(), 1)
            up *= -np.sign(up[1]) or 1
            profile = place(along) + density[:, None] * up
            return [_bracket(ends[0], ends[1], diagram.unit), profile, ends + height * up]
    return []


def _conditional(diagram: Diagram, axis: int, through: Points) -> list[Points]:
    """A whole column or row, with the density along it drawn beside it."""
    plot = diagram.run.plot
    line = np.tile(through, (300, 1))
    start, end = plot.coordinates(plot.corners)[:, axis]
    line[:, axis] = np.linspace(start, end, len(line))
    density = np.exp(diagram.run.target.log_density(line))
    placed = diagram.place(line)
    beside = 36 * diagram.unit * np.array((0, -1) if axis == 0 else (1, 0))
    return [placed[[0, -1]], placed + np.outer(density / (density.max() or 1), beside)]


def _along_a_line(fact: Fact, diagram: CurveDiagram, moment: Moment) -> list[Points]:
    along = diagram.along
    path = moment.event.path
    match fact:
        case facts.NormalProposal(mean, (deviation,)) | facts.LearnedProposal(
            mean, ((deviation,),)
        ):
            z = np.linspace(-3.5, 3.5, 80)
            bell = diagram.place(mean + deviation * z[:, None])
            bell[:, 1] = diagram.base - 0.22 * np.ptp(diagram.corners[:, 1]) * np.exp(-(z**2) / 2)
            return [bell]
        case facts.Envelope(log_height):
            return [diagram.at_height(along, np.exp(log_height(along)))]
        case facts.Slice(height, start, end) if path is not None:
            here = diagram.place(path[0])
            ends = diagram.place(np.array([start, end]))
            ends[:, 1] = diagram.base - height * (diagram.base - here[1])
            drop = np.array([here, (here[0], diagram.base)])
            return [_bracket(ends[0], ends[1], diagram.unit), drop]
    return []


def _bracket(start: Points, end: Points, unit: float) -> Points:
    """A line with a short bar across each end."""
    across = 5 * unit * _across(start, end)
    return np.array([(start, end), (start - across, start + across), (end - across, end + across)])


def _across(start: Points, end: Points) -> Points:
    normal: Points = (end - start)[::-1] * (-1, 1) / (np.hypot(*(end - start)) + 1e-9)
    return normal
