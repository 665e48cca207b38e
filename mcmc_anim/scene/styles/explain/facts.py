"""The geometry and the words for each fact that a sampler records."""

import numpy as np

from ....common.arrays import Points
from ....sampling import facts
from ....sampling.facts import Fact
from ....target.target import Target
from .marks import CIRCLE

NAMES = {
    facts.Centroids: "each point moves to its cell's centroid",
    facts.NormalProposal: "Normal step",
    facts.Conditionals: "column, then row",
    facts.Slice: "point on the slice",
    facts.Trajectory: "leapfrog trajectory",
    facts.FarJump: "far jump",
    facts.Envelope: "blind throw",
    facts.ModelDraw: "draw from the model",
}


def guides(fact: Fact, target: Target) -> list[Points]:
    """Lines that show where the proposal could have fallen."""
    match fact:
        case facts.NormalProposal(mean, deviation):
            return [mean + 2 * deviation * CIRCLE]
        case facts.Conditionals(x, y):
            return [np.array([(x, 0), (x, target.height)]), np.array([(0, y), (target.width, y)])]
        case facts.Slice(_, start, end):
            across = np.outer([-1, 1], (end - start)[::-1] * (-1, 1)) / np.hypot(*(end - start))
            return [
                np.array([start, end]),
                *(each + across * target.side / 100 for each in (start, end)),
            ]
    return []


def words(fact: Fact) -> str:
    match fact:
        case facts.Loss(nats, components):
            return f"{components:,} component{'s' * (components > 1)}, loss {nats:.2f} nats"
        case facts.Blur(share):
            return f"target blurred by {share:.1%}" if share else "one sample from each particle"
    return NAMES.get(type(fact), "")
