"""Single steps of a run, kept for the explained view to replay."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..common.arrays import Floats, Points
from .facts import Fact, of_chain
from .kernel import Kernel, Move, State

Kind = TypeVar("Kind")


class Event(NamedTuple):
    """One moment of a run. A move is the first chain's."""

    phase: str
    step: int
    kept: int = 0  # samples so far, over all chains; a phase that keeps none is discarded
    acceptance: float | None = None  # so far
    path: Points | None = None  # from the current point, if there is one, to the proposal
    accepted: bool = True
    facts: Sequence[Fact] = ()
    others: Points | None = None  # the other chains
    density: Floats | None = None  # a grid that the sampler follows in place of the target

    def fact(self, kind: type[Kind]) -> Kind | None:
        return next((each for each in self.facts if isinstance(each, kind)), None)


def logged_steps(first: int, last: int, count: int = 400) -> list[int]:
    """Which steps to keep as events: every early one, then fewer and fewer."""
    return sorted({round(step) for step in np.geomspace(first, max(first, last), count).tolist()})


def logged(
    kernel: Kernel, events: list[Event], phase: str, steps: int, kept_by: Callable[[int], int]
) -> Kernel:
    """The same kernel, which also adds some of its `steps` to `events`."""
    wanted, number, accepted = set(logged_steps(1, steps)), 0, 0

    def step(before: State) -> tuple[State, Move]:
        nonlocal number, accepted
        after, move = kernel(before)
        number, accepted = number + 1, accepted + int(np.count_nonzero(move.accepted))
        if number in wanted:
            event = Event(
                phase,
                number,
                kept_by(number),
                acceptance=accepted / (number * len(move.accepted)),
                path=np.array([stop[0] for stop in (before.position, *move.via, move.proposal)]),
                accepted=bool(move.accepted[0]),
                facts=[of_chain(fact, 0) for fact in move.facts],
                others=after.position[1:64].copy(),
            )
            events.append(event)
        return after, move

    return step
