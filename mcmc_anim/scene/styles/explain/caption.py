"""Two lines under the plot: the phase and the figures on the left, the move on the right."""

import numpy as np

from ....common.colors import pack
from ...shapes import Shape, Text
from .facts import words
from .marks import REJECTED, badge, other_chains
from .plot import CAPTION, EDGE, STRIP, Plot
from .replay import Moment


def caption(plot: Plot, moment: Moment) -> tuple[list[Shape], list[Shape]]:
    event, layout, unit, color = moment.event, plot.layout, plot.unit, plot.layout.text_color
    width = max(np.ptp(plot.corners[:, 0]) + STRIP * unit, 500 * unit)
    left = max((layout.width - width) / 2, EDGE * unit)
    right, top = layout.width - left, layout.height - (CAPTION - 6) * unit
    figures = [f"step {event.step:,}", f"{moment.kept:,} kept"]
    if event.acceptance is not None:
        figures.append(f"{event.acceptance:.0%} accepted")
    title = f"{plot.run.panel.label}: {event.phase}"
    state: list[Shape] = [
        Text(title, left, top + 2 * unit, 17 * unit, color, bold=True),
        Text("   ".join(figures), left, top + 27 * unit, 14 * unit, color),
    ]
    if moment.discarded:
        return state, [Text("discarded", right, top + 5 * unit, 14 * unit, REJECTED, align=1)]

    note, move = "".join(map(words, event.facts)), list[Shape]()
    if event.path is not None:
        centre = np.array([right - 8 * unit, top + 13 * unit])
        move += badge(centre, moment.verdict, 7.5 * unit, pack(layout.paper))
        note, right = f"{note}: {moment.verdict}", right - 22 * unit
        if others := plot.run.trace.chains - 1:
            move += other_chains(centre[None] + (0, 22 * unit), unit, layout)
            count = f"{others:,} more chain{'s' * (others > 1)}"
            move.append(Text(count, right, top + 27 * unit, 14 * unit, color, align=1))
    return state, [*move, Text(note, right, top + 5 * unit, 14 * unit, color, align=1)]
