"""The record of a NUTS trajectory, for a film to draw. It plays no part in the sampling."""

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points
from .facts import Doublings
from .kernel import Move
from .leapfrog import Particle

WAYPOINTS = np.arange(1, 8)[:, None] / 8  # as shares of the way to the chosen point


class DoublingsRecord:
    """Its arrays are shaped (points, chains, ...), and run from the earliest time to the latest."""

    def __init__(self, start: Particle, leap: Floats) -> None:
        self._leap = tuple(leap)
        self._positions = start.position[None]
        self._momenta = start.momentum[None]
        self._depths = np.zeros((1, len(start.position), 1), int)
        self._turned = np.zeros(len(start.position), bool)

    def add(
        self, positions: Points, momenta: Points, direction: Ints, growing: Bools, turned: Bools
    ) -> None:
        """A new half. Only the chains that were still `growing` reached it."""

        def joined(old: Floats, new: Floats) -> Floats:
            after, before = np.concatenate([old, new]), np.concatenate([new[::-1], old])
            return np.where(direction > 0, after, before)

        depth = np.where(growing, len(positions).bit_length(), -1)
        self._depths = joined(self._depths, np.broadcast_to(depth[:, None], self._depths.shape))
        self._positions = joined(self._positions, positions)
        self._momenta = joined(self._momenta, momenta)
        self._turned |= growing & turned

    def move_to(self, chosen: Points, diverged: Bools | None) -> Move:
        depths = self._depths[..., 0]
        start = (depths == 0).argmax(axis=0)
        end = (self._positions == chosen).all(axis=2).argmax(axis=0)
        positions, momenta = self._positions.swapaxes(0, 1), self._momenta.swapaxes(0, 1)
        fact = Doublings(positions, momenta, depths.T, self._turned, self._leap, diverged)
        via = self._waypoints(start, end)
        return Move(
            "a point of the trajectory", chosen, end != start, [fact], via, diverged=diverged
        )

    def _waypoints(self, start: Ints, end: Ints) -> list[Points]:
        """Evenly spaced in time, on the straight lines between the leaps."""
        times, chains = start + WAYPOINTS * (end - start), np.arange(len(start))
        before = self._positions[times.astype(int), chains]
        after = self._positions[np.ceil(times).astype(int), chains]
        return list(before + (times % 1)[..., None] * (after - before))
