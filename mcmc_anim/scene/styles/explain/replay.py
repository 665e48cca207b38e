"""Which of a sampler's events each frame of the explained view shows."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats
from ....sampling.events import ADAPTING, Event
from ...timing.schedule import ease

SLOW_MOVES = 12  # at the start of a phase, if there is time
SLOW_SHARE = 0.62  # of a phase's frames
LEAST_SLOW_FRAMES = 10  # for each of those moves
LEAST_STAGED_FRAMES = 3  # a move with fewer is shown only as it ends
PREPARING_SHARE = 0.45  # of the film, for the phases before sampling
DISCARD_SHARE = 0.05
# Shares of a move's time: the proposal is drawn, it is judged, and the point leaves and arrives.
DRAWN, JUDGED, LEAVES, ARRIVES = 0.25, 0.4, 0.5, 0.9


class Moment(NamedTuple):
    event: Event
    past: Sequence[Event]  # the earlier events of its phase
    kept: int  # the samples shown
    proposed: float = 1  # how much of the way to the proposal is drawn
    decided: bool = True  # whether the verdict is out
    discarded: float = 0  # how far the phase's points have been wiped
    glided: float = 1  # how much of an accepted move the point has made

    def same_as(self, other: Moment) -> bool:
        return self.event is other.event and self[2:] == other[2:]

    @property
    def verdict(self) -> str:
        if not self.decided:
            return "proposed"
        return "accepted" if self.event.accepted else "rejected"


def moments(
    events: Sequence[Event], frames: int, in_step: bool = False, waits: bool = False
) -> list[Moment]:
    """One for each frame.

    With `in_step`, the number of samples in each frame depends only on their total. A run with
    nothing to show before its samples then `waits` for the panels that have.
    """
    *preparing, sampling = (list(group) for _, group in groupby(events, lambda event: event.phase))
    share = PREPARING_SHARE if preparing or waits else 0
    replay: list[Moment] = []
    for phase in preparing:
        wiping = int(DISCARD_SHARE * frames) if phase[-1].path is not None else 0
        replay += _phase(phase, int(share * frames / len(preparing)) - wiping)
        replay += [Moment(phase[-1], phase, 0, discarded=(n + 1) / wiping) for n in range(wiping)]
    replay += [Moment(Event("waiting", 0), (), 0)] * (int(share * frames) - len(replay))
    return [*replay, *(_counted if in_step else _phase)(sampling, frames - len(replay))]


def stops(replay: Sequence[Moment]) -> list[bool]:
    """Whether each frame is the last of a proposal or of a verdict, where a lecturer would stop."""
    ends = [
        now.event is not then.event or now.decided != then.decided for now, then in pairwise(replay)
    ]
    return [*ends, True]


def _phase(events: list[Event], frames: int) -> Iterator[Moment]:
    """Some moves slowly; then the rest, ever faster."""
    if events[0].path is None:  # with no moves to follow, each event gets as long
        for frame in range(1, frames + 1):
            index = math.ceil(frame * len(events) / frames) - 1
            yield Moment(events[index], events[:index], events[index].kept)
        return
    # The first events count as one move each, even if the record skips steps between them.
    gaps = np.diff([event.step for event in events], prepend=0).clip(min=1)
    gaps[: 2 * SLOW_MOVES] = 1
    numbers = gaps.cumsum()
    # A sampler learns over many moves, and following single ones would leave no time to see that.
    most_slow = 0 if events[0].phase == ADAPTING else SLOW_MOVES
    for number, share in _pace(int(numbers[-1]), frames, most_slow):
        index = int(numbers.searchsorted(number))
        moment = Moment(events[index], events[:index], events[index].kept)
        if gaps[index] == 1:
            moment = _staged(moment, share, events[index - 1].kept if index else 0)
        yield moment


def _counted(events: list[Event], frames: int) -> Iterator[Moment]:
    """Likewise, but by the count of samples. Each shows the first move that has reached it."""
    kept = np.array([event.kept for event in events])
    followed = 0  # many chains keep many samples in a step, yet each slow count needs a new move
    for count, share in _pace(int(kept[-1]), frames):
        if share < 1:
            followed = count - 1
        index = min(max(int(kept.searchsorted(count)), followed), len(events) - 1)
        yield _staged(Moment(events[index], events[:index], count), share, count - 1)


def _pace(moves: int, frames: int, most_slow: int = SLOW_MOVES) -> Iterator[tuple[int, float]]:
    """For each frame, the number of its move, from 1, and the share of that move that is over."""
    if not frames:
        return
    slow = min(most_slow, int(SLOW_SHARE * frames / LEAST_SLOW_FRAMES))
    each = int(SLOW_SHARE * frames / slow) if slow else 1
    if moves * each <= frames:  # there is time to follow them all
        speeds = np.full(frames, moves / frames)
    else:
        rising = _rising(1 / each, moves - slow, frames - slow * each)
        speeds = np.append(np.full(slow * each, 1 / each), rising)
    made = np.append(speeds[:-1].cumsum().round(6), moves)
    for so_far, speed in zip(made.tolist(), speeds.tolist(), strict=True):
        number = math.ceil(so_far)
        yield number, so_far - (number - 1) if speed <= 1 / LEAST_STAGED_FRAMES else 1


def _rising(speed: float, moves: int, frames: int) -> Floats:
    """Speeds that rise from this one by the same factor in each frame, and add up to `moves`."""
    powers = np.arange(1, frames + 1)
    low = 1.0
    high = (moves / speed) ** (1 / frames)
    for _ in range(60):  # bisection
        factor = (low + high) / 2
        if speed * (factor**powers).sum() < moves:
            low = factor
        else:
            high = factor
    speeds: Floats = speed * low**powers
    return speeds


def _staged(ended: Moment, share: float, kept_before: int) -> Moment:
    """The move, when this share of its time is over."""
    if share < JUDGED:
        drawn = min(share / DRAWN, 1)
        return ended._replace(kept=kept_before, proposed=drawn, decided=False, glided=0)
    if not ended.event.accepted:
        return ended
    return ended._replace(glided=float(ease((share - LEAVES) / (ARRIVES - LEAVES))))
