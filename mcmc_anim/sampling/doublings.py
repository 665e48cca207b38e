"""The record of a NUTS trajectory, for a film to draw. It plays no part in the sampling."""

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points
from .facts import Doublings
from .kernel import Move
from .leapfrog import Particle

WAYPOINTS = np.arange(1, 8)[:, None] / 8  # as shares of the way to the chosen point


class DoublingsRecord:
    """Its arrays are shaped (points, chains, ...). Only `move_to` orders them by time."""

    def __init__(self, start: Particle, leap: Floats) -> None:
        self._leap = tuple(leap.tolist())
        self._chains = np.arange(len(start.position))
        self._positions = [start.position[None]]
        self._momenta = [start.momentum[None]]
        self._forward: list[Bools] = []
        self._growing: list[Bools] = []
        self._turned = np.zeros(len(start.position), bool)

    def add(
        self, positions: Points, momenta: Points, forward: Bools, growing: Bools, turned: Bools
    ) -> None:
        """A new half. Only the chains that were still `growing` reached it."""
        self._positions.append(positions)
        self._momenta.append(momenta)
        self._forward.append(forward[:, 0])
        self._growing.append(growing)
        self._turned |= growing & turned

    def move_to(self, chosen: Points, diverged: Bools | None) -> Move:
        depths = _depths(len(self._forward))
        always = np.ones(len(self._chains), bool)
        forward = np.array([always, *self._forward])[depths]
        reached = np.array([always, *self._growing])[depths]
        # Each point lies further from the start than those that were found before it on its side.
        found = np.arange(len(depths))[:, None]
        order = np.where(forward, found, -found).argsort(axis=0)
        in_time = order.T, self._chains[:, None]  # this gives (chains, points, ...)
        positions = np.concatenate(self._positions)[in_time]
        momenta = np.concatenate(self._momenta)[in_time]
        depths = np.where(reached, depths[:, None], -1)[in_time]

        start = order.argmin(axis=0)
        end = (positions == chosen[:, None]).all(axis=2).argmax(axis=1)
        fact = Doublings(positions, momenta, depths, self._turned, self._leap, diverged)
        via = self._waypoints(positions, start, end)
        return Move(
            "a point of the trajectory", chosen, end != start, [fact], via, diverged=diverged
        )

    def _waypoints(self, positions: Points, start: Ints, end: Ints) -> list[Points]:
        """Evenly spaced in time, on the straight lines between the leaps."""
        times = start + WAYPOINTS * (end - start)
        before = positions[self._chains, times.astype(int)]
        after = positions[self._chains, np.ceil(times).astype(int)]
        return list(before + (times % 1)[..., None] * (after - before))


def _depths(doublings: int) -> Ints:
    """The doubling that adds each point, in the order found: 0, 1, 2, 2, 3, 3, 3, 3 and so on."""
    return np.array([number.bit_length() for number in range(2**doublings)])
