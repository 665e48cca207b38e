"""One gust carries the samples in from beyond the edges, and lays them down across the logo.

Every path is traced backward from its sample, so it ends there whatever the wind does.
Places are complex numbers here, in which the wind blows along the real axis.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Array, Floats, Ints, Points
from ...sampling.run import Run
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..scene import ColorUse, Frame, Leaving, Placement, Scene
from ..shapes import Dots, Group, Shape
from ..space.layout import Layout
from ..streaks import EASING, Gust, Streaks
from ..timing.playback import Playback

# Times, as shares of the scene.
FIRST_LANDING, LAST_LANDING = 0.2, 0.97
FLIGHT = 0.42
BLOWING_AWAY = 0.2  # that the front takes to cross a poster
FLIGHT_AWAY = 0.26

FRONT_DEPTH = 0.16  # of the logo, from its first dots to where it is solid
SLANT = 0.35  # of the front, and so of the logo's edge as it blows away
CRUMBLING = 0.16  # the same depth, for a poster
ARRIVING, LEAVING = 1500, 700  # particles; the other samples show where these have landed
GROUPS_ARRIVING, GROUPS_LEAVING = 48, 18  # of particles that move alike
# Groups take these in turn: a few bold streaks among many fine ones give the gust depth.
WIDTHS = (1.3, 1.0, 2.3)  # units
EXPOSURES = (0.022, 0.016, 0.036)
SHARES = (0.4, 0.48, 0.12)  # of the particles

# The air. Lengths are in eddies.
EDDY = 0.5  # of the side of a square as large as the canvas
STEP = 1 / 22
MOST_STEPS = 400
DRIFT = 1.2  # of the eddies, in the whole scene
SWIRL = 2.1  # their speed, where the wind's is 1
RIPPLE = 0.45  # likewise, of the smaller ones
FANNING = 0.5  # likewise, of the spreading to both sides
CALM = 2.6  # the length of path after which the eddies let a particle go
JITTER = 0.07  # radians, by which paths differ from their neighbours


class Air(NamedTuple):
    """The wind over one canvas. It blows along the longer side."""

    corners: Points
    heading: complex
    eddy: float  # pixels

    @classmethod
    def over(cls, layout: Layout) -> Self:
        width, height = np.ptp(layout.canvas, axis=0)
        heading = -1j if height > 1.2 * width else 1
        return cls(layout.canvas, heading, EDDY * math.sqrt(width * height))

    def places(self, points: Points) -> Array:
        x, y = (points - self.corners.mean(axis=0)).T
        places: Array = (x + 1j * y) / (self.eddy * self.heading)
        return places

    def points(self, places: Array) -> Points:
        turned = places * self.eddy * self.heading
        points: Points = np.stack([turned.real, turned.imag], axis=-1) + self.corners.mean(axis=0)
        return points

    def trace(self, points: Points, times: Floats, way: int, rim: float) -> tuple[Points, Floats]:
        """Paths downwind (`way` is 1) or upwind (-1), and their lengths to beyond the canvas."""
        place = self.places(points)
        rng = np.random.default_rng(0)
        side = (place.imag - place.imag.mean()) / (place.imag.std() + STEP)
        side = np.tanh(side + rng.normal(0, 0.3, len(place)))
        jitter = np.exp(1j * rng.normal(0, JITTER, len(place)))
        half = np.ptp(self.corners, axis=0) / 2 + rim
        path = [self.points(place)]
        steps = np.ones(len(place))
        for step in range(1, MOST_STEPS):
            flown = step * STEP
            time = times + way * FLIGHT * (flown / CALM) ** (1 / EASING)
            eddies = _eddies(place, time) / (1 + (flown / CALM) ** 4)
            velocity = way * (1 + eddies) + 1j * FANNING * side * flown
            place = place + STEP * jitter * np.exp(1j * np.angle(velocity))
            path.append(self.points(place))
            inside = (np.abs(path[-1] - self.corners.mean(axis=0)) < half).all(axis=1)
            steps[inside] = step + 1
            if step > steps.max() + 1 / STEP:
                break
        return np.stack(path, axis=1).astype(np.float32), steps * STEP * self.eddy


def _eddies(place: Array, time: Floats) -> Array:
    """A row of large eddies that turn left and right as they drift, and small ones all over."""
    x, y = place.real - DRIFT * time, place.imag
    return SWIRL * _cells(2.2 * x + 0.4, 1.9 * y) + RIPPLE * _cells(
        4.1 * x + 2.3 * y + 5 * time, 4.7 * y - 1.9 * x
    )


def _cells(x: Floats, y: Floats) -> Array:
    """The flow along the contours of cos x cos y, which neither gathers nor thins particles."""
    flow: Array = -np.cos(x) * np.sin(y) + 1j * np.sin(x) * np.cos(y)
    return flow


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run)
    view = layout.view(run.input)
    air = Air.over(layout)
    dots = make_dots(run, played, layout, view)
    count = len(dots.radii)

    # In each place the samples keep their order, so that fine dots still land on coarse ones.
    turns = _ranks(_downwind(air, dots.centres)) + FRONT_DEPTH * np.linspace(0, 1, count)
    landings = FIRST_LANDING + (LAST_LANDING - FIRST_LANDING) * _ranks(turns)
    flying = _some(dots, ARRIVING * layout.particles, among=0.5)
    gust = _gust(air, dots.select(flying), landings[flying], -FLIGHT, GROUPS_ARRIVING, layout)

    order = np.argsort(landings)
    landed = dots.select(order)
    times = np.linspace(0, 1, layout.frames + 1)[1:]
    counts = landings[order].searchsorted(times, "right")
    edge = photo_edge(run, layout, view)

    def play() -> Iterator[Frame]:
        for time, (start, stop) in zip(times.tolist(), pairwise([0, *counts]), strict=True):
            new = dots.select(np.sort(order[start:stop]))
            yield Frame(
                [Group(layered(new, slice(None)), clip=edge)], pointers=_streaks(gust, time, air)
            )

    colors = ColorUse(landed.colors, shades=3, moving=True)
    placement = Placement.of(run, played.points[order], counts, layout)
    return Scene(play, colors, [placement], _blowing_away(air, dots, times, layout))


def _blowing_away(air: Air, dots: Dots, times: Floats, layout: Layout) -> Leaving:
    """A front crosses the poster, and where that crumbles, its samples take off."""
    along = _downwind(air, dots.centres)
    extent = max(np.ptp(along), 1)
    flying = _some(dots, LEAVING * layout.particles, among=1)
    crumbled = np.random.default_rng(0).uniform(0, CRUMBLING, len(flying))
    starts = BLOWING_AWAY * ((along[flying] - along.min()) / extent + crumbled)
    gust = _gust(air, dots.select(flying), starts, FLIGHT_AWAY, GROUPS_LEAVING, layout)

    # The poster's share at a point is 1 until the front comes, and 0 once it has passed.
    origin, right, down = (
        _downwind(air, np.array([(0, 0), (1, 0), (0, 1)])) - along.min()
    ) / extent
    sweep = np.array([right - origin, down - origin]) / CRUMBLING
    times = times[times < gust.spans[1].max(initial=BLOWING_AWAY)]
    shares = 1 + (origin - times / BLOWING_AWAY) / CRUMBLING
    return Leaving(shares, [_streaks(gust, time, air) for time in times.tolist()], sweep)


def _gust(air: Air, dots: Dots, rests: Floats, flight: float, groups: int, layout: Layout) -> Gust:
    """These dots in flight: before their `rests` if its time is negative, or else after them."""
    kinds = len(WIDTHS)
    kind = np.random.default_rng(0).choice(kinds, len(rests), p=SHARES)
    # Each group comes to rest at one time, and the kinds take turns.
    first, interval = rests.min(), np.ptp(rests) / groups + 1e-9
    group = kinds * np.floor((rests - first) / (kinds * interval)).astype(np.intp) + kind
    rests = np.minimum(first + interval * group, rests.max())
    widths = np.take(WIDTHS, kind) * max(layout.unit, 1) ** 0.7
    paths, lengths = air.trace(dots.centres, rests, int(np.sign(flight)), widths.max())
    longest = np.zeros(group.max() + 1)
    np.maximum.at(longest, group, lengths)
    # The first to land have less time, since the film starts with none in sight.
    durations = np.maximum(flight, -rests)
    exposures = np.take(EXPOSURES, kind)
    step = STEP * air.eddy
    return Gust(paths, step, longest[group], rests, durations, exposures, widths, dots.colors)


def _streaks(gust: Gust, time: float, air: Air) -> list[Shape]:
    return [Group([Streaks(gust, time)], clip=air.corners.astype(int))]


def _some(dots: Dots, most: float, among: float) -> Ints:
    """Evenly chosen from the first of the dots that show, if that share of them is enough."""
    shown = np.flatnonzero(dots.opacities == dots.opacities.max())
    count = min(math.ceil(most), len(shown))
    return shown[np.linspace(0, max(among * len(shown), count) - 1, count).astype(np.intp)]


def _downwind(air: Air, points: Points) -> Floats:
    places = air.places(points)
    along: Floats = places.real + SLANT * places.imag
    return along


def _ranks(values: Floats) -> Floats:
    """From 0 for the least to 1 for the greatest. Landing by rank keeps the pace even."""
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.linspace(0, 1, len(values))
    return ranks
