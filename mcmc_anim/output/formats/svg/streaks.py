"""A streak is a dash that slides along its particle's path, so that the path is stored once.

A dash pattern starts anew on each piece of a path, so particles that move alike share one.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, Ints
from ....scene.streaks import Gust
from ....scene.window import Window
from .drawing import Drawing
from .paths import curve_path

KEYS = 8  # times at which a dash's place is given
STRIDE = 7  # waypoints to one piece of a curve
NO_MORE = 9999  # a gap that is longer than any path


class Layer(NamedTuple):
    """Dashes that lie on each other make a streak taper. These are shares of the whole one's."""

    length: float
    width: float
    opacity: float


LAYERS = (Layer(1, 0.55, 0.5), Layer(0.45, 0.95, 1))


class Dashes(NamedTuple):
    attributes: str  # of a <use>
    patterns: list[str]  # at evenly spaced times


def dashes(
    gust: Gust, first: float, last: float, window: Window, drawing: Drawing
) -> Iterator[tuple[Floats, list[Dashes]]]:
    """For each group that moves alike between two times: when it starts and ends, and how."""
    spans = np.clip(gust.spans, first, last)
    for (start, end, width, _), members in drawing.alike(*spans, gust.widths, gust.lengths):
        if end <= start:
            continue
        name = drawing.define("g", _paths(gust, members, window, drawing))
        times = np.linspace(start, end, KEYS)
        one = members[:1]
        heads = gust.distances(times, one) * drawing.scale
        ends = gust.distances(times - gust.exposures[one], one) * drawing.scale
        layers = []
        for layer in LAYERS:
            near, far = np.sort([heads, heads + layer.length * (ends - heads)], axis=0)
            # The offset skips the pattern's first dash, which would be a dot at the place of rest.
            attributes = (
                f'xlink:href="#{name}" stroke-dashoffset="1" stroke-opacity="{layer.opacity}" '
                f'stroke-width="{layer.width * width * drawing.scale:.2g}"'
            )
            pairs = zip(near + 1, far - near, strict=True)
            layers.append(Dashes(attributes, [f"0 {a:.0f} {b:.0f} {NO_MORE}" for a, b in pairs]))
        yield np.array([start, end]), layers


def _paths(gust: Gust, members: Ints, window: Window, drawing: Drawing) -> str:
    """One for each colour. A curve ends where it has left the window for good."""
    paths = []
    for (color,), alike in drawing.alike(gust.colors[members]):
        curves = []
        for path in gust.paths[members[alike]]:
            points = path[::STRIDE] + window.offset
            seen = ((window.clip[0] <= points) & (points <= window.clip[1])).all(axis=1)
            count = np.flatnonzero(seen).max(initial=0) + 3
            curves.append(curve_path(points[:count] * drawing.scale))
        paths.append(f'<path class="c{color:.0f}" d="{"".join(curves)}"/>')
    return "".join(paths)
