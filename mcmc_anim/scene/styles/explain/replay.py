"""Which of a sampler's events each frame of the explained view shows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ....sampling.events import Event

SLOW_MOVES = 4  # at the start of each phase
SLOW_SHARE = 0.45  # of a phase's frames
PREPARING_SHARE = 0.38  # of the film, for the phases before sampling
DISCARD_SHARE = 0.05


class Moment(NamedTuple):
    event: Event
    past: Sequence[Event]  # the earlier events of its phase
    kept: int  # the samples shown
    proposed: float = 1  # how much of the way to the proposal is drawn
    decided: bool = True  # whether the verdict is out
    discarded: float = 0  # how far the phase's points have been wiped

    def same_as(self, other: "Moment") -> bool:
        return self.event is other.event and self[2:] == other[2:]

    @property
    def verdict(self) -> str:
        if not self.decided:
            return "proposed"
        return "accepted" if self.event.accepted else "rejected"


def moments(events: Sequence[Event], frames: int, in_step: bool = False) -> list[Moment]:
    """With `in_step`, the number of samples in each frame depends only on their total."""
    *preparing, sampling = (list(group) for _, group in groupby(events, lambda event: event.phase))
    share = PREPARING_SHARE if preparing else 0
    if in_step:
        share = PREPARING_SHARE / 2
    replay: list[Moment] = []
    for phase in preparing:
        wiping = int(DISCARD_SHARE * frames) if phase[-1].path is not None else 0
        replay += _phase(phase, int(share * frames / len(preparing)) - wiping)
        replay += [Moment(phase[-1], phase, 0, discarded=(n + 1) / wiping) for n in range(wiping)]
    replay += [Moment(Event("waiting", 0), (), 0)] * (int(share * frames) - len(replay))
    return [*replay, *(_counted if in_step else _phase)(sampling, frames - len(replay))]


def _phase(events: list[Event], frames: int) -> Iterator[Moment]:
    """A few moves slowly; then the rest, ever faster."""
    slow, each = _slow_moves(len(events) if events[0].path is not None else 1, frames)
    for index in range(slow):
        before = events[index - 1].kept if index else 0
        moment = Moment(events[index], events[:index], events[index].kept)
        yield from _slowly(moment, before, each, waits=moment.event.is_judged)
    steps = np.array([event.step + event.kept for event in events], float)
    time = np.linspace(0, 1, frames - slow * each + 1)[1:]
    if events[0].path is None:  # with no moves to follow, each event gets as long
        due = steps[np.ceil(time * len(events)).astype(int) - 1]
    else:
        due = steps[slow] * (steps[-1] / steps[slow]) ** time**0.6
    for index in steps.searchsorted(due * (1 - 1e-9)).tolist():
        yield Moment(events[index], events[:index], events[index].kept)


def _counted(events: list[Event], frames: int) -> Iterator[Moment]:
    """Likewise, but by the count of samples. Each shows the first move that has reached it."""
    kept = np.array([event.kept for event in events])
    slow, each = _slow_moves(kept[-1], frames)
    time = np.linspace(0, 1, frames - slow * each + 1)[1:]
    counts = [*range(1, slow + 1), *np.rint((slow + 1) * (kept[-1] / (slow + 1)) ** time**0.6)]
    for number, count in enumerate(map(int, counts)):
        index = min(max(int(kept.searchsorted(count)), min(number, slow)), len(events) - 1)
        moment = Moment(events[index], events[:index], count)
        # Every panel waits for a verdict, so that all count the sample in the same frame.
        yield from _slowly(moment, count - 1, each, waits=True) if number < slow else [moment]


def _slow_moves(available: int, frames: int) -> tuple[int, int]:
    """How many moves to show slowly, and the frames for each."""
    slow = min(SLOW_MOVES, available - 1)
    each = int(SLOW_SHARE * frames / slow) if slow else 0
    return (slow, each) if each >= 2 else (0, 0)


def _slowly(decided: Moment, kept_before: int, frames: int, waits: bool) -> Iterator[Moment]:
    """The proposal is drawn out and may wait; then comes the verdict."""
    proposed = decided._replace(kept=kept_before, decided=False)
    drawn, judged = (0.35, 0.5) if waits else (0.7, 0.7)  # shares of the frames
    drawing, undecided = max(1, int(drawn * frames)), int(judged * frames)
    yield from (proposed._replace(proposed=(beat + 1) / drawing) for beat in range(drawing))
    yield from [proposed] * (undecided - drawing)
    yield from [decided] * (frames - undecided)
