"""Chains as moving heads, with tails that thin and fade."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, Points, batches
from ...common.colors import Colors
from ..shapes import Dots, Lines, Shape
from ..space.layout import Layout, View
from ..timing.playback import Playback

MOST_COMETS = 40
PIECES = 6  # that a tail has for each move
FRAMES_AT_ONCE = 20
HEAD_RADIUS = 3  # units, beyond half the width of the tail
RING = 1.45  # times the radius of the head
FADED = 0.08  # the freshness at which a piece of a tail is no longer drawn


class Tail(NamedTuple):
    """A tail is at most `moves` moves and `lengths` units long."""

    moves: int
    lengths: Floats | float  # in each frame
    width: float
    heads: Floats | float = 1  # in each frame, their share of the full size
    curved: bool = True
    comets: int = MOST_COMETS
    pieces: int = PIECES
    ringed: bool = True
    fades: bool = True  # if not, it only thins, and needs no more colours


def comets(
    played: Playback, layout: Layout, view: View, times: Floats, colors: Colors, tail: Tail
) -> Iterator[list[Shape]]:
    """Yield the first lanes at the `times` of a clock. There is one colour, or one a sample."""
    lengths = np.broadcast_to(tail.lengths, times.shape) * layout.unit + 1e-9
    colors = np.broadcast_to(colors, len(played.points))
    width = layout.unit * tail.width
    radii = np.broadcast_to(tail.heads, times.shape) * (width / 2 + HEAD_RADIUS * layout.unit)
    if layout.look.accent == "none":
        radii = np.zeros_like(radii)
    for frames in batches(len(times), FRAMES_AT_ONCE):
        if not radii[frames].any():
            yield from ([] for _ in times[frames])
            continue
        # All are shaped (frame, comet, piece), with the pieces running back from the head.
        fronts, backs, ages, goals = _pieces(played, times[frames], tail)
        fronts = view(fronts)
        backs = view(backs)
        longest = lengths[frames, None, None]
        sizes = np.hypot(*(backs - fronts).T).T
        before = sizes.cumsum(axis=2) - sizes
        backs = (
            fronts + (backs - fronts) * ((longest - before) / (sizes + 1e-9)).clip(0, 1)[..., None]
        )
        fresh = 1 - np.maximum(ages / tail.moves, before / longest)

        shown = (fresh > FADED) & (sizes > 0) & (longest > radii[frames, None, None])
        fresh = fresh[shown]
        color = colors[goals[shown.nonzero()[:2]]]
        thinning = width * (0.4 + 0.6 * fresh)
        fading = np.minimum(2 * fresh, 1) if tail.fades else np.ones_like(fresh)
        tails = Lines(fronts[shown], backs[shown], thinning, color, fading)
        stops = pairwise([0, *shown.sum(axis=(1, 2)).cumsum()])
        each_frame = zip(fronts[:, :, 0], goals, stops, radii[frames], strict=True)
        for heads, samples, (start, stop), radius in each_frame:
            head = Dots.of(heads, radius, colors[samples])
            shapes: list[Shape] = [tails.select(slice(start, stop)), head]
            if tail.ringed:  # a ring of background sets a head off from ink of its own colour
                shapes.insert(0, Dots.of(heads, RING * radius, layout.background))
            yield shapes if radius else []


def _pieces(played: Playback, times: Floats, tail: Tail) -> tuple[Points, Points, Floats, Ints]:
    """Return each piece's two ends and its age in moves, and the sample that each head is near."""
    lanes = np.arange(min(played.lanes, tail.comets))
    last_move = (len(played.points) - 1 - lanes) // played.lanes
    # Lanes move in turn, so that each head lands just as the clock makes its dot due.
    now = ((times[:, None] - 1 - lanes) / played.lanes + 1).clip(0, last_move + 1 - 1e-9)[..., None]
    piece = (np.floor(now * tail.pieces) - np.arange(tail.moves * tail.pieces + 1)).clip(min=0)
    move = piece // tail.pieces
    samples = (move * played.lanes + lanes[:, None]).astype(np.intp)
    newest = samples[..., :1] - np.arange(tail.moves + 1) * played.lanes
    legs = played.legs(newest.clip(min=0), tail.curved)
    waypoints = legs.reshape(-1, 2)
    first = np.arange(now.size).reshape(now.shape) * (tail.moves + 1) + move[..., :1] - move

    def at_time(time: Floats) -> Points:
        place = (first * legs.shape[-2] + (time - move) * (legs.shape[-2] - 1)).ravel()
        xy = [np.interp(place, np.arange(len(waypoints)), axis) for axis in waypoints.T]
        return np.stack(xy, axis=-1).reshape(*time.shape, 2)

    front = np.minimum((piece + 1) / tail.pieces, now)
    return at_time(front), at_time(piece / tail.pieces), now - front, samples[..., 0]
