"""Find where a density's mass is, at any place and scale. What cannot be settled is refused.

A lattice over every order of magnitude gives local maxima, and each is climbed to its peak. Cells
grow outward from the peaks, and are then split wherever the density changes much within one.
"""

import numpy as np

from ...common.arrays import Floats
from .cells import UNSETTLED, Cells
from .effort import effort_for
from .lattice import lattice, refuse_faults
from .overlooked import with_overlooked
from .peaks import Peak, find_peaks
from .poles import caps_of, pole_place
from .region import Cap, Region
from .unbounded import falls_quickly, unbounded

# How far out to look, and the share of the mass that may lie in the outer part of that.
REACHES = (1e12, 1e-7), (1e100, 1e-5)
OUTER = 0.9  # the power of the reach at which that part begins
HEAVY_PEAK = 0.5  # of the heaviest one's mass; with such a peak out there, no cells are needed
RIDGE = 0.5  # a disagreement of the nodes at which the mass out there may be a thin ridge's
LAST_DIGIT = 0.01  # nats between neighbouring floats, from which a density's shape is rounding
ROUNDED_MASS = 0.05  # the share that may lie in such places
MOST_POLES = 8  # along one of two axes; more are a line of poles that runs across the cells
LEAST_WIDTH = 1e-13  # of a cell, as a share of its place


def survey(region: Region) -> Cells:
    """Coarse cells that hold all of the mass. Their region has its poles capped."""
    with np.errstate(all="ignore"):
        for reach, allowed in REACHES:
            near = region.within(reach)
            peaks = _peaks(region, near)
            places = np.array([peak.place for peak in peaks]).T
            weights = np.exp([peak.log_mass - peaks[0].log_mass for peak in peaks])
            shares = _outer_shares(region, reach, places, [weights] * region.dimensions)
            if max(shares.values(), default=0) > HEAVY_PEAK:
                continue
            cells = _cells_around(near, peaks)
            centres = [(each[:-1] + each[1:]) / 2 for each in cells.edges]
            masses = [cells.marginal(axis) for axis in range(region.dimensions)]
            shares = _outer_shares(region, reach, centres, masses)
            if max(shares.values(), default=0) <= allowed:
                if _ends_with_the_floats(cells, centres):
                    raise region.refusal(UNSETTLED)
                return with_overlooked(cells)
            if cells.disagreement() > RIDGE and falls_quickly(region):
                raise region.refusal(UNSETTLED)
        most = max(shares.values())
        raise unbounded(region, [end for end, share in shares.items() if share >= most / 2])


def _ends_with_the_floats(cells: Cells, centres: list[Floats]) -> bool:
    """x % 1 is zero from 2⁵² on, but only because floats have no fractions there."""
    if max(np.abs(each).max() for each in centres) < REACHES[0][0]:
        return False
    beside = [np.nextafter(each, np.inf) for each in centres]
    changes = np.abs(cells.region.on_lattice(beside) - cells.region.on_lattice(centres))
    return bool(cells.masses[changes > LAST_DIGIT].sum() > ROUNDED_MASS)


def _peaks(region: Region, near: Region) -> list[Peak]:
    axes = lattice(near)
    logs = near.density.log(*np.ix_(*axes))
    for axis, side in _open_ends(region):
        if np.isposinf(logs.take(0 if side < 0 else -1, axis)).any():
            raise unbounded(region, [(axis, side)])
    refuse_faults(region, axes, logs, undefined_too=region.strict)
    peaks = find_peaks(near, axes, np.where(logs < np.inf, logs, -np.inf))
    if not peaks:
        raise region.refusal(_nowhere(region))
    return peaks


def _nowhere(region: Region) -> str:
    advice = "give a --range around its mass" if _open_ends(region) else "change --range"
    if region.density.plain:
        advice += ", or give its logarithm as log_density="
    if _open_ends(region):
        return f"is zero, negative or undefined wherever it was tried; {advice}"
    return f"is zero on all of its range; {advice}"


def _open_ends(region: Region) -> list[tuple[int, int]]:
    """The axis and the side, −1 or 1, of each end that is infinite."""
    return [
        (axis, side)
        for axis, ends in enumerate(region.bounds)
        for side, end in zip((-1, 1), ends, strict=True)
        if np.isinf(end)
    ]


def _outer_shares(
    region: Region, reach: float, places: Floats | list[Floats], masses: list[Floats]
) -> dict[tuple[int, int], float]:
    return {
        (axis, side): float(masses[axis][side * places[axis] > reach**OUTER].sum())
        for axis, side in _open_ends(region)
    }


def _cells_around(region: Region, peaks: list[Peak]) -> Cells:
    axes = range(region.dimensions)
    spots = [_spots(region, peaks, axis) for axis in axes]
    edges = [_edges(region, axis, spots[axis]) for axis in axes]
    caps: list[Cap] = []
    for axis in axes:
        poles = sorted(spots[axis].keys() & {pole_place(peak, axis) for peak in peaks})
        if region.dimensions == 2 and len(poles) > MOST_POLES:
            raise region.refusal(UNSETTLED)
        for place in poles:
            if found := caps_of(region, edges, axis, place):
                spots[axis][place] = min(cap.high - cap.low for cap in found)
                caps += found
    edges = [_edges(region, axis, spots[axis]) for axis in axes]
    return Cells.fitted(region._replace(caps=tuple(caps)), edges)


def _spots(region: Region, peaks: list[Peak], axis: int) -> dict[float, float]:
    """The peaks' distinct places along one axis, each with the width of the cells beside it."""
    spots: dict[float, float] = {}
    for peak in sorted(peaks, key=lambda peak: peak.width[axis]):
        place = pole_place(peak, axis)
        width = float(peak.width[axis])
        if place is None:
            place = float(peak.place[axis])
        elif place == 0:
            width = max(width, effort_for(region.density).deepest)
        width = max(width, LEAST_WIDTH * abs(place))
        if all(abs(place - other) > 2 * width for other in spots):
            spots[place] = width
    return spots


def _edges(region: Region, axis: int, spots: dict[float, float]) -> Floats:
    """Cells that grow away from each spot, as far as halfway to the next."""
    low, high = region.bounds[axis]
    log_growth = np.log(effort_for(region.density).growth)
    places = np.clip(sorted(spots), low, high)
    borders = np.concatenate([[low], (places[:-1] + places[1:]) / 2, [high]])
    parts = [places, borders]
    for index, (place, width) in enumerate(sorted(spots.items())):
        for side, border in zip((-1, 1), borders[index : index + 2], strict=True):
            # The last cell is never a sliver.
            room = np.log(abs(border - place) + width / 2) - log_growth / 2
            parts.append(place + side * np.exp(np.arange(np.log(width), room, log_growth)))
    return np.unique(np.concatenate(parts).clip(low, high))
