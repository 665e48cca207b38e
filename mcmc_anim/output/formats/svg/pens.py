"""The colours of a still. Each is a layer, and on a plotter a change of pen."""

from itertools import combinations_with_replacement

import numpy as np

from ....common.colors import Colors, pack, unpack
from ....scene.timing.timeline import Timeline
from ...palette import choose_inks, nearest_among

TOLERANCE = 4
MOST_PENS = 200
COMMON = 0.01  # the share of the marks from which a colour always has its own pen
FLAT = 0.93  # the share of the marks that have common colours, in artwork of flat inks
BLEND_LEVELS = 24  # how far a blend of two inks may lie from the straight line between them
PALEST_BLEND = 0.6  # of the way from an ink to the paper; a paler colour is an ink of its own


def pens(timeline: Timeline) -> Colors:
    use = timeline.scene.colors
    inks = _inks(use.inks, pack(timeline.layout.paper))
    if timeline.scene.placements[0].run.input.axes:
        return np.append(inks, np.array(use.marks, np.uint32))
    return inks


def _inks(colors: Colors, paper: Colors) -> Colors:
    """Flat artwork gets a pen for each ink, and none for the blends along their edges."""
    inks = choose_inks(colors, TOLERANCE, MOST_PENS)
    shares = np.bincount(nearest_among(inks)(colors), minlength=len(inks)) / len(colors)
    common = shares >= COMMON
    if shares[common].sum() < FLAT:
        return inks
    kept = common.copy()
    for index in np.argsort(-shares, kind="stable"):
        if not kept[index] and not _is_blend(inks[index], inks[kept], paper):
            kept[index] = True
    return inks[kept]


def _is_blend(color: Colors, inks: Colors, paper: Colors) -> bool:
    """Whether it lies between two inks, or between an ink and the paper."""
    levels = unpack(inks).astype(float)
    paled = levels + PALEST_BLEND * (unpack(paper) - levels)
    pairs = [*combinations_with_replacement(levels, 2), *zip(levels, paled, strict=True)]
    first, second = np.swapaxes(pairs, 0, 1)
    step = second - first
    offset = unpack(np.array(color)) - first
    along = (offset * step).sum(axis=1) / np.square(step).sum(axis=1).clip(min=1)
    misses = np.linalg.norm(offset - along.clip(0, 1)[:, None] * step, axis=1)
    return bool(misses.min() <= BLEND_LEVELS)
