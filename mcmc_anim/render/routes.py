"""The way that chains went from sample to sample, and the comets that show it."""

import numpy as np

from ..arrays import Floats, Ints, Points
from ..colors import Colors
from ..trace import Trace
from .canvas import Canvas, spacing
from .stage import Stage, View

MOST_COMETS = 32
BEND = np.linspace(0, 1, 7)[:, None]  # where a curved leg has its waypoints


def legs(trace: Trace, samples: Ints, curved: bool) -> Points:
    """Return (..., waypoints, 2) paths to the samples. After a jump, the path has no length."""
    assert trace.walked is not None
    points, walked, last = trace.points, trace.walked, len(trace.points) - 1

    def before(index: Ints) -> Ints:
        return np.where(walked[index], index - trace.chains, index)

    start, end = points[before(samples)][..., None, :], points[samples][..., None, :]
    if trace.via is not None:
        via = np.where(walked[samples][..., None, None], trace.via[samples], end)
        return np.concatenate([start, via, end], axis=-2)
    if not curved:
        return np.concatenate([start, end], axis=-2)

    # A cubic Hermite curve through the samples, heading at each from its last toward its next.
    following = np.minimum(samples + trace.chains, last)
    following = np.where(walked[following] & (samples + trace.chains <= last), following, samples)
    length = _norm(end - start)
    leaving, arriving = (
        length * heading / (_norm(heading) + 1e-9)
        for heading in (
            end - points[before(before(samples))][..., None, :],
            points[following][..., None, :] - start,
        )
    )
    swerve = BEND * (1 - BEND) * ((1 - BEND) * leaving - BEND * arriving)
    curve: Points = start + BEND**2 * (3 - 2 * BEND) * (end - start) + swerve
    return curve


def along(paths: Points, step: float) -> tuple[Points, Ints, Floats]:
    """Put points `step` apart on (n, waypoints, 2) paths.

    Returns the points, each one's path, and the share of that path's length before it.
    """
    pieces = _norm(np.diff(paths, axis=1))[..., 0]
    # End to end on one ruler, with a gap after each path, a single interpolation does them all.
    ruler = np.column_stack([np.ones(len(paths)), pieces]).cumsum().reshape(len(paths), -1)
    lengths = ruler[:, -1] - ruler[:, 0]
    counts = np.ceil(lengths / step).astype(np.intp)
    owner = np.repeat(np.arange(len(paths)), counts)
    share = (np.arange(len(owner)) - (counts.cumsum() - counts)[owner] + 0.5) / counts[owner]
    stops = ruler[owner, 0] + share * lengths[owner]
    xy = np.interp(stops, ruler.ravel(), (paths[..., 0] + 1j * paths[..., 1]).ravel())
    return xy[:, None].view(float), owner, share


class Comets:
    """The first chains, as heads with tails that thin and fade."""

    def __init__(self, trace: Trace, stage: Stage, view: View, colors: Colors) -> None:
        self.trace, self.view, self.colors = trace, view, colors
        self.count = min(trace.chains, MOST_COMETS)
        self._paper, self._unit = stage.background, stage.unit

    def draw(
        self,
        canvas: Canvas,
        time: float,
        moves: int,
        length: float,
        width: float,
        curved: bool = False,
    ) -> None:
        """Draw them at a `time` of the schedule's clock, which counts samples.

        A tail is at most `moves` moves and `length` units long.
        """
        trace, unit, chains = self.trace, self._unit, np.arange(self.count)
        # Chains move in turn, so that each head lands just as its dot is due.
        draw, progress = np.divmod((time - 1 - chains) / trace.chains + 1, 1)
        samples = (
            chains[:, None] + (draw.astype(np.intp)[:, None] - np.arange(moves + 1)) * trace.chains
        )
        beyond = samples >= len(trace.points)
        progress[beyond[:, 0]] = 0
        samples = np.where(samples < 0, chains[:, None], samples - beyond * trace.chains)
        # Each chain's legs run backward from the newest, which is still under way.
        paths = self.view(legs(trace, samples, curved))[:, :, ::-1]
        points, leg, share = along(paths.reshape(-1, *paths.shape[2:]), spacing(unit * width / 2))
        chain, age = np.divmod(leg, moves + 1)
        age = age + share - 1 + progress[chain]  # in moves; below 0 is ahead of the head

        behind = (age >= 0).nonzero()[0]
        points, chain, age = points[behind], chain[behind], age[behind]
        first = chain.searchsorted(chains)
        distance = (np.arange(len(chain)) - first[chain]) * spacing(unit * width / 2)
        freshness = 1 - np.maximum(age / moves, distance / (unit * length))
        tail = (freshness > 0.05).nonzero()[0]

        heads = paths[:, 0, -1].copy()
        moving = np.flatnonzero(np.append(chain, -1)[first] == chains)
        moving = moving[age[first[moving]] < progress[moving]]
        heads[moving] = points[first[moving]]

        fresh = freshness[tail]
        canvas.stamp(
            points[tail],
            unit * width / 2 * (0.35 + 0.65 * fresh),
            self.colors[chain[tail]],
            np.minimum(1, 2 * fresh),
        )
        if self._paper:  # a ring of paper sets the head off from the dots
            canvas.stamp(heads, unit * (width / 2 + 3), self._paper)
        canvas.stamp(heads, unit * (width / 2 + 1.9), self.colors[: self.count])


def _norm(vectors: Points) -> Floats:
    norm: Floats = np.hypot(vectors[..., :1], vectors[..., 1:])
    return norm
