"""The first look at a density: on a lattice that has points at every order of magnitude."""

import numpy as np

from ...common.arrays import Bools, Floats, erode, nearest
from .effort import effort_for
from .region import Region

# Powers of ten, with the share of the lattice that is nearer to zero. Most numbers are ordinary.
POWERS, SHARES = (-9, -2, 3, 12), (0, 0.12, 0.75, 1)
FAR_POINTS = 0.1  # as a share of the others, where the bounds lie beyond those powers


def lattice(region: Region) -> list[Floats]:
    count = effort_for(region.density).lattice // 2
    return [_axis(low, high, count) for low, high in region.bounds]


def _axis(low: float, high: float, count: int) -> Floats:
    sizes = 10 ** np.interp((np.arange(count) + 0.5) / count, SHARES, POWERS)
    farthest = max(-low, high, sizes[-1])
    sizes = np.append(sizes, np.geomspace(sizes[-1], farthest, int(FAR_POINTS * count) + 2))
    parts = [sizes, -sizes]
    if high - low < sizes[count - 1]:
        parts.append(low + (high - low) * (np.arange(count) + 0.5) / count)
    else:  # the mass may lie close to an end that is far from zero
        parts += [low + sizes[: count - 1 : 2], high - sizes[: count - 1 : 2]]
        parts = [
            part
            for part, end in zip(parts, (0, 0, low, high), strict=True)
            if abs(end) < sizes[count - 1]
        ]
    points = np.unique(np.concatenate(parts))
    return points[(points > low) & (points < high)]


def refuse_faults(region: Region, axes: list[Floats], logs: Floats, undefined_too: bool) -> None:
    """`logs` are the density's own. A single bad point, as in sin(x) / x, is no fault."""
    faults = np.isposinf(logs)
    if undefined_too:
        faults |= np.isnan(logs)
    found = np.argwhere(_in_a_patch(faults))
    if not len(found):
        return
    cell = found[len(found) // 2]
    point = [values[[index]] for values, index in zip(axes, cell, strict=True)]
    if np.isposinf(logs[tuple(cell)]):
        what = "infinite"
    elif region.density.is_negative(*point).all():
        what = "negative"
    else:
        what = "not a number"
    if region.density.discrete:
        point = [nearest(value) for value in point]
    pairs = zip(region.density.names, point, strict=True)
    where = ", ".join(f"{name} = {value[0]:.4g}" for name, value in pairs)
    raise region.refusal(f"is {what} at {where}; mend it, or change --range")


def _in_a_patch(marked: Bools) -> Bools:
    inner = (slice(1, -1),) * marked.ndim
    return erode(np.pad(marked, 1))[inner]
