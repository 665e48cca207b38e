"""Rejection sampling: propose under an envelope, and accept with probability p / envelope."""

import numpy as np

from ...common.arrays import Points
from ...common.progress import track
from ...errors import UsageError
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..envelope import BATCH, envelope_over
from ..events import Event, logged_steps
from ..facts import Envelope, Ratio
from ..kernel import verdict
from ..tiles import Tiles
from ..trace import Misses, Request, Trace

MOST_THROWS = 200_000_000
MISSES_KEPT, BATCHES_KEPT = 2000, 100  # misses of each batch, and of so many batches
FIRST_EVENTS, LATER_EVENTS = 400, 300_000  # the later ones are shared out, ever more thinly


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    envelope = envelope_over(target, options.textbook)
    if options.samples * envelope.mass > MOST_THROWS:
        raise UsageError(
            f"this envelope would pass the limit of {MOST_THROWS:,} throws; use fewer --samples"
        )
    points = np.empty((options.samples, target.dimensions))
    misses: list[Points] = []
    events: list[Event] = []
    kept = thrown = 0
    goals = range(options.samples, 0, -BATCH)[::-1]
    for goal in track("sampling", goals, len(goals)):
        while kept < goal:
            throws = envelope.draw(BATCH, rng)
            ratio = verdict(target.log_density(throws) - envelope.log_density(throws), rng)

            # Stop at the throw that completes the count.
            used = ratio.accepted.cumsum().searchsorted(options.samples - kept) + 1
            throws = throws[:used]
            accepted = ratio.accepted[:used]
            if request.events:
                events += _events(throws, ratio, envelope, thrown, kept)
            if len(misses) < BATCHES_KEPT:
                misses.append(throws[~accepted][:MISSES_KEPT].copy())
            hits = throws[accepted]
            points[kept : kept + len(hits)] = hits
            kept += len(hits)
            thrown += len(throws)
    record = Misses(np.concatenate(misses))
    return Trace(points, acceptance=kept / thrown, record=record, events=events)


def _events(throws: Points, ratio: Ratio, envelope: Tiles, thrown: int, kept: int) -> list[Event]:
    totals = kept + ratio.accepted.cumsum()
    count = 1 + LATER_EVENTS // (thrown + BATCH) if thrown else FIRST_EVENTS
    last = thrown + len(throws)
    events = []
    for step in sorted({*logged_steps(thrown + 1, last, count), last}):
        index = step - thrown - 1
        event = Event(
            "sampling",
            step,
            kept=int(totals[index]),
            acceptance=totals[index] / step,
            name="throw",
            path=throws[index, None].copy(),
            accepted=bool(ratio.accepted[index]),
            facts=[Envelope(envelope.log_density), ratio.of_chain(index)],
        )
        events.append(event)
    return events
