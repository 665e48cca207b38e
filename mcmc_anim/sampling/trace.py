"""What a sampler did. Points are (x, y) in the cells of the target's grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points
from ..common.colors import Colors
from ..options.kinds import RGB
from ..target.target import Target


class Event(NamedTuple):
    """One moment of a run, as the explained view replays it. A move is the first chain's."""

    phase: str
    step: int
    kept: int = 0  # samples so far, over all chains; a phase that keeps none is discarded
    acceptance: float | None = None  # so far
    path: Points | None = None  # from the current point, if there is one, to the proposal
    accepted: bool = True
    guides: Sequence[Points] = ()  # lines that show where the proposal could have fallen
    note: str = ""
    others: Points | None = None  # the other chains
    backdrop: Floats | None = None  # a density over the target's grid, shown in its place


def noted_steps(first: int, last: int, count: int = 400) -> list[int]:
    """Which steps to record as events: every early one, then fewer and fewer."""
    return sorted({round(step) for step in np.geomspace(first, max(first, last), count).tolist()})


@dataclass(frozen=True, eq=False)
class Trace:
    """The kept samples in the order drawn: sample i is draw i // chains of chain i % chains."""

    points: Points  # (samples, 2)
    chains: int = 1
    acceptance: float | None = None
    walked: Bools | None = None  # (samples,) reached from the chain's last sample with no jump
    via: Points | None = None  # (samples, waypoints, 2) on the way there, if it was not straight
    missed: Points | None = None  # some proposals that fell flat, in the order made
    colors: Colors | None = None  # (samples,) from a sampler that draws colours too
    states: Points | None = None  # (times, particles, 2) an ensemble before it reached `points`
    events: Sequence[Event] = ()
    tuning: Mapping[str, float] = field(default_factory=dict)  # options, as the run had them
    kl: float | None = None  # from the target to a model that was fitted to it


class Run(NamedTuple):
    """One sampler's work on one target."""

    sampler: str
    target: Target
    trace: Trace
    paper: RGB  # of the whole picture, even if the target is one channel of it
    picture: str  # its name
    channel: int | None = None
    notes: tuple[str, ...] = ()  # on how the picture was read
    origins: Ints | None = None  # each sample's own chain, once a style has reordered them

    @property
    def chain(self) -> Ints:
        """The chain that made each sample."""
        return (
            np.arange(len(self.trace.points)) % self.trace.chains
            if self.origins is None
            else self.origins
        )

    @property
    def colors(self) -> Colors:
        trace = self.trace
        return self.target.color_at(trace.points) if trace.colors is None else trace.colors
