"""Rejection sampling: propose under an envelope, and accept with probability p / envelope."""

import numpy as np

from ...common.arrays import Points
from ...common.progress import track
from ...errors import UsageError
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..envelope import BATCH, envelope_over, propose
from ..events import Event, logged_steps
from ..facts import Envelope, Ratio, of_chain
from ..kernel import Move
from ..tiles import Tiles
from ..trace import Misses, Request, Trace

MOST_THROWS = 200_000_000
MISSES_KEPT = 2000  # of each batch


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    envelope = envelope_over(target, options.textbook)
    if options.textbook and options.samples * target.ceiling.max() * target.pmf.size > MOST_THROWS:
        raise UsageError(
            f"a flat envelope would pass the limit of {MOST_THROWS:,} throws; use fewer --samples"
        )
    points, misses, events = np.empty((options.samples, 2)), list[Points](), []
    kept = proposed = 0
    goals = range(options.samples, 0, -BATCH)[::-1]
    for goal in track("sampling", goals, len(goals)):
        while kept < goal:
            proposals = propose(target, envelope, rng)
            ratio = target.density(proposals) / envelope.height(proposals)
            uniform = rng.random(len(proposals))
            accepted = uniform < ratio

            # Stop at the proposal that completes the count.
            used = accepted.cumsum().searchsorted(options.samples - kept) + 1
            proposals, accepted = proposals[:used], accepted[:used]
            if request.events and len(proposals):
                move = Move(proposals, accepted, [Ratio(ratio, uniform)])
                events += _events(move, envelope, proposed, kept)
            new = proposals[accepted]
            points[kept : kept + len(new)] = new
            misses.append(proposals[~accepted][: MISSES_KEPT * (len(misses) < 100)].copy())
            kept, proposed = kept + len(new), proposed + len(proposals)
    record = Misses(np.concatenate(misses))
    return Trace(points, acceptance=kept / proposed, record=record, events=events)


def _events(batch: Move, envelope: Tiles, proposed: int, kept: int) -> list[Event]:
    totals = kept + batch.accepted.cumsum()
    steps = logged_steps(
        proposed + 1,
        proposed + len(totals),
        400 if not proposed else 1 + 300_000 // (proposed + BATCH),
    )
    steps = sorted({*steps, proposed + len(totals)})
    return [
        Event(
            "sampling",
            step=proposed + index + 1,
            kept=int(totals[index]),
            acceptance=totals[index] / (proposed + index + 1),
            path=batch.proposal[index, None].copy(),
            accepted=bool(batch.accepted[index]),
            facts=[Envelope(envelope.heights, envelope.side), of_chain(batch.facts[0], index)],
        )
        for index in (step - proposed - 1 for step in steps)
    ]
