"""Weigh a density in cells, and split the columns and rows that are too coarse for it."""

import functools
from collections.abc import Sequence
from typing import Self

import numpy as np

from ...common.arrays import Bools, Floats, dilate, erode, pool
from .effort import effort_for
from .region import Region

GAUSS = 0.5 + np.array([-1, 1]) / np.sqrt(12)  # the two-point rule, on a cell of width 1
MOST_NODES = 1 << 19  # along one axis
MOST_ROUNDS = 40  # of splitting
MOST_PARTS = 4  # of one cell in a round
TAIL_ROUGHNESS = 0.5  # of the mass that lies beyond a cell, or...
LEAST_ROUGHNESS = 0.01  # ...of what is allowed in the bulk
NARROWEST = 256  # floats in a cell that is still split
HEADROOM = 1.01  # between the nodes, the density may be a little higher
JUMP = 2  # times the density, from one cell to the next, that is not level
BLOCKS = 8  # along each side, in which two halves of the nodes are compared
UNSETTLED = "has detail that is too fine to weigh; narrow --range, or use variables that widen it"


class Cells:
    """Arrays are indexed [x, y]. Densities are normalised to the mass in these cells."""

    def __init__(self, region: Region, edges: Sequence[Floats], nodes: int = 1) -> None:
        self.region = region
        self.edges = edges
        self.widths = [np.diff(each) for each in edges]
        while nodes * len(edges[0]) > MOST_NODES:
            nodes //= 2
        self._nodes = nodes
        within = _node_places(nodes)
        axes = [(each[:-1, None] + np.diff(each)[:, None] * within).ravel() for each in edges]
        logs = region.on_lattice(axes)

        self.volumes: Floats = functools.reduce(np.multiply.outer, self.widths)
        highest = self._pooled(logs, np.maximum)
        shift = (highest + np.log(self.volumes)).max()
        if shift == -np.inf:
            raise region.refusal(UNSETTLED)
        self._values = np.exp(logs - shift)
        means = self._pooled(self._values, np.add) / nodes ** len(edges)
        self._total = (means * self.volumes).sum()
        self.densities: Floats = means / self._total
        self.masses: Floats = self.densities * self.volumes
        self.log_total = float(shift + np.log(self._total))
        self.log_peak = float(highest.max())

    @classmethod
    def fitted(cls, region: Region, edges: Sequence[Floats], nodes: int = 1) -> Self:
        """From these edges, with more wherever the density changes much within a cell."""
        effort = effort_for(region.density)
        for _ in range(MOST_ROUNDS):
            if max(map(len, edges)) > effort.most_cells:
                break
            cells = cls(region, edges, nodes)
            edges = [cells._split(axis, effort.roughness) for axis in range(len(edges))]
            if list(map(len, edges)) == list(map(len, cells.edges)):
                return cells
        raise region.refusal(UNSETTLED)

    def marginal(self, axis: int) -> Floats:
        others = tuple(each for each in range(self.masses.ndim) if each != axis)
        masses: Floats = self.masses.sum(axis=others)
        return masses

    def ceilings(self) -> Floats:
        """Each cell's mass, if it were all as dense as the densest node in it or beside it."""
        highest = self._pooled(dilate(self._values), np.maximum)
        masses: Floats = HEADROOM * highest / self._total * self.volumes
        return masses

    def at_an_edge(self) -> Bools:
        """Where the density drops to a level floor. A smooth slope goes on falling."""
        on_a_floor = self.densities <= JUMP * erode(self.densities)
        below_a_jump = dilate(self.densities) > JUMP**2 * self.densities
        return dilate(on_a_floor & below_a_jump)

    def disagreement(self) -> float:
        """Between the black and the white nodes of a chessboard. A ridge between nodes shows so."""
        signed = [self._alternating(widths) for widths in self.widths]
        differences = self._values * functools.reduce(np.multiply.outer, signed) / self._total
        blocks = pool(differences, 2 * max(1, max(differences.shape) // (2 * BLOCKS)))
        return float(np.abs(blocks).sum())

    def _alternating(self, widths: Floats) -> Floats:
        """Each node's share of the axis, with the sign changing from one to the next."""
        shares: Floats = widths.repeat(self._nodes) / self._nodes
        shares[::2] *= -1
        return shares

    def _pooled(self, values: Floats, combine: np.ufunc) -> Floats:
        if values.ndim == 1:  # where a cell has many nodes
            pooled: Floats = combine.reduce(values.reshape(-1, self._nodes), axis=1)
            return pooled
        return pool(values, self._nodes, combine)

    def _split(self, axis: int, most: float) -> Floats:
        edges = self.edges[axis]
        widths = self.widths[axis]
        marginal_steps = np.abs(np.diff(np.moveaxis(self.densities, axis, 0), axis=0))
        for other in (each for index, each in enumerate(self.widths) if index != axis):
            marginal_steps = marginal_steps @ other
        steps = np.pad(marginal_steps, 1)
        roughness = (steps[:-1] + steps[1:]) * widths

        # The tails get a closer look, so that a thin ridge is followed to its end.
        masses = self.marginal(axis)
        beyond = np.minimum(masses.cumsum(), masses[::-1].cumsum()[::-1])
        allowed = (TAIL_ROUGHNESS * beyond).clip(LEAST_ROUGHNESS * most, most)

        # Where the density is smooth, roughness falls as the square of the width.
        parts = np.ceil(np.sqrt(roughness / allowed)).clip(1, MOST_PARTS).astype(np.intp)
        parts[widths < NARROWEST * np.spacing(np.abs(edges[1:]))] = 1
        numbers = np.append(0, parts.cumsum())
        finer: Floats = np.interp(np.arange(numbers[-1] + 1), numbers, edges)
        return finer


def _node_places(count: int) -> Floats:
    if count == 1:
        return np.array([0.5])
    places: Floats = (np.arange(count // 2)[:, None] + GAUSS).ravel() / (count // 2)
    return places
