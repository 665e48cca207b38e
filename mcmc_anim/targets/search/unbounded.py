"""The refusal of a density whose mass is infinite, with a range that would do."""

import math

import numpy as np

from ...common.arrays import Floats
from .lattice import lattice
from .region import Region

REACH = 1e12
INWARD = 100  # the factor nearer to zero at which a tail is compared with its far end
SUGGESTED_WIDTH = 10  # of a range that the density gives no hint for
NEAR_ZERO = 1e-6  # an end within this is taken to be at zero
SLACK = 0.01  # nats by which a tail may be lighter than 1 / x, and still count as that heavy
ROUNDINGS = range(-12, 16)  # decimal places, the roundest first


def unbounded(region: Region, ends: list[tuple[int, int]]) -> Exception:
    """`ends` are the axis and the side of each end that is known to have too much mass."""
    ranges = []
    for each, (values, profile) in enumerate(_profiles(region)):
        known = [side for axis, side in ends if axis == each]
        ranges.append(_suggested(values, profile, region.bounds[each], known))
    axis, side = ends[0]
    way = f"{region.density.names[axis]} goes to {'+' if side > 0 else '−'}∞"
    return region.refusal(
        f"cannot be normalised: its mass grows without end as {way}; try {as_option(ranges)}"
    )


def falls_quickly(region: Region) -> bool:
    """Whether its greatest density falls faster than 1 / x in every direction."""
    return not any(
        _grows(values, profile) or _grows(-values[::-1], profile[::-1])
        for values, profile in _profiles(region)
    )


def _profiles(region: Region) -> list[tuple[Floats, Floats]]:
    """For each axis, some of its values and the greatest log density at each."""
    axes = lattice(region.within(REACH))
    logs = np.nan_to_num(
        region.density.log(*np.ix_(*axes)), nan=-np.inf, posinf=np.inf, neginf=-np.inf
    )
    return [
        (values, np.moveaxis(logs, axis, 0).reshape(len(values), -1).max(axis=1))
        for axis, values in enumerate(axes)
    ]


def as_option(ranges: list[tuple[float, float]]) -> str:
    words = [[f"{end:.10g}" if math.isfinite(end) else "" for end in ends] for ends in ranges]
    return "--range=" + ",".join(map(":".join, words))


def _suggested(
    values: Floats, profile: Floats, bounds: tuple[float, float], known_sides: list[int]
) -> tuple[float, float]:
    """Cut each side that grows at the valley before it, or else at a plain number."""
    low, high = bounds
    cut_low = low == -np.inf and (-1 in known_sides or _grows(-values[::-1], profile[::-1]))
    cut_high = high == np.inf and (1 in known_sides or _grows(values, profile))
    if cut_low and (valley := _last_valley(-values[::-1], profile[::-1])) is not None:
        low = 0 - valley
        cut_low = False
    if cut_high and (valley := _last_valley(values, profile)) is not None:
        high = valley
        cut_high = False
    if low >= high:  # one valley between two growing sides
        return low, low + SUGGESTED_WIDTH

    positive = values[profile > -np.inf]
    if cut_low and cut_high:
        return -SUGGESTED_WIDTH, SUGGESTED_WIDTH
    if cut_low:
        last = min(high, positive[-1])
        return (0 if last > NEAR_ZERO else math.floor(last) - SUGGESTED_WIDTH), high
    if cut_high:
        first = max(low, positive[0])
        return low, (0 if first < -NEAR_ZERO else math.floor(first) + SUGGESTED_WIDTH)
    return low, high


def _grows(values: Floats, profile: Floats) -> bool:
    """Whether its upper tail is as heavy as 1 / x."""
    inward = values.searchsorted(values[-1] / INWARD)
    if profile[-1] == -np.inf:
        return False
    return bool(profile[-1] + np.log(values[-1] / values[inward]) >= profile[inward] - SLACK)


def _last_valley(values: Floats, profile: Floats) -> float | None:
    falls = np.flatnonzero(profile[1:] < profile[:-1])
    rises = np.flatnonzero(profile[1:] > profile[:-1])
    if not len(falls) or not (rises > falls[-1]).any():
        return None
    low = values[falls[-1]]
    if low > REACH / INWARD:  # it rises and falls without end
        return None
    high = values[rises[rises > falls[-1]][0] + 1]
    # The roundest number between the two.
    middle = (low + high) / 2
    rounded = (round(float(middle), digits) + 0 for digits in ROUNDINGS)
    return next((each for each in rounded if low <= each <= high), float(middle))
