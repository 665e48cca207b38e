"""A run's samples in the order that a film shows them, and the paths between them."""

from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, hermite
from ...common.colors import Colors
from ...errors import UsageError
from ...sampling.run import Run
from ...sampling.trace import Walk

FOLLOWED = 8  # chains that an eye can follow at once
BEND = np.linspace(0, 1, 7)[:, None]  # where a curved leg has its waypoints


class Playback(NamedTuple):
    """Sample i is in lane i % lanes. A lane plays stretches of the chains, one after another."""

    points: Points
    colors: Colors
    chain: Ints
    lanes: int
    walked: Bools  # from the lane's last sample, with no jump
    via: Points  # (samples, waypoints, 2)

    @classmethod
    def as_drawn(cls, run: Run) -> Self:
        """In the sampler's own order, with no paths."""
        trace = run.plotted
        count = len(run.plotted.points)
        via = trace.record.via if isinstance(trace.record, Walk) else np.empty((count, 0, 2))
        return cls(trace.points, run.colors, trace.chain, 1, np.zeros(count, bool), via)

    @classmethod
    def of(cls, run: Run, lanes: int | None = None) -> Self:
        """Join walking chains end to end, and cut them into `lanes`. Others keep their order."""
        drawn = cls.as_drawn(run)
        trace = run.plotted
        count = len(run.plotted.points)
        if trace.walked is None:
            return drawn

        lanes = lanes or min(trace.chains, FOLLOWED)
        index = np.arange(count)
        # In this order, lanes that play together belong to chains of different colours.
        chain = drawn.chain
        end_to_end = np.argsort(chain % FOLLOWED * trace.chains + chain, kind="stable")
        lengths = (count - 1 - np.arange(lanes)) // lanes + 1
        turn, lane = np.divmod(index, lanes)
        # All chains jump at the same steps. Each lane starts a little later, so that heads do not.
        places = (lengths.cumsum() - lengths)[lane] + (turn + lane) % lengths[lane]
        order = end_to_end[places]
        follows = (index >= lanes) & (places - np.roll(places, lanes) == 1)
        follows &= chain[order] == np.roll(chain[order], lanes)
        points = trace.points.take(order, axis=0)
        walked = trace.walked[order] & follows
        return cls(points, drawn.colors[order], chain[order], lanes, walked, drawn.via[order])

    def select(self, samples: Ints, lanes: int) -> Self:
        """Some samples, in new lanes. Each must follow the one before it in its old lane."""
        walked = self.walked[samples]
        walked[:lanes] = False
        each = self.points[samples], self.colors[samples], self.chain[samples]
        return type(self)(*each, lanes, walked, self.via[samples])

    def legs(self, samples: Ints, curved: bool) -> Points:
        """Return (..., waypoints, 2) paths to the samples. After a jump, a path has no length."""
        points = self.points
        walked = self.walked
        last = len(self.points) - 1

        def before(index: Ints) -> Ints:
            return np.where(walked[index], index - self.lanes, index)

        start = points[before(samples)][..., None, :]
        end = points[samples][..., None, :]
        if self.via.size or not curved:
            via = np.where(walked[samples][..., None, None], self.via[samples], end)
            return np.concatenate([start, via, end], axis=-2)

        # A curve through the samples, heading at each from its last toward its next.
        following = np.minimum(samples + self.lanes, last)
        following = np.where(walked[following] & (samples + self.lanes <= last), following, samples)
        length = _norm(end - start)
        leaving, arriving = (
            length * heading / (_norm(heading) + 1e-9)
            for heading in (
                end - points[before(before(samples))][..., None, :],
                points[following][..., None, :] - start,
            )
        )
        return hermite(start, end, leaving, arriving, t=BEND)


def require_walk(run: Run, style: str) -> None:
    """The options have checked this for all but a user's own sampler."""
    if run.plotted.walked is None:
        raise UsageError(f"--style {style} needs paths, and the sampler gave none")


def _norm(vectors: Points) -> Floats:
    norm: Floats = np.hypot(vectors[..., :1], vectors[..., 1:])
    return norm
