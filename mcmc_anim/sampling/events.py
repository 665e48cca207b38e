"""Single steps of a run, kept for the explained view to replay."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Points
from .facts import Fact, Proposals, Ratio
from .kernel import Kernel, Move, State

ADAPTING = "adapting"  # the phase of a burn-in in which the sampler learns
MOST_OTHERS = 64  # chains that an event holds


class Event(NamedTuple):
    """One moment of a run. A move is the first chain's."""

    phase: str
    step: int
    kept: int = 0  # samples so far, over all chains; a phase that keeps none is discarded
    acceptance: float | None = None  # so far
    name: str = ""  # of what is happening, for the caption
    path: Points | None = None  # from the current point, if there is one, to the proposal
    accepted: bool = True
    facts: Sequence[Fact] = ()
    others: Points | None = None  # the other chains
    density: Callable[[Points], Floats] | None = None  # that it follows in place of the target

    @property
    def is_judged(self) -> bool:
        """Whether the move is a proposal that could be refused. A Gibbs draw is not."""
        return any(isinstance(fact, Ratio | Proposals) for fact in self.facts)

    def fact[Kind](self, kind: type[Kind]) -> Kind | None:
        return next((each for each in self.facts if isinstance(each, kind)), None)


def logged_steps(first: int, last: int, count: int = 400) -> list[int]:
    """Which steps to keep as events: every early one, then fewer and fewer."""
    return sorted({round(step) for step in np.geomspace(first, max(first, last), count).tolist()})


def logged(
    kernel: Kernel, events: list[Event], phase: str, steps: int, kept_by: Callable[[int], int]
) -> Kernel:
    """The same kernel, which also adds some of its `steps` to `events`."""
    wanted = set(logged_steps(1, steps))
    number = accepted = 0

    def step(before: State) -> tuple[State, Move]:
        nonlocal number, accepted
        after, move = kernel(before)
        number += 1
        accepted += int(np.count_nonzero(move.accepted))
        if number in wanted:
            event = Event(
                phase,
                number,
                kept_by(number),
                acceptance=accepted / (number * len(move.accepted)),
                name=move.name,
                path=np.array([stop[0] for stop in (before.position, *move.via, move.proposal)]),
                accepted=bool(move.accepted[0]),
                facts=[fact.of_chain(0) for fact in move.facts],
                others=after.position[1:MOST_OTHERS].copy(),
            )
            events.append(event)
        return after, move

    return step
