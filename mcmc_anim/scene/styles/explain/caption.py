"""Four lines of words: the phase, the figures so far, the present move, and its reason."""

import numpy as np

from ....common.colors import pack
from ....sampling import facts
from ....sampling.facts import Fact
from ...shapes import Dots, Lines, Shape, Text
from .arrangement import WORDS
from .marks import CURRENT, REJECTED, VERDICTS, badge, heat_colors
from .plot import Plot
from .replay import Moment

NAMES = {  # the first that a move has is its name
    facts.FarJump: "far jump",
    facts.Drift: "drift, then Normal step",
    facts.NormalProposal: "Normal step",
    facts.Conditionals: "y given x, then x given y",
    facts.Slice: "a point on the slice",
    facts.Trajectory: "leapfrog path",
    facts.Doublings: "a point of the trajectory",
    facts.Envelope: "throw",
    facts.ModelDraw: "draw from the model",
    facts.Centroids: "each point moves to its cell's centroid",
    facts.Weights: "latest draws; area is weight, p / q",
    facts.Resampled: "resampled in proportion to weight",
}
LINES = (2, 25, 47, 68)  # units from the top


def caption(plot: Plot, moment: Moment) -> tuple[list[Shape], list[Shape]]:
    """What stays to the end, and what is about the move."""
    event, layout, unit, color = moment.event, plot.layout, plot.unit, plot.layout.text_color
    left, top = plot.parts.words[0]

    def line(number: int, words: str, indent: float = 0) -> Text:
        return Text(words, left + indent * unit, top + LINES[number] * unit, 14 * unit, color)

    figures = [f"{moment.kept:,} kept"] if event.phase == "sampling" else [f"step {event.step:,}"]
    # A verdict counts once it is out.
    acceptance = (
        event.acceptance if moment.decided else moment.past[-1].acceptance if moment.past else None
    )
    if acceptance is not None and moment.is_judged:
        figures.append(f"{acceptance:.0%} accepted")
    if 1 < (chains := plot.run.trace.chains) < len(plot.run.trace.points):
        figures.append(f"{chains:,} chains")
    title = event.phase if layout.in_step else f"{plot.run.panel.title}: {event.phase}"
    state: list[Shape] = [
        line(0, title)._replace(size=17 * unit, bold=True),
        line(1, ", ".join(figures)),
    ]
    if moment.discarded:
        return state, [line(2, "burn-in is discarded")._replace(color=REJECTED)]

    name = next((words for kind, words in NAMES.items() if event.fact(kind) is not None), "")
    move: list[Shape] = [line(2, name)]
    if moment.is_judged:
        centre = np.array([left + 8 * unit, top + (LINES[2] + 8) * unit])
        move = [*badge(centre, moment.verdict, 7 * unit, pack(layout.paper))]
        move.append(line(2, f"{name}: {moment.verdict}", indent=21))
    ladder = event.fact(facts.Ladder)
    if ladder is not None and ladder.swapped[0] and moment.decided:
        move[-1] = line(2, f"step {moment.verdict}, then a swap", indent=21)
    reason = ", ".join(filter(None, (_reason(fact, moment) for fact in event.facts)))
    return state, [
        *move,
        line(3, reason),
        *_gauge(plot, moment, len(reason)),
        *_rungs(plot, moment),
    ]


def _reason(fact: Fact, moment: Moment) -> str:
    match fact:
        case facts.Ratio(ratio, uniform):
            shown = f"ratio {ratio:.2f}" if ratio < 100 else "ratio over 100"
            return (
                f"{shown} {'>' if uniform < ratio else '<'} u {uniform:.2f}"
                if moment.decided
                else shown
            )
        case facts.Trajectory(_, change):
            return f"ΔH {change:+.2f}".replace("-", "−") if abs(change) < 100 else "ΔH large"
        case facts.Slice(height):
            return f"its height is {height:.2f} × p(current)"
        case facts.Conditionals():
            return "the curves are the two conditionals"
        case facts.Doublings(points, depths, turned, _) if moment.proposed == 1:
            count = depths[~np.isnan(points[:, 0])].max()
            end = "a U-turn" if turned else "stopped"
            return f"{count} doubling{'s' * (int(count) != 1)}, then {end}"
        case facts.Doublings():
            return "the path doubles until it turns back"
        case facts.Weights(draws=draws, effective=effective):
            return f"{draws:,} draws are worth {effective:,.0f}"
        case facts.Resampled(draws):
            return f"from {draws:,} draws"
        case facts.Loss(nats, weights):
            return f"{len(weights):,} component{'s' * (len(weights) > 1)}, loss {nats:.2f} nats"
        case facts.Blur(share):
            return f"target blurred by {share:.1%}" if share else "one sample from each particle"
    return ""


def _gauge(plot: Plot, moment: Moment, letters_before: int) -> list[Shape]:
    """A bar from 0 to 1, filled up to the ratio, with a tick at the uniform draw."""
    fact, unit, layout = moment.event.fact(facts.Ratio), plot.unit, plot.layout
    if fact is None:
        return []
    start = 160 if letters_before < 22 else 235
    (left, top), length = plot.parts.words[0], (WORDS[0] - start - 6) * unit
    bar = np.array([left + start * unit, top + (LINES[3] + 9) * unit]) + np.outer(
        [0, 1], [length, 0]
    )
    filled, tick = (
        bar[0] + share * (bar[1] - bar[0]) for share in (min(float(fact.ratio), 1), fact.uniform)
    )
    pale = layout.tint(45)
    shapes: list[Shape] = [
        Lines.of(bar, 6 * unit, pale),
        Lines.of(np.array([bar[0], filled]), 6 * unit, VERDICTS[moment.verdict]),
    ]
    mark = Lines.of(tick + np.array([(0, -7), (0, 7)]) * unit, 2 * unit, layout.text_color)
    return shapes + [mark] * moment.decided


def _rungs(plot: Plot, moment: Moment) -> list[Shape]:
    """The ladder in a row, from cold to hot, with a link for each swap."""
    fact, unit = moment.event.fact(facts.Ladder), plot.unit
    if fact is None:
        return []
    count, (left, top) = len(fact.powers), plot.parts.words[0]
    x = left + unit * (WORDS[0] - 8 - min(12, 70 / count) * np.arange(count)[::-1])
    places = np.column_stack([x, np.full(count, top + (LINES[2] + 8) * unit)])
    swaps = np.stack([places[:-1], places[1:]], axis=1)[fact.swapped & moment.decided]
    colors = np.append(CURRENT, heat_colors(count - 1))
    return [Lines.of(swaps, 4 * unit, VERDICTS["accepted"]), Dots.of(places, 3.4 * unit, colors)]
