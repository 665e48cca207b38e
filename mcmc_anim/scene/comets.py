"""Chains as moving heads, with tails that thin and fade."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, Points, batches
from ..common.colors import Colors
from ..raster.canvas import Canvas, spacing
from ..raster.stencils import Dots
from ..sampling.trace import Trace
from .routes import along, legs
from .stage import Painter, Stage, View

MOST_COMETS = 40
COMETS_AT_ONCE = 280  # over several frames


class Comet(NamedTuple):
    """A tail is at most `moves` moves and `lengths` units long."""

    moves: int
    lengths: Floats | float  # in each frame
    width: float
    curved: bool = True


class _Flight(NamedTuple):
    """Where the comets are in several frames. Comets are numbered frame after frame."""

    heads: Points  # (comets, 2)
    goals: Ints  # (comets,) the sample that each is making for
    points: Points  # of all the tails, each running back from its head
    comet: Ints  # each point's
    age: Floats  # each point's, in moves


def comets(
    trace: Trace, stage: Stage, view: View, times: Floats, colors: Colors, look: Comet
) -> Painter:
    """Draw the first chains at the `times` of a clock. `colors` has one, or one for each sample."""
    lengths = np.broadcast_to(look.lengths, times.shape) * stage.unit + 1e-9
    colors = np.broadcast_to(colors, len(trace.points))
    count, radius = min(trace.chains, MOST_COMETS), stage.unit * look.width / 2

    def work_out(frames: slice) -> tuple[Dots, Ints]:
        """The dots of several frames, found at once for speed, and the stop after each frame."""
        first, step = frames.start, spacing(radius)
        flight = _follow(trace, view, times[frames], count, look, step, lengths[frames].max())
        comet, heads = flight.comet, np.ones(len(flight.heads))
        distance = (np.arange(len(comet)) - comet.searchsorted(comet)) * step
        spent = np.maximum(flight.age / look.moves, distance / lengths[first + comet // count])
        tail = spent < 0.92
        fresh, owners = 1 - spent[tail], np.append(comet[tail], np.arange(len(heads)))
        dots = Dots(
            np.vstack([flight.points.compress(tail, axis=0), flight.heads]),
            np.append(radius * (0.4 + 0.6 * fresh), (radius + 2.1 * stage.unit) * heads),
            colors[flight.goals[owners]],
            opacities=np.append(np.minimum(2 * fresh, 1), heads),
        )
        frame = owners // count
        return dots.take(frame.argsort(kind="stable")), np.bincount(frame).cumsum()

    def overlay(canvas: Canvas) -> Iterator[None]:
        for frames in batches(len(times), COMETS_AT_ONCE // count):
            yield from canvas.draw_in_turns(*work_out(frames))

    return overlay


def _follow(
    trace: Trace, view: View, times: Floats, count: int, look: Comet, step: float, longest: float
) -> _Flight:
    # Chains move in turn, so that each head lands just as the clock makes its dot due.
    chains = np.tile(np.arange(count), len(times))[:, None]
    draws, progress = np.divmod((times.repeat(count)[:, None] - 1 - chains) / trace.chains + 1, 1)
    samples = chains + (draws.astype(np.intp) - np.arange(look.moves + 1)) * trace.chains
    finished = samples[:, :1] >= len(trace.points)
    progress = np.where(finished, 1, progress).ravel()
    samples = np.maximum(samples - finished * trace.chains, chains)

    paths = view(legs(trace, samples, look.curved))[:, :, ::-1]
    # A leg that begins beyond the longest tail is not worth filling in.
    lengths = np.hypot(*np.diff(paths, axis=2).T).sum(axis=0).T
    lengths[:, 0] *= progress
    too_far = lengths.cumsum(axis=1) - lengths > longest
    seen = np.where(too_far[..., None, None], 0, paths)
    points, leg, share = along(seen.reshape(-1, *paths.shape[2:]), step)
    comet, age = np.divmod(leg, look.moves + 1)
    age = age + share - 1 + progress[comet]
    behind = age >= 0  # the newest leg is still under way
    points, comet, age = points.compress(behind, axis=0), comet[behind], age[behind]

    heads = paths[:, 0, -1].copy()
    tips = (np.diff(comet, prepend=-1) > 0) & (age < progress[comet])
    heads[comet[tips]] = points[tips]
    return _Flight(heads, samples[:, 0], points, comet, age)
