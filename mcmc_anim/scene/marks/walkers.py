"""A few stretches of the chains, played slowly enough to follow while all other samples land."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.colors import Colors
from ..shapes import Shape
from ..space.layout import Layout, View
from ..timing.playback import Playback
from ..timing.schedule import ease
from .comets import Tail, comets
from .dot_colors import stands_out

WALKERS = 4
FRAMES_A_MOVE = 4, 10  # at least and at most
SPEED = 16  # units in a frame, which the eye follows with ease
LEAVING = 0.84, 0.95  # the shares of the film between which they shrink away
LEAVING_EARLY = 0.2, 0.3  # where each frame that they move in would repeat all the ink
CANDIDATES = 60  # stretches with the fewest jumps, among which the walkers are chosen
TAIL = Tail(moves=4, lengths=130, width=3.4, curved=False, fades=False)
HEAD = 1.25  # times a comet's usual head


def presence(layout: Layout) -> Floats:
    """In each frame, the share of their full size that the marks of the sampler's work have."""
    if layout.look.accent == "none":
        return np.zeros(layout.frames)
    start, end = LEAVING_EARLY if layout.erasing_is_costly else LEAVING
    time = np.arange(1, layout.frames + 1) / layout.frames
    return ease((end - time) / (end - start))


class Walkers(NamedTuple):
    samples: Ints  # (moves, walkers) in a playback
    times: Floats  # their own clock: how many of those samples are due by each frame

    @classmethod
    def of(cls, played: Playback, layout: Layout, view: View) -> Self:
        """Take stretches that seldom jump, since the eye loses a walker there, and lie apart."""
        length = len(played.points) // played.lanes
        frames = max(1, int(np.count_nonzero(presence(layout))))
        a_move = np.clip(_stride(played) * view.scale / (SPEED * layout.unit), *FRAMES_A_MOVE)
        moves = min(math.ceil(frames / a_move) + 1, length)
        if not moves:  # there are fewer samples than lanes
            return cls(np.zeros((1, 1), np.intp), np.ones(layout.frames))
        # Cut each lane into stretches, one to a column.
        samples = np.arange(length // moves * moves * played.lanes)
        stretches = np.hstack(list(samples.reshape(-1, moves, played.lanes)))
        jumps = (~played.walked[stretches[1:]]).sum(axis=0)
        stretches = stretches[:, np.argsort(jumps, kind="stable")[:CANDIDATES]]

        paths = played.points[stretches]
        chosen = [0]
        apart = np.full(paths.shape[1], np.inf)
        # A sampler that runs one chain is shown as one.
        while len(chosen) < min(WALKERS, played.lanes, len(apart)):
            offsets = paths - paths[:, chosen[-1], None]
            apart = np.minimum(apart, np.linalg.norm(offsets, axis=-1).mean(axis=0))
            apart[chosen] = -1
            chosen.append(int(apart.argmax()))
        samples = stretches[:, chosen]
        return cls(
            samples, np.interp(range(layout.frames), (0, frames), (len(chosen), samples.size))
        )

    def landing(self, times: Floats, in_step: bool) -> tuple[Ints, Floats]:
        """Reorder a clock's samples, so that the walkers' own appear as they land on them.

        Return the order and its clock. Panels that are in step keep the clock that they share.
        """
        frames = np.arange(len(times))
        counts: Ints = times.astype(np.intp)
        due = np.repeat(frames, np.diff(counts, prepend=0))
        landed = self.times.searchsorted(np.arange(1, self.samples.size + 1))
        due[self.samples.ravel()] = np.minimum(landed, frames[-1])
        order = np.argsort(due, kind="stable")
        if in_step:
            return order, times
        return order, np.bincount(due, minlength=len(times)).cumsum().clip(min=1).astype(float)

    def comets(
        self, played: Playback, layout: Layout, view: View, colors: Colors
    ) -> Iterator[list[Shape]]:
        samples = self.samples.ravel()
        walks = played.select(samples, lanes=self.samples.shape[1])
        sizes = presence(layout)
        legs = played.via.shape[1] + 1  # a path needs pieces for each of its legs
        tail = TAIL._replace(
            lengths=TAIL.lengths * sizes, heads=HEAD * sizes, pieces=min(2 * legs, 8)
        )
        tail = tail._replace(ringed=not stands_out(layout))
        return comets(walks, layout, view, self.times, colors[samples], tail)


def _stride(played: Playback) -> float:
    """The mean length of a move, in cells."""
    some = np.arange(0, len(played.points), 1 + len(played.points) // 300)
    legs = np.diff(played.legs(some, curved=False), axis=1)
    return float(np.linalg.norm(legs, axis=-1).sum(axis=1).mean())
