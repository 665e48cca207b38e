"""Weighted Voronoi stippling (Secord, 2002): keep moving each point to its cell's centroid.

A fine, even cloud of points stands for the density, and a cell is the part of the cloud that a
sample owns. So no Voronoi diagram is needed. Positions are in the grid's cells, as x + iy.
"""

import math

import numpy as np

from ...common.arrays import Array, Floats, Ints, Points, at, batches, dilate
from ...common.progress import track
from ...options.stages import SamplingOptions
from ...targets.target import Target
from ..events import Event, logged_steps
from ..facts import Centroids
from ..hilbert import cells_in_order, curve
from ..trace import Relaxation, Request, Trace

CLOUD, ROUNDS = 24, 16  # points for each sample, and steps of Lloyd's algorithm
OVERSHOOT = 1.7  # going past the centroid settles the points sooner
DIRECTIONS = 6
MOST_SHOWN = 20_000  # points in an event
GOLDEN = (math.sqrt(5) - 1) / 2


def sample(
    target: Target, options: SamplingOptions, rng: np.random.Generator, request: Request
) -> Trace:
    count = options.samples
    grid = target.grid
    pmf = np.atleast_2d(grid.pmf)
    along = _Curve(pmf, CLOUD * count)
    # Even quantiles along one curve share the mass out rightly, and give each cloud point an owner.
    offset = rng.random()
    points = along.place((np.arange(count) + offset) / count)
    cloud = along.place((np.arange(CLOUD * count) + rng.random()) / (CLOUD * count))
    owner = (np.arange(len(cloud)) / CLOUD + 0.5 - offset).astype(np.intp).clip(0, count - 1)
    neighbours = _neighbours(cloud, along, pmf, count)

    # In this order, every first few of the samples are spread evenly too.
    order = np.argsort((np.arange(count) * GOLDEN + offset) % 1)
    states = [_as_points(points[order])]
    events = []
    for round in track("relaxing", range(ROUNDS), ROUNDS):
        _reassign(cloud, owner, points, neighbours[round % 2 :: 2])
        centroids = _centroids(cloud, owner, points)
        if request.events and round + 1 in logged_steps(1, ROUNDS, 7):
            fact = Centroids(*(grid.coordinates(_as_points(each)) for each in (points, centroids)))
            name = "each point moves to its cell's centroid"
            others = fact.points[order[:MOST_SHOWN]]
            events.append(Event("relaxing", round + 1, name=name, facts=[fact], others=others))
        points = points + (OVERSHOOT if round < ROUNDS - 1 else 1) * (centroids - points)
        if round == ROUNDS // 4:
            states.append(_as_points(points[order]))

    samples = _as_points(_back_on_ink(points, cloud, owner, target)[order])
    if request.events:
        events += [Event("sampling", ROUNDS, kept) for kept in logged_steps(1, count)]
    return Trace(samples, record=Relaxation(np.array(states)), events=events).mapped(
        grid.coordinates
    )


class _Curve:
    """The target's mass, laid out along a Hilbert curve that also winds through each cell."""

    def __init__(self, pmf: Floats, places: int) -> None:
        x, y = cells_in_order(pmf > 0).T
        self._corners = (x + 1j * y).astype(np.complex64)
        self._mass = pmf[y, x]
        self._ends = self._mass.cumsum()
        self._number = np.full(pmf.shape, -1)
        self._number[y, x] = np.arange(len(x))

        levels = min(11, 1 + math.ceil(math.log(max(places * self._mass.max(), 1), 4)))
        x, y = curve(levels)
        self._within = ((x + 0.5 + 1j * (y + 0.5)) / 2**levels).astype(np.complex64)
        self._share_within = np.empty((2**levels, 2**levels), np.float32)
        self._share_within[y, x] = (np.arange(len(x)) + 0.5) / len(x)

    def place(self, quantiles: Floats) -> Array:
        cell = self._ends.searchsorted(quantiles * self._ends[-1])
        left = (self._ends[cell] - quantiles * self._ends[-1]) / self._mass[cell]
        step = ((1 - left) * len(self._within)).astype(np.intp)
        placed: Array = self._corners[cell] + self._within.take(step, mode="clip")
        return placed

    def quantile(self, places: Array) -> Floats:
        """The inverse of `place`. Where there is no mass, it is negative."""
        points = _as_points(places)
        cell = at(self._number, points)
        within = at(self._share_within, (points - np.floor(points)) * len(self._share_within))
        along: Floats = np.where(cell < 0, -1, self._ends[cell] - (1 - within) * self._mass[cell])
        return along


def _neighbours(cloud: Array, along: _Curve, pmf: Floats, count: int) -> Ints:
    """For each direction and cloud point, the cloud point about half a spacing away, or itself."""
    plateaus = dilate(pmf.astype(np.float32))
    neighbours = np.empty((DIRECTIONS, len(cloud)), np.int32)
    for batch in batches(len(cloud), 50_000):
        here = cloud[batch]
        themselves = np.arange(batch.start, batch.stop)
        reach = 0.5 / np.sqrt(count * at(plateaus, _as_points(here)) + 1e-9)
        for direction, found in enumerate(neighbours):
            turn = np.complex64(np.exp(2j * np.pi * (direction + 0.25) / DIRECTIONS))
            quantile = along.quantile(here + turn * reach)
            found[batch] = np.where(quantile < 0, themselves, quantile * (len(cloud) - 1e-3))
    return neighbours


def _reassign(cloud: Array, owner: Ints, points: Array, neighbours: Ints) -> None:
    """Give each cloud point to the nearest of its owner and its neighbours' owners."""
    for batch in batches(len(cloud), 30_000):  # to stay in the processor's cache
        here = cloud[batch]
        best = owner[batch]
        nearest = np.abs(points.take(best) - here)
        for others in neighbours[:, batch]:
            rival = owner.take(others)
            distance = np.abs(points.take(rival) - here)
            np.copyto(best, rival, where=distance < nearest)
            np.minimum(nearest, distance, out=nearest)


def _centroids(cloud: Array, owner: Ints, points: Array) -> Array:
    """A sample that owns nothing stays where it is."""
    sums = np.zeros(len(points), np.complex64)
    owned = np.bincount(owner, minlength=len(points))
    np.add.at(sums, owner, cloud)
    return np.where(owned > 0, sums / owned.clip(min=1).astype(np.float32), points)


def _back_on_ink(points: Array, cloud: Array, owner: Ints, target: Target) -> Array:
    """A centroid can fall off thin or curved ink. It then moves to its nearest cloud point."""
    off = np.isneginf(target.log_density_in_cells(_as_points(points)))
    theirs = np.flatnonzero(off[owner])
    furthest_first = theirs[np.argsort(-np.abs(cloud[theirs] - points[owner[theirs]]))]
    moved = np.where(off, cloud[CLOUD // 2 :: CLOUD], points)  # in case it owns none
    moved[owner[furthest_first]] = cloud[furthest_first]
    return moved


def _as_points(places: Array) -> Points:
    return np.ascontiguousarray(places, np.complex64)[:, None].view(np.float32)
