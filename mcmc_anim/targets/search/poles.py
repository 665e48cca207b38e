"""A pole is followed until the mass beside it is negligible, or until floats run out."""

import numpy as np

from ...common.arrays import Floats
from .cells import Cells
from .effort import effort_for
from .peaks import Peak
from .region import Cap, Region
from .unbounded import SUGGESTED_WIDTH, as_option

SHARP = 1e-13  # of its place: a peak that is narrower may be a pole
AT_ZERO = 1e-15  # likewise for the width of a peak at zero...
NEAR_ZERO = 1000 * AT_ZERO  # ...which is one whose place is within this
NEAREST = 1e-10  # of its place, to which a pole that is not at zero is followed
NEGLIGIBLE = 1e-6  # share of the mass
EXPONENTS = 1e-4, 0.99  # of the mass within d of a pole, d^a; below these it is infinite
KEEP_OFF = 100  # a suggested range stays off a pole by one part in so many


def pole_place(peak: Peak, axis: int) -> float | None:
    place = float(peak.place[axis])
    width = float(peak.width[axis])
    if width < AT_ZERO and abs(place) < NEAR_ZERO:
        return 0
    if width < SHARP * abs(place):
        return place
    return None


def caps_of(region: Region, edges: list[Floats], axis: int, place: float) -> list[Cap]:
    """For each side of a pole that has mass. `edges` serve for the other axis."""
    nearest = NEAREST * abs(place) or effort_for(region.density).deepest
    caps = []
    for side, bound in zip((-1, 1), region.bounds[axis], strict=True):
        doublings = np.log2(abs(bound - place)) - np.log2(nearest)
        if doublings < 3:
            continue
        distances = np.exp2(np.log2(nearest) + np.arange(int(doublings)))
        rungs = [*edges]
        rungs[axis] = (place + side * distances)[::side]
        if np.isneginf(region.on_lattice(rungs)).all():
            continue
        masses = Cells(region, rungs).marginal(axis)[::side]

        # Near a pole, each doubling of the distance has 2^a times the mass of the last.
        rung = min(int(masses.cumsum().searchsorted(NEGLIGIBLE)), len(masses) - 2)
        exponent = np.log2(masses[rung + 1] / masses[rung])
        if rung == 0 and exponent < EXPONENTS[0]:
            raise _infinite(region, axis, place + 0, side)
        exponent = float(np.clip(np.nan_to_num(exponent), *EXPONENTS))
        end = place + side * float(distances[rung])
        stand_in = place + side * float(distances[rung]) * exponent ** (1 / (1 - exponent))
        caps.append(Cap(axis, min(place, end), max(place, end), stand_in))
    return caps


def _infinite(region: Region, axis: int, place: float, side: int) -> Exception:
    low, high = region.bounds[axis]
    end = high if side > 0 else low
    room = min(abs(end - place), SUGGESTED_WIDTH)
    ranges = [(-np.inf, np.inf)] * region.dimensions
    near = place + side * room / KEEP_OFF
    far = place + side * room
    ranges[axis] = min(near, far), max(near, far)
    where = f"{region.density.names[axis]} = {place:.10g}"
    return region.refusal(
        f"cannot be normalised: its mass near {where} is infinite, or too narrow for floats; "
        f"try {as_option(ranges)}"
    )
