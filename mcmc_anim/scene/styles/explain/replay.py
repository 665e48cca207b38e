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
    proposed: float = 1  # how much of the way to the proposal is drawn
    decided: bool = True  # whether the verdict is out
    discarded: float = 0  # how far the phase's points have been wiped

    @property
    def verdict(self) -> str:
        return "proposed" if not self.decided else "accepted" if self.event.accepted else "rejected"

    @property
    def kept(self) -> int:
        return self.event.kept if self.decided else self.past[-1].kept if self.past else 0


def moments(events: Sequence[Event], frames: int) -> list[Moment]:
    *preparing, sampling = (list(group) for _, group in groupby(events, lambda event: event.phase))
    replay: list[Moment] = []
    for phase in preparing:
        wiping = int(DISCARD_SHARE * frames) if phase[-1].path is not None else 0
        replay += _phase(phase, int(PREPARING_SHARE * frames / len(preparing)) - wiping)
        replay += [
            Moment(phase[-1], phase, discarded=(step + 1) / wiping) for step in range(wiping)
        ]
    return [*replay, *_phase(sampling, frames - len(replay))]


def _phase(events: list[Event], frames: int) -> Iterator[Moment]:
    """A few moves one beat at a time, proposal then verdict; then the rest, ever faster."""
    slow = min(SLOW_MOVES, len(events) - 1) if events[0].path is not None else 0
    each = int(SLOW_SHARE * frames / slow) if slow else 0
    slow = slow if each >= 2 else 0
    for index in range(slow):
        event, past, drawing = events[index], events[:index], max(1, int(0.3 * each))
        yield from (Moment(event, past, (beat + 1) / drawing, False) for beat in range(drawing))
        yield from [Moment(event, past, decided=False)] * (each // 2 - drawing)
        yield from [Moment(event, past)] * (each - each // 2)
    steps = np.array([event.step + event.kept for event in events], float)
    time = np.linspace(0, 1, frames - slow * each + 1)[1:]
    if events[0].path is None:  # training and annealing run evenly
        due = steps[slow] + (steps[-1] - steps[slow]) * time
    else:
        due = steps[slow] * (steps[-1] / steps[slow]) ** time**0.6
    for index in steps.searchsorted(due * (1 - 1e-9)).tolist():
        yield Moment(events[index], events[:index])
