"""The small marks with which the explained view tells what became of a proposal."""

import numpy as np

from ....common.arrays import Points
from ....common.colors import WHITE, Colors, mix, pack
from ...shapes import Dots, Lines, Shape
from ...space.layout import Layout

PROPOSED, ACCEPTED, REJECTED = pack([(30, 125, 230), (15, 160, 100), (228, 55, 55)])
CURRENT = pack((245, 140, 0))
VERDICTS = {"proposed": PROPOSED, "accepted": ACCEPTED, "rejected": REJECTED}
CIRCLE = np.column_stack([np.cos(turn := np.linspace(0, 2 * np.pi, 65)), np.sin(turn)])
TICK = np.array([(-0.5, 0.05), (-0.15, 0.42), (0.52, -0.38)])
CROSS = np.array([(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1)])


def badge(centre: Points, verdict: str, radius: float, paper: Colors) -> list[Shape]:
    """A ring for a proposal, a ticked disc for an acceptance and a cross for a rejection."""
    if verdict == "proposed":
        ring = Lines.of(centre + 0.8 * radius * CIRCLE, 0.3 * radius, PROPOSED)
        return [Dots.of(centre[None], radius, paper), ring]
    if verdict == "accepted":
        return [
            Dots.of(centre[None], 1.15 * radius, paper),
            Dots.of(centre[None], radius, ACCEPTED),
            Lines.of(centre + radius * TICK, 0.26 * radius, pack(WHITE)),
        ]
    cross = centre + 0.7 * radius * CROSS
    return [Lines.of(cross, 0.75 * radius, paper), Lines.of(cross, 0.4 * radius, REJECTED)]


def other_chains(centres: Points, unit: float, layout: Layout) -> list[Shape]:
    """They are hollow, so that no sample looks like one. A crowd of them is a haze."""
    if len(centres) > 100:
        return [Dots.of(centres, min(1.1, 80 / len(centres) ** 0.5) * unit, PROPOSED)]
    ring = Dots.of(centres, 3 * unit, layout.text_color, 0.8)
    return [ring, Dots.of(centres, 1.9 * unit, pack(layout.paper))]


def current_point(centre: Points, size: float, layout: Layout) -> list[Shape]:
    """A bull's-eye, which no sample looks like."""
    rings = (
        (6.4, pack(layout.paper)),
        (5.4, layout.text_color),
        (4.1, pack(layout.paper)),
        (3, CURRENT),
    )
    return [Dots.of(centre[None], radius * size, color) for radius, color in rings]


def arrow(start: Points, end: Points, unit: float, color: Colors) -> Lines:
    length = float(np.hypot(*(end - start)))
    back = (start - end) / (length + 1e-9) * min(6 * unit, length / 2)
    across = 0.55 * back[::-1] * (-1, 1)
    return Lines.of(
        np.array([start, end, end + back + across, end, end + back - across]), 2 * unit, color
    )


def heat_colors(count: int) -> Colors:
    return mix(
        pack((170, 110, 230)), pack((170, 20, 90)), np.linspace(0, 256, count).astype(np.uint32)
    )
