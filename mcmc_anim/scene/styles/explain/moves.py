"""The present move, and what lingers of those before it."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import pack
from ...shapes import Dots, Lines, Shape
from ..dots import crosses
from .guides import guides
from .marks import CURRENT, REJECTED, VERDICTS, badge, other_chains
from .plot import Plot
from .replay import Moment


def history(plot: Plot, moment: Moment) -> list[Shape]:
    """Recent misses, the other chains, and the points that burn-in is going to discard."""
    unit, event, shapes = plot.unit, moment.event, list[Shape]()
    moves = [(each, each.path[-1]) for each in moment.past if each.path is not None]
    if event.phase != "sampling":
        visited = [end[None] for each, end in moves if each.accepted]
        visited += [each.others for each, _ in moves[::4] if each.others is not None]
        centres, left = plot.place(np.vstack([np.empty((0, 2)), *visited])), 1 - moment.discarded
        shapes.append(Dots.of(centres, 1.7 * unit * left, plot.layout.text_color, 0.45 * left))
    if not moment.discarded:
        misses = np.reshape([end for each, end in moves[-8:] if not each.accepted], (-1, 2))
        shapes.append(crosses(plot.place(misses), 3 * unit, REJECTED, 0.7))
        if event.others is not None:
            shapes += other_chains(plot.place(event.others), unit, plot.layout)
    return shapes


def move(plot: Plot, moment: Moment) -> list[Shape]:
    event, unit, paper = moment.event, plot.unit, pack(plot.layout.paper)
    shapes = [shape for fact in event.facts for shape in guides(fact, plot, moment)]
    if event.path is None or moment.discarded:
        return [] if moment.discarded else shapes
    whole = plot.place(event.path)
    path = _part_of(whole, moment.proposed)
    if len(whole) == 1:
        return shapes + badge(path[-1], moment.verdict, 6.3 * unit, paper)

    # Marks shrink to suit a short move, and the verdict then stands aside from it.
    length = float(np.hypot(*(whole[-1] - whole[0])))
    size = unit * float(np.clip(length / (16 * unit), 0.45, 1))
    aside = np.array([11, -11]) * unit * (length < 14 * unit)
    return [
        *shapes,
        Dots.of(path[:1], 5.6 * size, paper),
        Lines.of(path, 4.6 * size, paper),
        Dots.of(path[:1], 4.2 * size, CURRENT),
        Lines.of(path, 2.2 * size, VERDICTS[moment.verdict]),
        *badge(path[-1] + aside, moment.verdict, 6.3 * unit, paper),
    ]


def _part_of(path: Points, share: float) -> Points:
    stops = np.append(np.arange(int(share * (len(path) - 1)) + 1), share * (len(path) - 1))
    return np.column_stack([np.interp(stops, range(len(path)), axis) for axis in path.T])
