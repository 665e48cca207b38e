"""The size of each sample's dot."""

import math

import numpy as np

from ..common.arrays import Bools, Floats, Ints, Points, at, dilate, erode
from ..sampling.run import Run
from ..target.artwork import Artwork
from ..target.target import Target
from .dot_colors import dot_colors
from .layout import Layout, View
from .playback import Playback
from .shapes import Dots

OVERLAP = 2.3  # dots over a typical point of ink: they leave exp(−2.3), a tenth, uncovered
MOST_GROWTH = 3
RIM_SHARE = 0.68  # of its size, that a dot on the very edge of a shape keeps
PLAIN_OVERLAP = 1.4  # for dots of one size, which must leave room for denser places to show


def make_dots(run: Run, played: Playback, layout: Layout, view: View) -> Dots:
    centres = layout.on_canvas(view(played.points), photo_edge(run, layout, view))
    radii = dot_radii(run, played.points, layout, view)
    return Dots.of(centres, radii, dot_colors(played, run.artwork, layout))


def photo_edge(run: Run, layout: Layout, view: View) -> Ints | None:
    """The corners of a picture that is painted as a photo: inked all over, and much of it rough."""
    inside = run.target.pmf > 0
    if (
        layout.tonal
        and inside.mean() > 0.85
        and (inside & (_roughness(run.artwork) > 2)).mean() > 0.4
    ):
        corners: Ints = np.rint(view(run.target.corners)).astype(int)
        return corners
    return None


def _roughness(artwork: Artwork) -> Ints:
    roughness: Ints = dilate(artwork.gray) - erode(artwork.gray)
    return roughness


def dot_radii(run: Run, points: Points, layout: Layout, view: View) -> Floats:
    """Size dots so that they just cover the ink. Only tonal dots differ from each other."""
    target, longer = run.target, max(layout.width, layout.height)
    if layout.look.dot_size:
        return np.full(len(points), layout.look.dot_size / 2, np.float32)
    plateau = plateaus(target)
    typical = float(np.median(at(plateau, run.typical_points())))
    overlap = OVERLAP if layout.tonal else PLAIN_OVERLAP
    base = min(view.scale * math.sqrt(overlap / (math.pi * len(points) * typical)), longer / 50)
    if not layout.tonal:
        return np.full(len(points), max(base, 0.7 * layout.unit, 0.8), np.float32)

    # A pale dot in a sparse place would count its lightness twice.
    probability, photo = at(plateau, points), photo_edge(run, layout, view) is not None
    sparseness = typical / np.where(probability > 0, probability, typical)
    radii = base * np.sqrt(sparseness).clip(0.7, MOST_GROWTH)
    rim, inside = RIM_SHARE * np.sqrt(radii * base), target.pmf > 0
    if photo:  # keep dots out of highlights, which few samples will reach
        inside = dilate(plateau > typical / 12, 2)
    if photo or layout.solid:
        radii = np.minimum(radii * underpainting(len(points)), longer / 12)
    else:
        inside &= _roughness(run.artwork) < 64  # where two inks meet is an edge too
    # A photo is cut off at its border, so dots need not shrink there.
    inside = np.pad(inside, 1, constant_values=photo)
    room = view.scale * at(_room(inside, math.ceil(radii.max() / view.scale)), points + 1)
    least = np.where(target.density(points) > 0, 0.55, max(1, 1.2 * layout.unit))  # strays show
    fitted: Floats = np.minimum(radii, room + rim).clip(min=least)
    return fitted


def underpainting(count: int) -> Floats:
    """Factors on the size of successive marks, for pictures whose tones a gap would spoil.

    As a painter does, start broad and put the detail on top.
    """
    return 0.62 * np.linspace(0.01, 1.01, count, dtype=np.float32) ** -0.72


def plateaus(target: Target) -> Floats:
    """The pmf, with its anti-aliased edges raised to the ink beside them."""
    return dilate(target.pmf.astype(np.float32))


def _room(inside: Bools, most: int) -> Floats:
    """How many cells lie between each cell and the outside, up to `most`."""
    room = np.zeros(inside.shape, np.uint8)
    for _ in range(min(most, 48)):
        room += inside
        inside = erode(inside)
    return room.astype(np.float32)
