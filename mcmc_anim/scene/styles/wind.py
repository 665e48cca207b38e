"""One gust carries the samples in from the margins, and lays them down across the logo.

Every path is traced backward from its sample, so it ends there whatever the wind does.
Places are complex numbers here, in which the wind blows along the real axis.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from ...common.arrays import Array, Floats, Ints, Points
from ...common.colors import Colors, pack, unpack
from ...options.stages import DEFAULT_SIDE
from ...sampling.run import Run
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..scene import ColorUse, Frame, Leaving, Placement, Scene
from ..shapes import Dots, Group, Shape
from ..space.layout import Layout
from ..streaks import EASING, Gust, Streaks
from ..timing.playback import Playback

# Times, as shares of the scene.
FIRST_LANDING, LAST_LANDING = 0.2, 0.97
HALFWAY = (FIRST_LANDING + LAST_LANDING) / 2
FLIGHT = 0.36
AFTER_A_POSTER = 0.13  # the gust comes so much later
BLOWING_AWAY = 0.17  # that the front takes to cross a poster
FLIGHT_AWAY = 0.26
LONGEST_EXPOSURE = 0.05

FRONT_DEPTH = 0.5  # of the logo, from its first dots to where it is solid
FILLING = 0.55  # an exponent; below 1, the front starts with few dots
FINEST_GRAIN = 0.4  # of its usual radius, for a dot at the very front if the artwork follows
SLANT = 0.35  # of the front, and so of the logo's edge as it blows away
CRUMBLING = 0.22  # of a poster, from where it starts to break up to where it is gone
ARRIVING, LEAVING = 2300, 850  # particles on a square; the other samples only appear
THINNING = 1.6  # an exponent: fewer particles fly on a canvas that is long or small
USUAL_INK = 0.027  # of a streak: the eddies of its path that show, times its exposure
MOST_COLORS = 8
GROUPS_ARRIVING, GROUPS_LEAVING = 48, 18  # of particles that move alike
# Groups take these in turn: a few bold streaks among many fine ones give the gust depth.
WIDTHS = (1.9, 1.4, 3.1)  # units
LENGTHS = (0.22, 0.11, 0.42)  # in eddies, at their average speed
SHARES = (0.42, 0.44, 0.14)  # of the particles

# The air. Lengths are in eddies, and speeds are multiples of the steady wind's.
EDDY = 0.5  # of the side of a square as large as the canvas
TALL = 1.2  # the height, in widths, from which the wind blows upward
STEP = 1 / 22
MOST_STEPS = 400
CALM = 2.6  # the length of path after which the eddies let a particle go
SWIRL, RIPPLE = 2.1, 0.3  # the speeds in the large eddies and in the small ones
SWIRL_AWAY = 0.45  # the share of those that a poster's particles feel, so that they go downwind
LARGE, SMALL = 2.0, 4.3 - 2.1j  # radians of their patterns in a length of 1, and their directions
WIDE_LOGO = 1.8
LEAD = 0.27  # of a logo up to that width: how far the main eddy is ahead of the front, halfway
LIFT = 0.2  # of the large eddies, since the wind pushes the main one's eye to one side
DRIFT = 1.1  # how far they move in the whole scene, in widths of the logo
RIPPLE_DRIFT = 5  # likewise of the small ones, in radians
FANNING = 0.5  # the speed at which paths spread to both sides, for each length flown
MIXING = 0.3  # how far a particle's side is left to chance
FRINGE = 0.02, 0.16  # of the shorter side: the depths at which paths go out of sight
JITTER = 0.035  # radians, by which paths differ from their neighbours


class Air(NamedTuple):
    """The wind over one canvas. It blows along the longer side."""

    corners: Points
    heading: complex
    eddy: float  # pixels
    crossing: tuple[float, float]  # the first and the last place of the front
    crowd: float  # the share of the usual number of particles that suits the canvas

    @classmethod
    def over(cls, layout: Layout, samples: Points) -> Self:
        width, height = np.ptp(layout.canvas, axis=0)
        heading = -1j if height > TALL * width else 1
        side = math.sqrt(width * height)
        # On a long canvas each streak is in sight for longer, and a small one has room for few.
        crowd = layout.particles * (side / max(width, height, DEFAULT_SIDE)) ** THINNING
        air = cls(layout.canvas, heading, EDDY * side, (0, 0), crowd)
        along = air.places(samples).real
        return air._replace(crossing=(along.min(), along.max()))

    @property
    def front(self) -> Floats:
        """The (x, y) direction in which the front moves."""
        slanted = self.heading * (1 + 1j * SLANT)
        return np.array([slanted.real, slanted.imag])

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
        side = np.tanh(side + rng.normal(0, MIXING, len(place)))
        jitter = np.exp(1j * rng.normal(0, JITTER, len(place)))
        half = np.ptp(self.corners, axis=0) / 2 + rim
        strength = SWIRL_AWAY if way > 0 else 1
        path = [self.points(place)]
        steps = np.ones(len(place))
        for step in range(1, MOST_STEPS):
            flown = step * STEP
            time = times + way * FLIGHT * (flown / CALM) ** (1 / EASING)
            eddies = strength * self._eddies(place, time) / (1 + (flown / CALM) ** 4)
            velocity = way * (1 + eddies) + 1j * FANNING * side * flown
            place = place + STEP * jitter * np.exp(1j * np.angle(velocity))
            path.append(self.points(place))
            inside = (np.abs(path[-1] - self.corners.mean(axis=0)) < half).all(axis=1)
            steps[inside] = step + 1
            if step > steps.max() + 1 / STEP:
                break
        return np.stack(path, axis=1).astype(np.float32), steps * STEP * self.eddy

    def sights(self, paths: Points) -> Floats:
        """How far each path shows. They end at many depths, so that no edge of the canvas shows."""
        size = np.ptp(self.corners, axis=0)
        depths = (size / 2 - np.abs(paths - self.corners.mean(axis=0))).min(axis=2)
        limits = size.min() * np.random.default_rng(1).uniform(*FRINGE, len(paths))
        limits = np.minimum(limits, depths[:, 0] / 2)  # a sample may itself lie in the fringe
        within = np.logical_and.accumulate(depths > limits[:, None], axis=1)
        sights: Floats = (within.sum(axis=1) - 1).clip(min=0) * STEP * self.eddy
        return sights

    def _eddies(self, place: Array, time: Floats) -> Array:
        """A row of large eddies rolls along with the front, and small ones lie all over."""
        first, last = self.crossing
        # It passes right over a narrow logo, which would otherwise meet only one current.
        eye = (first + last) / 2 + LEAD * min(last - first, WIDE_LOGO)
        x = place.real - eye - DRIFT * max(last - first, WIDE_LOGO) * (time - HALFWAY)
        y = place.imag + LIFT
        large = _cells(LARGE * (x + 1j * y))
        small = _cells(SMALL * (x + 1j * y) + RIPPLE_DRIFT * time)
        both: Array = SWIRL * large + RIPPLE * small
        return both


def _cells(place: Array) -> Array:
    """The flow along the contours of cos x cos y, which neither gathers nor thins particles."""
    x, y = place.real, place.imag
    flow: Array = -np.cos(x) * np.sin(y) + 1j * np.sin(x) * np.cos(y)
    return flow


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run)
    view = layout.view(run.input)
    dots = make_dots(run, played, layout, view)
    air = Air.over(layout, dots.centres)

    # Later samples have finer dots. Those lead, as sand does, unless they must paint over the rest.
    delays = np.linspace(0, 1, len(dots.radii)) ** FILLING
    if not run.artwork.is_painted:
        delays = delays[::-1]
    if layout.ends_on_artwork and not layout.look.dot_size:  # which fills any gaps
        dots = dots._replace(radii=dots.radii * (FINEST_GRAIN + (1 - FINEST_GRAIN) * delays))
    turns = _ranks(dots.centres @ air.front) + FRONT_DEPTH * delays
    landings = FIRST_LANDING + (LAST_LANDING - FIRST_LANDING) * _ranks(turns)
    flying = _some(dots, ARRIVING * air.crowd)
    gust = _gust(air, dots.select(flying), landings[flying], -FLIGHT, GROUPS_ARRIVING, layout)

    order = np.argsort(landings)
    landed = dots.select(order)
    clock = np.linspace(0, 1, layout.frames + 1)[1:]
    times = (clock - AFTER_A_POSTER) / (1 - AFTER_A_POSTER) if layout.poster else clock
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
    placement = placement._replace(heading=air.front)
    return Scene(play, colors, [placement], _blowing_away(air, dots, clock, layout))


def _blowing_away(air: Air, dots: Dots, times: Floats, layout: Layout) -> Leaving:
    """A front crosses the poster, and where that crumbles, its samples take off."""
    along = dots.centres @ air.front
    extent = max(float(np.ptp(along)), 1)
    flying = _some(dots, LEAVING * air.crowd)
    crumbled = np.random.default_rng(0).uniform(0, CRUMBLING, len(flying))
    starts = BLOWING_AWAY * ((along[flying] - along.min()) / extent + crumbled)
    gust = _gust(air, dots.select(flying), starts, FLIGHT_AWAY, GROUPS_LEAVING, layout)

    # The poster's share at a point is 1 until the front comes, and 0 once it has passed.
    sweep = air.front / (extent * CRUMBLING)
    times = times[times < gust.spans[1].max(initial=BLOWING_AWAY)]
    shares = 1 + (-along.min() / extent - times / BLOWING_AWAY) / CRUMBLING
    return Leaving(shares, [_streaks(gust, time, air) for time in times.tolist()], sweep)


def _gust(air: Air, dots: Dots, rests: Floats, flight: float, groups: int, layout: Layout) -> Gust:
    """These dots in flight: before their `rests` if its time is negative, or else after them."""
    kinds = len(WIDTHS)
    rng = np.random.default_rng(0)
    kind = rng.choice(kinds, len(rests), p=SHARES)
    # Each group comes to rest at one time, and the kinds take turns.
    first = rests.min()
    interval = np.ptp(rests) / groups + 1e-9
    group = kinds * np.floor((rests - first) / (kinds * interval)).astype(np.intp) + kind
    rests = np.minimum(first + interval * group, rests.max())
    widths = np.take(WIDTHS, kind) * math.sqrt(max(layout.unit, 1))
    paths, lengths = air.trace(dots.centres, rests, int(np.sign(flight)), widths.max())
    longest = np.zeros(group.max() + 1)
    np.maximum.at(longest, group, lengths)
    # The first to land have less time, since the film starts with none in sight.
    durations = np.maximum(flight, -rests)
    exposures = np.take(LENGTHS, kind) * air.eddy * np.abs(durations) / longest[group]
    exposures = exposures.clip(max=LONGEST_EXPOSURE)
    # Where paths are long, as to an icon in the middle of a banner, fewer streaks are as much ink.
    sights = air.sights(paths)
    ink = (sights * exposures).mean() / air.eddy
    kept = rng.random(len(rests)) < USUAL_INK / max(ink, USUAL_INK)
    columns = paths, longest[group], sights, rests, durations, exposures, widths, _few(dots.colors)
    return Gust(STEP * air.eddy, *(each[kept] for each in columns))


def _few(colors: Colors) -> Colors:
    """No eye can tell close colours apart in flight, and each one adds to the file."""
    picture = Image.fromarray(unpack(colors)[None, :, :3].copy())
    few = picture.quantize(MOST_COLORS, Image.Quantize.MAXCOVERAGE, kmeans=1).convert("RGB")
    return pack(np.asarray(few)[0])


def _streaks(gust: Gust, time: float, air: Air) -> list[Shape]:
    return [Group([Streaks(gust, time)], clip=air.corners.astype(int))]


def _some(dots: Dots, most: float) -> Ints:
    """Evenly chosen from the dots that show."""
    shown = np.flatnonzero(dots.opacities == dots.opacities.max())
    count = min(math.ceil(most), len(shown))
    return shown[np.linspace(0, len(shown) - 1, count).astype(np.intp)]


def _ranks(values: Floats) -> Floats:
    """From 0 for the least to 1 for the greatest. Landing by rank keeps the pace even."""
    ranks = np.empty(len(values))
    ranks[np.argsort(values, kind="stable")] = np.linspace(0, 1, len(values))
    return ranks
