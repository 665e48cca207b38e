"""Chains in equilibrium that never stop: beads glide over a still bed around the samples.

A bead is a short stretch of a real chain. It swells on its way to one sample, is largest there,
and shrinks on its way to the next. Beads start at different times, so the loop has no seam.
Most swell together with their neighbours, as one band of light that crosses the logo.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, at, blur
from ...common.colors import CLEAR, LUMA, WHITE, Colors, is_dark, mix, pack, unpack
from ...sampling.run import Run
from ..cycle import Cycle
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..marks.exact import opaque_colors
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Bitmap, Dots, Group, Particles, Shape
from ..space.detail import Detail
from ..space.layout import Layout
from ..timing.ending import Ending
from ..timing.playback import Playback

# A bead's radius at even steps through the loop, as a share of its largest.
LONG = (0, 0.6, 0.9, 1, 0.9, 0.6, 0)
BRIEF = (0, 0, 0, 1, 0, 0, 0)
FLASH = (0, 0, 0, 0, 0, 0.6, 1, 0.6, 0, 0, 0, 0, 0)

MOST_BEADS = 1800  # each one adds to every frame of the file
COVER = 1.9  # times that the beads would cover the ink, if all had the usual radius
RADIUS = 3  # units, of a usual bead at its largest
LEAST_RADIUS = 0.9  # pixels
SIZE_STEP = 1.7  # the ratio between the sizes in a layer. A browser pays for each size.
OVERHANG = 0.7  # pixels by which a bead's radius may exceed the room around it
REACH = 20  # units that a bead may glide on each side of its sample
TRIALS = 32  # points on each side, at which its way is checked
OTHER_INK = 48  # levels of difference, at which a colour is no longer the bead's own
STARTS = 16  # different times at which beads start
HEADING = np.array([1, 0.45])  # of the band, right and down
PALE = 215  # the luma above which ink has no lighter tone that shows
WHITISH = 0.6, 0.9  # of an ink's darkest channel, over which it comes to count as white
SILVER = 0.8  # of white
DEEPER = 0.35  # of a layer's light, by which beads on such ink are darker instead
PHOTO_LIGHT = 0.55  # of a layer's light; more would look like dust on a photo
LARGEST_PATCH = 7  # units of radius, of the bed around one sample
PHOTO_PATCH = 16  # the same in a photo, whose pale parts get few samples
PATCH_CELLS = 4  # in that radius, of the grid on which patches are found


class Layer(NamedTuple):
    """Beads of one kind. Layers keep their order, so beads that cross do not flicker."""

    share: float  # of the number that `COVER` calls for
    size: float  # times the usual radius
    light: int  # of 256, from the ink toward white
    growth: tuple[float, ...]
    scatter: float  # loops: the standard deviation of its starts around the band


# Brighter beads live for a shorter time, so the band is brightest along its middle.
LAYERS = (
    Layer(share=0.5, size=1.9, light=40, growth=BRIEF, scatter=0),
    Layer(share=0.13, size=0.75, light=130, growth=LONG, scatter=1),  # these move everywhere
    Layer(share=0.4, size=1.6, light=92, growth=FLASH, scatter=0),
    Layer(share=0.12, size=1, light=170, growth=FLASH, scatter=0.015),
    Layer(share=0.02, size=1.4, light=250, growth=FLASH, scatter=0.015),  # glints
)


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run, lanes=1)
    view = layout.view(run.input)
    placement = Placement.of(run, played.points, np.full(layout.frames, len(played.points)), layout)
    dots = make_dots(run, played, layout, view)
    cycles = list(_beads(run, played, dots, layout))
    edge = photo_edge(run, layout, view)

    patches = []
    if layout.tonal:  # samples on the ink run together, and only those that missed it stay dots
        patches = _patches(placement, layout)
        dots = dots.select(np.flatnonzero(~_on_ink(run, played.points)))

    def play() -> Iterator[Frame]:
        bed: list[Shape] = [*patches, Group(layered(dots, slice(None)), clip=edge)]
        for number in range(layout.frames):
            beads = [Particles(each, number / layout.frames, on_grid=False) for each in cycles]
            yield Frame(bed if number == 0 else (), [Group(beads, clip=edge)])

    inks = [
        dots.colors,
        *(opaque_colors(each, layout.background) for each in patches),
        *(each.poses[0].colors for each in cycles),
    ]
    colors = ColorUse.together([ColorUse(each, shades=3, moving=True) for each in inks])
    return Scene(play, colors, [placement])


def _patches(placed: Placement, layout: Layout) -> list[Bitmap]:
    """The ink that lies close to a sample. It has clean edges, and gaps where no sample fell."""
    ending = Ending.of(placed, layout, layout.frames)
    radius = min(ending.mask.radius, LARGEST_PATCH * layout.unit)
    if placed.run.artwork.is_photo:
        radius = PHOTO_PATCH * layout.unit
    cell = radius / PATCH_CELLS
    x, y = ending.mask.centres.T / cell
    lines = [np.arange(side / cell + 1) for side in (layout.height, layout.width)]
    hit = np.histogram2d(y, x, lines)[0] > 0
    # Blurring rounds the patches. One sample alone is this high at the radius, two widths away.
    width = PATCH_CELLS / 2
    near = blur(hit.astype(np.float32), width) > math.exp(-2) / (2 * math.pi * width**2)

    def cut(pixels: Colors, corners: Points) -> Colors:
        (left, top), (right, bottom) = corners / cell
        rows = np.linspace(top, bottom, pixels.shape[0]).astype(np.intp)
        columns = np.linspace(left, right, pixels.shape[1]).astype(np.intp)
        kept = near.take(rows, axis=0, mode="clip").take(columns, axis=1, mode="clip")
        return np.where(kept, pixels, CLEAR)

    patches = []
    for pixels, left, top, source in ending.artwork:
        assert source is not None
        corners = np.add((left, top), [(0, 0), pixels.shape[::-1]])
        source = source._replace(pixels=_dimmed(cut(*source), placed.run, layout))
        patches.append(Bitmap(_dimmed(cut(pixels, corners), placed.run, layout), left, top, source))
    return patches


def _dimmed(colors: Colors, run: Run, layout: Layout) -> Colors:
    """On a dark page white ink becomes silver, on which light can show."""
    if run.artwork.is_photo or not is_dark(layout.paper):
        return colors
    dimmed = unpack(colors).copy()
    darkest = dimmed[..., :3].min(axis=-1) / dimmed[..., 3].clip(min=1)
    dimmed[..., :3] = dimmed[..., :3] * np.interp(darkest, WHITISH, (1, SILVER))[..., None]
    return dimmed.view(np.uint32)[..., 0]


def _lit(colors: Colors, light: float) -> Colors:
    """Lighter tones of the inks, or deeper tones of those that are nearly white."""
    lighter = mix(colors, pack(WHITE), np.array(light, np.uint32))
    deeper = mix(colors, pack((0, 0, 0)), np.array(DEEPER * light, np.uint32))
    return np.where(unpack(colors)[:, :3] @ LUMA > PALE, deeper, lighter)


def _beads(run: Run, played: Playback, dots: Dots, layout: Layout) -> Iterator[Cycle]:
    """One cycle for each layer."""
    rng = np.random.default_rng(0)
    view = layout.view(run.input)
    detail = Detail(run.input, view)
    dot_size = layout.look.dot_size
    usual = dot_size / 2 if dot_size else RADIUS * layout.unit
    (typical,) = run.plot.typical_heights([0.5])
    ink = view.scale**2 / typical  # pixels
    count = min(COVER * ink / (math.pi * usual**2), MOST_BEADS) * layout.particles
    strength = PHOTO_LIGHT if run.artwork.is_photo else 1
    # The band passes equally many samples in equal times, so the loop is never at rest.
    passed = (dots.centres @ HEADING).argsort().argsort() / len(dots.centres)

    for layer in LAYERS:
        chosen = _spread_out(dots.centres, math.ceil(layer.share * count), rng)
        growth = np.array(layer.growth)
        seen = growth > 0
        ways = _ways(run, played, chosen, REACH * layout.unit / view.scale, growth)
        radii = np.full(len(chosen), layer.size * usual)
        if layout.tonal and not dot_size:
            room = detail.room(ways[seen].reshape(-1, 2), math.ceil(layer.size * usual))
            fitting = (room.reshape(-1, len(chosen)) + OVERHANG) / growth[seen, None]
            steps_down = np.ceil(np.log(radii / fitting.min(axis=0)) / math.log(SIZE_STEP))
            radii /= SIZE_STEP ** steps_down.clip(min=0)
        radii = radii.clip(min=LEAST_RADIUS)

        some = dots.select(chosen)
        colors = _lit(_dimmed(some.colors, run, layout), strength * layer.light)
        places = layout.on_canvas(view(ways), photo_edge(run, layout, view))
        poses = [
            Dots.of(centres, share * radii, colors, some.opacities)
            for centres, share in zip(places, growth, strict=True)
        ]
        delays = rng.normal(passed[chosen], layer.scatter)
        times = np.linspace(0, 1, len(poses)).tolist()
        yield Cycle(times, poses, np.rint(delays * STARTS) % STARTS / STARTS)


def _spread_out(centres: Points, count: int, rng: np.random.Generator) -> Ints:
    """Some of the samples, each with the same chance, and with few clumps among them."""
    count = min(count, len(centres))
    x, y = centres.T
    column = x.argsort().argsort() * math.isqrt(count) // len(x)
    places = (np.arange(count) + rng.random(count)) * len(x) / count
    chosen: Ints = np.lexsort((y, column))[places.astype(np.intp)]
    return chosen


def _ways(run: Run, played: Playback, chosen: Ints, reach: float, growth: Floats) -> Points:
    """(poses, beads, 2) points on the curve from the sample before each to the one after it.

    A bead goes no farther than `reach`, makes no jump, and stays on its own ink.
    """
    here = played.points[chosen]
    came = played.walked[chosen]
    goes = np.append(played.walked, False)[chosen + 1]
    arriving = here - played.points[chosen - 1]
    leaving = played.points.take(chosen + 1, axis=0, mode="wrap") - here
    # With a jump on one side, the curve is the straight line of the other.
    arriving = np.where(came[:, None], arriving, leaving)
    leaving = np.where(goes[:, None], leaving, arriving)

    def curve(steps: Floats) -> Points:
        """The parabola through the three samples, which it passes at steps −1, 0 and 1."""
        s = steps[..., None]
        points: Points = here + s * (leaving + arriving) / 2 + s**2 * (leaving - arriving) / 2
        return points

    def farthest(sign: int, leg: Points, walked: Bools) -> Floats:
        length = np.hypot(*leg.T)
        most = np.where(walked & (length > 0), sign * reach / length.clip(min=reach), 0)
        trials = curve(np.linspace(0, 1, TRIALS + 1)[1:, None] * most)
        passed = np.logical_and.accumulate(_on_same_ink(run, trials, here), axis=0)
        steps: Floats = most * passed.mean(axis=0)
        return steps

    # It goes the whole way while it has a radius, and waits at the ends.
    poses = np.arange(len(growth)) - len(growth) // 2
    shares = (2 * poses / (np.count_nonzero(growth) + 1)).clip(-1, 1)[:, None]
    ends = np.where(shares < 0, farthest(-1, arriving, came), farthest(1, leaving, goes))
    return curve(np.abs(shares) * ends)


def _on_same_ink(run: Run, trials: Points, origins: Points) -> Bools:
    """For (trials, beads, 2) points: whether each is on ink of the colour at its bead's origin."""
    points = trials.reshape(-1, 2)
    levels = unpack(run.artwork.color_at(points)).reshape(*trials.shape[:2], 4).astype(np.int16)
    alike = np.abs(levels - unpack(run.artwork.color_at(origins))).max(axis=-1) < OTHER_INK
    same: Bools = alike & _on_ink(run, points).reshape(alike.shape)
    return same


def _on_ink(run: Run, points: Points) -> Bools:
    low, high = run.plot.corners
    on_plot = ((points >= low) & (points <= high)).all(axis=1)
    inked: Bools = on_plot & (at(run.plot.plateaus, points) > 0)
    return inked
