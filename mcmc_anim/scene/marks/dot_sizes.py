"""The size of each sample's dot."""

import math

import numpy as np

from ...common.arrays import Floats, Ints, Points, at, batches
from ...sampling.run import Run
from ..shapes import Dots, Shape
from ..space.detail import Detail
from ..space.layout import Layout, View
from ..timing.playback import Playback
from .dot_colors import dot_colors
from .stipple_sizes import stipple_radii

# An overlap is the number of dots on a typical point of ink. It leaves exp(−overlap) uncovered.
PLAIN_OVERLAP = 1.4  # for dots of one size, which must leave room for denser places to show
PAINTED_OVERLAP, FLAT_OVERLAP = 2.2, 1  # of tonal dots, while they get finer
PAINTED_FIRST, FLAT_FIRST = 400, 1300  # the first dot is as large as if so many had come before
MOST_GROWTH = 3.5
FINEST = 0.55  # pixels of radius
# The largest radius of a dot, as a share of the canvas's longer side: before and after growth.
LARGEST_EVEN = 1 / 50
LARGEST = 1 / 20
LARGEST_EARLY = 3.4  # units of radius, of the first dots on flat artwork
LEAST_GROWTH = 0.75
PHOTO_REACH = 0.45  # the share of its radius by which a photo's dot may always cross an edge


def make_dots(run: Run, played: Playback, layout: Layout, view: View) -> Dots:
    centres = layout.on_canvas(view(played.points), photo_edge(run, layout, view))
    radii = dot_radii(run, played.points, layout, view)
    opacities = np.where(run.plot.hides(played.points), 0, 1)
    return Dots.of(centres, radii, dot_colors(played, run.artwork, layout), opacities)


def photo_edge(run: Run, layout: Layout, view: View) -> Ints | None:
    """The corners at which a photo's dots are cut off."""
    corners: Ints = np.rint(view(run.plot.corners)).astype(int)
    return corners if layout.tonal and run.artwork.is_photo else None


def dot_radii(run: Run, points: Points, layout: Layout, view: View) -> Floats:
    """Tonal dots start large and get finer, and keep within their own ink. Others are all alike."""
    count = len(points)
    target = run.plot
    longer = max(layout.width, layout.height)
    if layout.look.dot_size:
        return np.full(count, layout.look.dot_size / 2, np.float32)
    if run.plotted.even and not layout.in_step:  # panels share one size
        return stipple_radii(run, points, layout, view)
    (typical,) = target.typical_heights([0.5])
    whole = view.scale / math.sqrt(math.pi * typical)  # one dot as large as all the ink
    if not layout.tonal:
        radius = min(whole * math.sqrt(PLAIN_OVERLAP / count), LARGEST_EVEN * longer)
        return np.full(count, max(radius, 0.7 * layout.unit, 0.8), np.float32)

    # Each doubling of the samples adds the same overlap, until the dots are at their finest.
    painted = run.artwork.is_painted
    overlap = PAINTED_OVERLAP if painted else FLAT_OVERLAP
    first = PAINTED_FIRST if painted else FLAT_FIRST
    last_overlap = np.interp(count, (10_000, 50_000), (2.4, 6))
    radii = whole * np.sqrt(overlap / (first + np.arange(count, dtype=np.float32)))
    if not painted:
        radii = radii.clip(max=LARGEST_EARLY * layout.unit)
    radii = radii.clip(min=min(whole * math.sqrt(last_overlap / count), LARGEST_EVEN * longer))

    # Pale ink gets few samples, and small dots there would count its lightness twice.
    heights = at(target.plateaus, points)
    sparseness = typical / np.where(heights > 0, heights, typical)
    growth = np.sqrt(sparseness).clip(LEAST_GROWTH, MOST_GROWTH)
    if not painted:  # the faintest ink is drawn too strong so as to show, and must not cover
        growth = np.minimum(growth, np.interp(sparseness, (12, 26), (MOST_GROWTH, 1.5)))
    radii = (radii * growth).clip(max=LARGEST * longer)

    # At an edge a dot may reach over by about half the distance between samples.
    reach_over = np.minimum(whole * growth / math.sqrt(count), radii)
    if run.artwork.is_photo:
        reach_over = np.maximum(reach_over, PHOTO_REACH * radii)
    room = Detail(run.input, view).room(points, math.ceil(min(radii.max(), 8 * layout.unit)))
    least = np.where(heights > 0, FINEST, max(1, 1.2 * layout.unit))  # a stray must show
    fitted: Floats = np.minimum(radii, room + reach_over).clip(min=least)
    return fitted


def layered(dots: Dots, which: slice) -> list[Shape]:
    """Some of the dots, as several shapes if they are many: those of one shape do not add up."""
    some = dots.select(which)
    most = max(len(dots.radii) // 16, 500)
    return [some.select(batch) for batch in batches(len(some.radii), most)]
