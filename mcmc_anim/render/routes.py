"""The way that chains went from sample to sample, and the comets that show it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Points
from ..colors import Colors
from ..trace import Trace
from . import schedule
from .canvas import Canvas, spacing
from .stage import Overlay, Stage, View

LANES, MOST_COMETS = 8, 32
FRAMES_AT_ONCE = 20
BEND = np.linspace(0, 1, 7)[:, None]  # where a curved leg has its waypoints


def in_relays(trace: Trace) -> Trace:
    """Join chains end to end into LANES long ones, since no eye can follow more at once."""
    if trace.walked is None or trace.chains % LANES:
        return trace
    everyone = np.arange(len(trace.points))
    whole = len(everyone) - len(everyone) % trace.chains
    order = everyone[:whole].reshape(-1, trace.chains // LANES, LANES).swapaxes(0, 1).ravel()
    order = np.append(order, everyone[whole:])
    walked = trace.walked[order] & (everyone < whole) & (order >= trace.chains)
    via, colors = (None if each is None else each[order] for each in (trace.via, trace.colors))
    return Trace(trace.points[order], LANES, walked=walked, via=via, colors=colors)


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


class Comet(NamedTuple):
    """The look of a chain: its tail is at most `moves` moves and `lengths` units long."""

    moves: int
    lengths: Floats | float  # in each frame
    width: float
    curved: bool = True


def comets(trace: Trace, stage: Stage, view: View, colors: Colors, look: Comet) -> Overlay:
    """Draw the first chains as heads, with tails that thin and fade."""
    times = schedule.clock(len(trace.points), stage.settings.frames)
    lengths = np.broadcast_to(look.lengths, times.shape) * stage.unit
    count, radius = min(trace.chains, MOST_COMETS), stage.unit * look.width / 2

    @lru_cache(maxsize=1)
    def work_out(group: int) -> tuple[Points, Points, Ints, Floats, Ints]:
        """Several frames at once, which takes little longer than one."""
        frames = slice(group * FRAMES_AT_ONCE, (group + 1) * FRAMES_AT_ONCE)
        heads, points, comet, age = _follow(
            trace, view, times[frames], count, look, spacing(radius)
        )
        distance = (np.arange(len(comet)) - comet.searchsorted(comet)) * spacing(radius)
        freshness = 1 - np.maximum(
            age / look.moves, distance / (lengths[frames][comet // count] + 1e-9)
        )
        tail = freshness > 0.08
        starts = comet[tail].searchsorted(np.arange(FRAMES_AT_ONCE + 1) * count)
        return heads, points[tail], colors[comet[tail] % count], freshness[tail], starts

    def overlay(canvas: Canvas, frame: int) -> None:
        group, index = divmod(frame, FRAMES_AT_ONCE)
        heads, points, tints, freshness, starts = work_out(group)
        tail, head = slice(*starts[index : index + 2]), heads[index]
        fresh = freshness[tail]
        canvas.stamp(
            points[tail], radius * (0.4 + 0.6 * fresh), tints[tail], np.minimum(2 * fresh, 1)
        )
        canvas.stamp(head, radius + 2.1 * stage.unit, colors[:count])

    return overlay


def _follow(
    trace: Trace, view: View, times: Floats, count: int, look: Comet, step: float
) -> tuple[Points, Points, Ints, Floats]:
    """Find the (times, count, 2) heads, and points running back from each.

    Each point comes with the number of its head, and with its age in moves.
    """
    # Chains move in turn, so that each head lands just as the clock makes its dot due.
    chains = np.tile(np.arange(count), len(times))[:, None]
    draws, progress = np.divmod((times.repeat(count)[:, None] - 1 - chains) / trace.chains + 1, 1)
    samples = chains + (draws.astype(np.intp) - np.arange(look.moves + 1)) * trace.chains
    finished = samples[:, :1] >= len(trace.points)
    progress = np.where(finished, 1, progress).ravel()
    samples = np.maximum(samples - finished * trace.chains, chains)

    paths = view(legs(trace, samples, look.curved))[:, :, ::-1]
    points, leg, share = along(paths.reshape(-1, *paths.shape[2:]), step)
    comet, age = np.divmod(leg, look.moves + 1)
    age = age + share - 1 + progress[comet]
    behind = age >= 0  # the newest leg is still under way
    points, comet, age = points[behind], comet[behind], age[behind]

    heads = paths[:, 0, -1].copy()
    tips = (np.diff(comet, prepend=-1) > 0) & (age < progress[comet])
    heads[comet[tips]] = points[tips]
    return heads.reshape(len(times), count, 2), points, comet, age


def _norm(vectors: Points) -> Floats:
    norm: Floats = np.hypot(vectors[..., :1], vectors[..., 1:])
    return norm
