"""Rejection sampling: propose under an envelope, and accept with probability p / envelope."""

import numpy as np

from ...common.arrays import Bools, Points, pool
from ...common.progress import track
from ...options.settings import Settings
from ...target.target import Target
from ..tiles import Tiles
from ..trace import Event, Trace, noted_steps

LEAST_ACCEPTANCE = 0.1
BATCH = 1 << 14


def sample(target: Target, settings: Settings, rng: np.random.Generator) -> Trace:
    envelope = _envelope(target)
    points = np.empty((settings.samples, 2))
    kept = proposed = 0
    events: list[Event] = []
    missed = []
    goals = range(settings.samples, 0, -BATCH)[::-1]
    for goal in track("sampling", goals, len(goals)):
        while kept < goal:
            proposals = envelope.draw(BATCH, rng)
            proposals = proposals[(proposals < (target.width, target.height)).all(axis=1)]
            heights = rng.random(len(proposals)) * envelope.height(proposals)
            accepted = heights < target.density(proposals)
            # Stop at the proposal that completes the count.
            used = accepted.cumsum().searchsorted(settings.samples - kept) + 1
            proposals, accepted = proposals[:used], accepted[:used]
            if settings.wants("events") and len(proposals):
                events += _events(proposals, accepted, proposed, kept)
            new = proposals[accepted]
            points[kept : kept + len(new)] = new
            missed.append(proposals[~accepted][:2000].copy())
            kept, proposed = kept + len(new), proposed + len(proposals)
    return Trace(points, acceptance=kept / proposed, missed=np.concatenate(missed), events=events)


def _envelope(target: Target) -> Tiles:
    """Flat over the whole picture, as in the textbook, unless nearly all of it is empty."""
    if 1 / (target.pmf.max() * target.pmf.size) >= LEAST_ACCEPTANCE:
        return Tiles(np.full((-(-target.height // 8), -(-target.width // 8)), target.pmf.max()), 8)
    for side in (32, 8, 2, 1):
        envelope = Tiles(pool(target.pmf, side, np.maximum), side)
        if 1 / (envelope.heights.sum() * side**2) >= LEAST_ACCEPTANCE:
            break
    return envelope


def _events(proposals: Points, accepted: Bools, proposed: int, kept: int) -> list[Event]:
    totals = kept + accepted.cumsum()
    steps = noted_steps(proposed + 1, proposed + len(proposals), 30 if proposed else 400)
    return [
        Event(
            "sampling",
            step=proposed + index + 1,
            kept=int(totals[index]),
            acceptance=totals[index] / (proposed + index + 1),
            path=proposals[index, None].copy(),
            accepted=bool(accepted[index]),
            note="blind throw",
        )
        for index in (step - proposed - 1 for step in steps)
    ]
