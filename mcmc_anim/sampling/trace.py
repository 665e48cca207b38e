"""What a sampler is asked to record, and what it hands back, in the target's own coordinates."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Ints, Points
from ..common.colors import Colors
from .events import Event
from .tuning import Tuning


class Request(NamedTuple):
    """What to record beside the points. It never changes them."""

    events: bool
    colors: Callable[[Points], Colors]  # the ink's, for a model that learns them


class Walk(NamedTuple):
    """What a tuned chain sampler knows beyond `Trace.walked`."""

    via: Points  # (samples, waypoints, dimensions) on the way to each; none if it went straight
    tuning: Tuning
    burn_in: Points  # (steps, chains, dimensions) of the first few chains, at even intervals


class Misses(NamedTuple):
    points: Points  # some rejected proposals, in the order made


class Ensemble(NamedTuple):
    states: Points  # (times, particles, dimensions) on the way to the samples


class Relaxation(NamedTuple):
    """Points that were evened out together, and so are neither independent nor a chain."""

    states: Points  # (times, samples, dimensions) before they had settled


class Imported(NamedTuple):
    """Chains from elsewhere. Past the end of the shortest, sample i is not of chain i % chains."""

    chain: Ints
    draw: Ints
    colors: Colors | None


class Model(NamedTuple):
    """A model that was fitted to the target, and drawn from."""

    kl: float  # from the target to the model
    colors: Colors  # (samples,)


@dataclass(frozen=True, eq=False)
class Trace:
    """The kept samples in the order drawn: sample i is draw i // chains of chain i % chains."""

    points: Points  # (samples, dimensions)
    chains: int = 1
    acceptance: float | None = None
    walked: Bools | None = None  # (samples,) reached from the chain's last sample with no jump
    _: KW_ONLY
    # What is particular to the kind of sampler.
    record: Walk | Misses | Ensemble | Relaxation | Model | Imported | None = None
    events: Sequence[Event] = ()
    divergent: Bools | None = None  # (samples,) whether a path diverged on the way to each

    @property
    def chain(self) -> Ints:
        """The chain that made each sample."""
        if isinstance(self.record, Imported):
            return self.record.chain[: len(self.points)]
        return np.arange(len(self.points)) % self.chains

    @property
    def draw(self) -> Ints:
        """Each sample's number within its chain."""
        if isinstance(self.record, Imported):
            return self.record.draw[: len(self.points)]
        return np.arange(len(self.points)) // self.chains

    @property
    def even(self) -> bool:
        """Whether its points were evened out, and so have none of the clumps and gaps of chance."""
        return isinstance(self.record, Relaxation)

    def mapped(self, convert: Callable[[Points], Points]) -> Trace:
        """The same run in other coordinates. Its events stay as they are."""
        record = self.record
        match record:
            case Walk():
                record = record._replace(via=convert(record.via), burn_in=convert(record.burn_in))
            case Misses():
                record = Misses(convert(record.points))
            case Ensemble() | Relaxation():
                record = record._replace(states=convert(record.states))
        return replace(self, points=convert(self.points), record=record)
