"""The size of each sample's dot."""

import math

import numpy as np

from ...common.arrays import Floats, Ints, Points, at, batches, dilate
from ...sampling.run import Run
from ..shapes import Dots, Shape
from ..space.detail import Detail
from ..space.layout import Layout, View
from ..space.outline import clearance
from ..timing.playback import Playback
from .dot_colors import dot_colors, on_fringe
from .stipple_sizes import LARGEST, MOST_GROWTH, stipple_radii

# An overlap is the number of dots on a typical point of ink. It leaves exp(−overlap) uncovered.
PLAIN_OVERLAP = 1.4  # for dots of one size, which must leave room for denser places to show
PAINTED_OVERLAP, FLAT_OVERLAP = 2.2, 0.6  # of tonal dots, while they get finer
PAINTED_FIRST, FLAT_FIRST = 400, 300  # the first dot is as large as if so many had come before
FINEST = 0.55  # pixels of radius
LARGEST_EVEN = 1 / 50  # as LARGEST, but before a dot grows on pale ink
LARGEST_EARLY = 7  # units of radius, of the first dots on flat artwork
LEAST_GROWTH = 0.75
PHOTO_REACH = 0.45  # the share of its radius by which a photo's dot may cross an edge
SPARSE = 1, 2.2  # pixels between samples, over which dots come to need some reach across an edge
MOST_REACH = 0.55  # pixels
PAPERY = 0.6  # of the typical density, below which ink is as easily spoiled as paper
BY_PAPER = 4  # pixels
AT_EDGE = 0.45  # pixels of radius, of a dot on flat artwork that has no room
FINEST_FLAT = 0.15  # pixels of radius, of a dot that lies beyond the edge itself
NEAR_EDGE = 3  # distances between samples, within which a dot grows until it touches an edge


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
    last_overlap = np.interp(count, (4000, 20_000), (2.4, 6 if painted else 8))
    radii = whole * np.sqrt(overlap / (first + np.arange(count, dtype=np.float32)))
    if not painted:
        radii = radii.clip(max=LARGEST_EARLY * layout.unit)
    radii = radii.clip(min=min(whole * math.sqrt(last_overlap / count), LARGEST_EVEN * longer))

    # Pale ink gets few samples, and small dots there would count its lightness twice.
    heights = at(target.plateaus, points)
    sparseness = typical / np.where(heights > 0, heights, typical)
    growth = np.sqrt(sparseness).clip(LEAST_GROWTH, MOST_GROWTH)
    if not painted:  # the faintest ink is drawn too strong so as to show, and must not cover
        growth = np.minimum(growth, np.interp(sparseness, (12, 26), (MOST_GROWTH, 1)))
    radii = (radii * growth).clip(max=LARGEST * longer)

    spacing = view.scale * growth / math.sqrt(typical * count)  # between neighbouring samples
    fit = _fit_photo if run.artwork.is_photo else _fit_flat
    fitted = fit(run, points, radii, spacing, layout, view)
    stray = max(1, 1.2 * layout.unit)  # a sample on bare paper must show
    return np.where(heights > 0, fitted, fitted.clip(min=stray))


def _fit_flat(
    run: Run, points: Points, radii: Floats, spacing: Floats, layout: Layout, view: View
) -> Floats:
    """Dots near an edge just touch it, so that together they draw it cleanly."""
    near = np.maximum(radii, np.minimum(NEAR_EDGE * spacing, LARGEST_EARLY * layout.unit))
    room = clearance(run.artwork, view, points, near + 0.1)
    # Dots may cross into other ink, which leaves no seam, but into paper only if they are sparse.
    (typical,) = run.plot.typical_heights([0.5])
    papery = run.plot.pmf < PAPERY * typical
    by_paper = at(dilate(papery, math.ceil(BY_PAPER / view.scale)), points)
    reach = np.where(by_paper, np.interp(spacing, SPARSE, (0, MOST_REACH)), MOST_REACH)
    fitted = np.where(room < near, np.maximum(room + reach, AT_EDGE), radii)
    if run.artwork.has_tones:  # a broad dot would flatten the shading
        even = Detail(run.input, view).room(points, math.ceil(near.max()))
        fitted = np.minimum(fitted, even + 1.5 * spacing)
    return np.where(on_fringe(run.artwork, points), FINEST_FLAT, fitted)


def _fit_photo(
    run: Run, points: Points, radii: Floats, spacing: Floats, layout: Layout, view: View
) -> Floats:
    """A photo has edges all over. Its dots reach across them a little, and leave no gaps."""
    reach = np.maximum(0.56 * spacing, PHOTO_REACH * radii)
    detail = Detail(run.input, view)
    most = math.ceil(min(radii.max(), 8 * layout.unit))
    radii = np.minimum(radii, detail.room(points, most) + reach)
    # Much paler parts, such as white words, get too few samples to win their place back.
    room = detail.room_from_pale(points, most)
    fitted: Floats = np.minimum(radii, room).clip(min=FINEST)
    return fitted


def layered(dots: Dots, which: slice) -> list[Shape]:
    """Some of the dots, as several shapes if they are many: those of one shape do not add up."""
    some = dots.select(which)
    most = max(len(dots.radii) // 16, 500)
    return [some.select(batch) for batch in batches(len(some.radii), most)]
