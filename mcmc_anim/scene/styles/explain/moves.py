"""The present move, and what lingers of those before it."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import pack
from ....sampling.facts import Doublings, Ladder
from ...shapes import Dots, Lines, Shape
from ..dots import crosses
from .diagram import Diagram
from .guides import guides
from .marks import REJECTED, VERDICTS, badge, current_point, other_chains
from .replay import Moment


def history(diagram: Diagram, moment: Moment) -> list[Shape]:
    """Recent misses, the other chains, and the points that burn-in is going to discard."""
    unit = diagram.unit
    event = moment.event
    shapes = list[Shape]()
    moves = [(each, each.path[-1]) for each in moment.past if each.path is not None]
    if event.phase != "sampling":
        nowhere = np.empty((0, diagram.run.target.dimensions))
        visited = [end[None] for each, end in moves if each.accepted]
        visited += [each.others for each, _ in moves[::4] if each.others is not None]
        centres = diagram.place(np.vstack([nowhere, *visited]))
        left = 1 - moment.discarded
        shapes.append(Dots.of(centres, 1.7 * unit * left, diagram.layout.text_color, 0.45 * left))
    if not moment.discarded:
        misses = [
            diagram.path(each)[-1]
            for each, _ in moves[-8:]
            if not each.accepted and each.fact(Doublings) is None
        ]
        divergent = diagram.run.trace.divergent
        if divergent is None or not divergent.any():  # or misses would pass for divergences
            shapes.append(crosses(np.reshape(misses, (-1, 2)), 3 * unit, REJECTED, 0.7))
        if event.others is not None:
            shapes += other_chains(diagram.place(event.others), unit, diagram.layout)
    return shapes


def move(diagram: Diagram, moment: Moment) -> list[Shape]:
    event = moment.event
    unit = diagram.unit
    paper = pack(diagram.layout.paper)
    shapes = [shape for fact in event.facts for shape in guides(fact, diagram, moment)]
    if event.path is None or moment.discarded:
        return [] if moment.discarded else shapes
    whole = diagram.path(event)
    verdict = moment.verdict if event.is_judged else "proposed"
    path = _part_of(whole, moment.proposed)
    if len(whole) == 1:
        return shapes + badge(path[-1], verdict, 6.3 * unit, paper)

    # Marks shrink to suit a short move, whose line is then drawn over them.
    length = float(np.hypot(*(whole[-1] - whole[0])))
    size = unit * float(np.clip(length / (18 * unit), 0.55, 1))
    moved = moment.decided and event.accepted
    current = _part_of(whole, moment.glided)[-1] if moved else whole[0]
    ladder = event.fact(Ladder)
    if (
        ladder is not None and moment.decided and moment.glided == 1
    ):  # it may have been swapped as well
        current = diagram.place(ladder.positions[0])
    marks = current_point(current, size, diagram.layout)
    if event.is_judged and not (moved and moment.glided == 1):
        marks += badge(path[-1], verdict, 6 * size, paper)
    lines = []
    if event.fact(Doublings) is None:  # which draws its own path
        lines.append(Lines.of(path, 2.2 * size, VERDICTS[verdict]))
    return [*shapes, *marks, *lines] if length < 16 * unit else [*shapes, *lines, *marks]


def _part_of(path: Points, share: float) -> Points:
    stops = np.append(np.arange(int(share * (len(path) - 1)) + 1), share * (len(path) - 1))
    return np.column_stack([np.interp(stops, range(len(path)), axis) for axis in path.T])
