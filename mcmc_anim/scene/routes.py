"""The way that chains went from sample to sample."""

from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, Ints, Points
from ..options.settings import Settings
from ..sampling.trace import Run, Trace

FOLLOWED = 8  # chains that an eye can follow at once
BEND = np.linspace(0, 1, 7)[:, None]  # where a curved leg has its waypoints


def followable(run: Run, settings: Settings) -> Run:
    """Chains take turns, a few at a time, unless their number was asked for."""
    if run.trace.walked is None or settings.chains or run.trace.chains <= FOLLOWED:
        return run
    return in_lanes(run, FOLLOWED)


def in_lanes(run: Run, lanes: int) -> Run:
    """The same samples in another order: the chains joined end to end, and cut into `lanes`."""
    trace = run.trace
    assert trace.walked is not None
    everyone = np.arange(len(trace.points))
    # In this order, lanes that play together belong to chains of different colours.
    chains = sorted(range(trace.chains), key=lambda chain: chain % FOLLOWED)
    end_to_end = np.concatenate([everyone[chain :: trace.chains] for chain in chains])
    lengths = (len(everyone) - 1 - np.arange(lanes)) // lanes + 1
    order = end_to_end[(lengths.cumsum() - lengths)[everyone % lanes] + everyone // lanes]
    walked = trace.walked[order] & (everyone >= lanes)
    via, colors = (None if each is None else each[order] for each in (trace.via, trace.colors))
    played = replace(
        trace, points=trace.points[order], chains=lanes, walked=walked, via=via, colors=colors
    )
    return run._replace(trace=played, origins=order % trace.chains)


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

    # A curve through the samples, heading at each from its last toward its next.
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
    return hermite(start, end, leaving, arriving, BEND)


def hermite(
    start: Points, end: Points, leaving: Points, arriving: Points, t: Floats | float
) -> Points:
    """The cubic that goes from `start` to `end`, with these velocities, as t goes from 0 to 1."""
    swerve = t * (1 - t) * ((1 - t) * leaving - t * arriving)
    curve: Points = start + t**2 * (3 - 2 * t) * (end - start) + swerve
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


def _norm(vectors: Points) -> Floats:
    norm: Floats = np.hypot(vectors[..., :1], vectors[..., 1:])
    return norm
