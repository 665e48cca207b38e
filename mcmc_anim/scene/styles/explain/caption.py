"""Four lines of words: the phase, the figures so far, the present move, and its reason."""

import numpy as np

from ....common.colors import pack
from ....options.sampler_choice import row_of
from ....sampling import facts
from ....sampling.events import Event
from ....sampling.run import Run
from ....sampling.step_words import step_in_words
from ....sampling.trace import Walk
from ...shapes import Dots, Lines, Shape, Text
from ...space.axis_labels import TEXT, width_of
from .arrangement import WORDS
from .diagram import Diagram
from .marks import CURRENT, REJECTED, VERDICTS, badge, heat_colors
from .replay import Moment

LINES = (2, 25, 47, 68)  # units from the top
GAUGE_STARTS = (185, 245, 270)  # units from the left


def caption(diagram: Diagram, moment: Moment) -> tuple[list[Shape], list[Shape]]:
    """What stays to the end, and what is about the move."""
    event = moment.event
    layout = diagram.layout
    unit = diagram.unit
    color = diagram.layout.text_color
    left, top = diagram.parts.words[0]

    def line(number: int, words: str, indent: float = 0) -> Text:
        return Text(words, left + indent * unit, top + LINES[number] * unit, 14 * unit, color)

    figures = [f"{moment.kept:,} kept"] if event.phase == "sampling" else [f"step {event.step:,}"]
    # A verdict counts once it is out.
    acceptance = (
        event.acceptance if moment.decided else moment.past[-1].acceptance if moment.past else None
    )
    if acceptance is not None and event.is_judged:
        figures.append(f"{acceptance:.0%} accepted")
    if 1 < (chains := diagram.run.trace.chains) < len(diagram.run.trace.points):
        together = row_of(diagram.run.panel.sampler).least_chains > 1
        figures.append(f"{chains:,} {'walkers' if together else 'chains'}")
    title = event.phase if layout.in_step else f"{diagram.run.panel.title}: {event.phase}"
    state: list[Shape] = [
        line(0, title)._replace(size=17 * unit, bold=True),
        line(1, ", ".join(figures)),
    ]
    if step := _step(diagram.run):
        x = left + (WORDS[0] - 4) * unit
        y = top + (LINES[0] + 4) * unit
        room = WORDS[0] - 14 - width_of(title, bold=True) * 17 / TEXT
        size = float(np.clip(TEXT * room / width_of(step), 7, 13))
        state.append(Text(step, x, y, size * unit, color, 1))
    if moment.discarded:
        return state, [line(2, "burn-in is discarded")._replace(color=REJECTED)]

    move: list[Shape] = [line(2, event.name)]
    if event.is_judged:
        centre = np.array([left + 8 * unit, top + (LINES[2] + 8) * unit])
        move = [*badge(centre, moment.verdict, 7 * unit, pack(layout.paper))]
        move.append(line(2, f"{event.name}: {moment.verdict}", indent=21))
    ladder = event.fact(facts.Ladder)
    if ladder is not None and ladder.swapped[0] and moment.decided:
        move[-1] = line(2, f"step {moment.verdict}, then a swap", indent=21)
    return state, [
        *move,
        line(3, _reason(event, moment.decided)),
        *_gauge(diagram, moment),
        *_rungs(diagram, moment),
    ]


def _step(run: Run) -> str:
    """The size of a local move, unless the panel's title has it."""
    record = run.trace.record
    sampler = run.panel.sampler
    if run.panel.by_step_size or not row_of(sampler).step_name:
        return ""
    if not isinstance(record, Walk) or record.tuning.step_size is None:
        return ""
    return step_in_words(sampler, record.tuning.step_size, run.input)


def _reason(event: Event, decided: bool) -> str:
    return ", ".join(filter(None, (fact.reason(decided) for fact in event.facts)))


def _gauge(diagram: Diagram, moment: Moment) -> list[Shape]:
    """A bar from 0 to 1, filled up to the ratio, with a tick at the uniform draw."""
    fact = moment.event.fact(facts.Ratio)
    unit = diagram.unit
    layout = diagram.layout
    if fact is None:
        return []
    # It keeps to one of a few places, clear of the words that the verdict will bring.
    words_end = width_of(_reason(moment.event, True)) * 14 / TEXT
    start = next((each for each in GAUGE_STARTS if each > words_end + 4), None)
    if start is None:
        return []
    left, top = diagram.parts.words[0]
    length = (WORDS[0] - start - 6) * unit
    bar = np.array([left + start * unit, top + (LINES[3] + 9) * unit]) + np.outer(
        [0, 1], [length, 0]
    )
    filled, tick = (
        bar[0] + share * (bar[1] - bar[0]) for share in (min(fact.ratio, 1), fact.uniform)
    )
    pale = layout.tint(45)
    shapes: list[Shape] = [
        Lines.of(bar, 6 * unit, pale),
        Lines.of(np.array([bar[0], filled]), 6 * unit, VERDICTS[moment.verdict]),
    ]
    mark = Lines.of(tick + np.array([(0, -7), (0, 7)]) * unit, 2 * unit, layout.text_color)
    return [*shapes, mark] if moment.decided else shapes


def _rungs(diagram: Diagram, moment: Moment) -> list[Shape]:
    """The ladder in a row, from cold to hot, with a link for each swap."""
    fact = moment.event.fact(facts.Ladder)
    unit = diagram.unit
    if fact is None:
        return []
    count = len(fact.powers)
    left, top = diagram.parts.words[0]
    x = left + unit * (WORDS[0] - 8 - min(12, 70 / count) * np.arange(count)[::-1])
    places = np.column_stack([x, np.full(count, top + (LINES[2] + 8) * unit)])
    swaps = np.stack([places[:-1], places[1:]], axis=1)[fact.swapped & moment.decided]
    colors = np.append(CURRENT, heat_colors(count - 1))
    return [Lines.of(swaps, 4 * unit, VERDICTS["accepted"]), Dots.of(places, 3.4 * unit, colors)]
