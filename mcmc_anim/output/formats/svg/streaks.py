"""A streak is a dash that slides along its particle's path, so that the path is stored once.

A dash pattern starts anew on each piece of a path, so particles that move alike share one.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, Ints
from ....scene.streaks import Gust
from ....scene.window import Window
from .drawing import Drawing
from .paths import curve_path

KEYS = 8  # times at which a dash's place is given
STRIDE = 8  # waypoints to one piece of a curve
NO_MORE = 9999  # a gap that is longer than any path


class Layer(NamedTuple):
    """Dashes that lie on each other make a streak taper. These are shares of the whole one's."""

    length: float
    width: float
    opacity: float


LAYERS = (Layer(1, 0.55, 0.5), Layer(0.45, 0.95, 1))
FINEST_LAYERS = (Layer(0.8, 0.8, 1),)  # a taper would hardly show, and each dash costs a player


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
        for layer in FINEST_LAYERS if width == gust.widths.min() else LAYERS:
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
    """One for each colour. A curve ends where its particle goes out of sight."""
    paths = []
    for (color,), alike in drawing.alike(gust.colors[members]):
        curves = []
        for member in members[alike]:
            sight = gust.sights[member]
            pieces = 1 + math.ceil(sight / (STRIDE * gust.step))
            # A curve ends midway between its last two points, so both are at its end.
            distances = np.append(np.linspace(0, sight, pieces + 1), sight)
            points = gust.places(distances, np.full(len(distances), member)) + window.offset
            curves.append(curve_path(points * drawing.scale))
        paths.append(f'<path class="c{color:.0f}" d="{"".join(curves)}"/>')
    return "".join(paths)
