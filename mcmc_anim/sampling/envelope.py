"""The proposal that rejection and importance sampling share: tiles that lie over the target."""

import numpy as np

from ..common.arrays import Points
from ..targets.target import Target
from .tiles import Tiles

LEAST_ACCEPTANCE = 0.1
BATCH = 1 << 14


def envelope_over(target: Target, flat: bool) -> Tiles:
    """Flat over the whole picture, as in the textbook, unless nearly all of it is empty."""
    if flat or 1 / (target.ceiling.max() * target.ceiling.size) >= LEAST_ACCEPTANCE:
        return Tiles.covering(np.full(target.ceiling.shape, target.ceiling.max()), 8)
    for side in (32, 8, 2, 1):
        envelope = Tiles.covering(target.ceiling, side)
        if 1 / (envelope.heights.sum() * side * min(side, target.height)) >= LEAST_ACCEPTANCE:
            break
    return envelope


def propose(target: Target, envelope: Tiles, rng: np.random.Generator) -> Points:
    """Up to BATCH draws from the envelope: its tiles can overhang the target's grid."""
    points = envelope.draw(BATCH, rng)
    inside: Points = points[(points < (target.width, target.height)).all(axis=1)]
    return inside
