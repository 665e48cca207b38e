"""Three lines of words: the phase, the figures so far, and the present move."""

import numpy as np

from ....common.colors import pack
from ....sampling import facts
from ....sampling.facts import Fact
from ...shapes import Shape, Text
from .marks import REJECTED, badge
from .plot import Plot
from .replay import Moment

NAMES = {
    facts.Centroids: "each point moves to its cell's centroid",
    facts.NormalProposal: "Normal step",
    facts.Conditionals: "column, then row",
    facts.Slice: "point on the slice",
    facts.Trajectory: "leapfrog trajectory",
    facts.FarJump: "far jump",
    facts.Envelope: "blind throw",
    facts.ModelDraw: "draw from the model",
}


def caption(plot: Plot, moment: Moment) -> tuple[list[Shape], list[Shape]]:
    """What stays to the end, and what is about the move."""
    event, layout, unit, color = moment.event, plot.layout, plot.unit, plot.layout.text_color
    left, top = plot.parts.words[0]
    figures = [f"{moment.kept:,} kept"] if event.phase == "sampling" else [f"step {event.step:,}"]
    if event.acceptance is not None:
        figures.append(f"{event.acceptance:.0%} accepted")
    if 1 < (chains := plot.run.trace.chains) < len(plot.run.trace.points):
        figures.append(f"{chains:,} chains")
    title = event.phase if layout.in_step else f"{plot.run.panel.label}: {event.phase}"
    state: list[Shape] = [
        Text(title, left, top + 2 * unit, 17 * unit, color, bold=True),
        Text(", ".join(figures), left, top + 25 * unit, 14 * unit, color),
    ]
    top += 46 * unit
    if moment.discarded:
        return state, [Text("discarded", left, top, 14 * unit, REJECTED)]
    note = "".join(map(_words, event.facts))
    if event.path is None:
        return state, [Text(note, left, top, 14 * unit, color)]
    mark = badge(
        np.array([left + 8 * unit, top + 8 * unit]), moment.verdict, 7 * unit, pack(layout.paper)
    )
    return state, [
        *mark,
        Text(f"{note}: {moment.verdict}", left + 21 * unit, top, 14 * unit, color),
    ]


def _words(fact: Fact) -> str:
    match fact:
        case facts.Loss(nats, weights):
            return f"{len(weights):,} component{'s' * (len(weights) > 1)}, loss {nats:.2f} nats"
        case facts.Blur(share):
            return f"target blurred by {share:.1%}" if share else "one sample from each particle"
    return NAMES.get(type(fact), "")
