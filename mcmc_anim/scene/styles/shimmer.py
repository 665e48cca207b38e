"""Chains in equilibrium that never stop: beads glide over a still bed of all the samples.

A bead is a short stretch of a real chain. It swells on its way to one sample, is largest there,
and shrinks on its way to the next. Beads start at different times, so the loop has no seam.
"""

import math
from collections.abc import Iterator

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, at
from ...common.colors import WHITE, mix, pack, unpack
from ...sampling.run import Run
from ..cycle import Cycle
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Dots, Group, Particles
from ..space.detail import Detail
from ..space.layout import Layout
from ..timing.playback import Playback

GROWTH = np.array([0, 0.45, 0.85, 1, 0.85, 0.45, 0])  # of a bead's radius, through its life
MOST_BEADS = 4000  # each one adds to every frame of the file
COVER = 1.3  # of the ink, if all beads were at their largest at once
RADIUS = 2.7  # units, of the largest beads
SIZES = (1, 0.6, 0.6)  # shares of that, in turn
LEAST_RADIUS = 1.1  # pixels
OVERHANG = 1.2  # pixels by which a bead's radius may exceed the room around it
REACH = 20  # units that a bead may glide on each side of its sample
TRIALS = 32  # points on each side, at which its way is checked
OTHER_INK = 48  # levels of difference, at which a colour is no longer the bead's own
STARTS = 12  # different times at which beads start
WAVE = np.array([1, 0.45]) / 330  # loops by which the start is later, for each unit right and down
SCATTER = 0.2  # loops: the standard deviation of the starts around that wave
QUIET = 80  # of 256, from the bed's ink toward the paper
LIGHTS = (0, 0, 40, 0, 130, 0, 0, 200)  # of 256, from each bead's ink toward white, in turn


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run, lanes=1)
    view = layout.view(run.input)
    dots = make_dots(run, played, layout, view)
    bed = dots._replace(colors=mix(dots.colors, pack(layout.paper), np.uint32(QUIET)))
    beads = _beads(run, played, dots, layout)
    edge = photo_edge(run, layout, view)

    def play() -> Iterator[Frame]:
        lasting = [Group(layered(bed, slice(None)), clip=edge)]
        for number in range(layout.frames):
            moving = Particles(beads, number / layout.frames, on_grid=False)
            yield Frame(lasting, [Group([moving], clip=edge)])
            lasting = []

    bead_colors = beads.poses[0].colors
    inks = np.append(bed.colors[:: 1 + len(bed.colors) // len(bead_colors)], bead_colors)
    counts = np.full(layout.frames, len(played.points))
    placement = Placement.of(run, played.points, counts, layout)
    return Scene(play, ColorUse(inks, shades=3, moving=True), [placement])


def _beads(run: Run, played: Playback, dots: Dots, layout: Layout) -> Cycle:
    rng = np.random.default_rng(0)
    view = layout.view(run.input)
    largest = layout.look.dot_size or RADIUS * layout.unit
    (typical,) = run.plot.typical_heights([0.5])
    ink = view.scale**2 / typical  # pixels
    wanted = COVER * ink / (math.pi * np.mean(np.square(SIZES)) * largest**2)
    chosen = _spread_out(dots.centres, math.ceil(min(wanted, MOST_BEADS) * layout.particles), rng)

    ways = _ways(run, played, chosen, REACH * layout.unit / view.scale)
    radii = largest * np.resize(SIZES, len(chosen))
    if layout.tonal and not layout.look.dot_size:
        room = Detail(run.input, view).room(ways[1:-1].reshape(-1, 2), math.ceil(largest))
        fitting = (room.reshape(-1, len(chosen)) + OVERHANG) / GROWTH[1:-1, None]
        radii = np.minimum(radii, fitting.min(axis=0)).clip(min=LEAST_RADIUS)

    some = dots.select(chosen)
    colors = mix(some.colors, pack(WHITE), np.resize(LIGHTS, len(chosen)).astype(np.uint32))
    places = layout.on_canvas(view(ways), photo_edge(run, layout, view))
    poses = [
        Dots.of(centres, share * radii, colors, some.opacities)
        for centres, share in zip(places, GROWTH, strict=True)
    ]
    # Neighbours swell at about the same time, so a wave of light crosses the logo.
    delays = rng.normal(some.centres @ WAVE / layout.unit, SCATTER)
    times = np.linspace(0, 1, len(poses)).tolist()
    return Cycle(times, poses, np.rint(delays * STARTS) % STARTS / STARTS)


def _spread_out(centres: Points, count: int, rng: np.random.Generator) -> Ints:
    """Some of the samples, each with the same chance, and with few clumps among them."""
    count = min(count, len(centres))
    x, y = centres.T
    column = x.argsort().argsort() * math.isqrt(count) // len(x)
    places = (np.arange(count) + rng.random(count)) * len(x) / count
    return np.lexsort((y, column))[places.astype(np.intp)]


def _ways(run: Run, played: Playback, chosen: Ints, reach: float) -> Points:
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

    shares = np.linspace(-1, 1, len(GROWTH))[:, None]
    ends = np.where(shares < 0, farthest(-1, arriving, came), farthest(1, leaving, goes))
    return curve(np.abs(shares) * ends)


def _on_same_ink(run: Run, trials: Points, origins: Points) -> Bools:
    """For (trials, beads, 2) points: whether each is on ink of the colour at its bead's origin."""
    points = trials.reshape(-1, 2)
    levels = unpack(run.artwork.color_at(points)).reshape(*trials.shape[:2], 4).astype(np.int16)
    alike = np.abs(levels - unpack(run.artwork.color_at(origins))).max(axis=-1) < OTHER_INK
    inked = at(run.plot.plateaus, points).reshape(alike.shape) > 0
    same: Bools = alike & inked
    return same
