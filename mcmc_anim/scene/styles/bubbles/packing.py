"""Which samples get a disc, and how large, so that none overlaps another."""

import math

import numpy as np

from ....common.arrays import Bools, Floats, Ints, Points, at, blur, dilate, erode, pool
from ....sampling.run import Run
from ...marks.dot_colors import dot_colors
from ...shapes import Discs
from ...space.layout import Layout
from ...timing.playback import Playback
from .lattice import Lattice
from .room import room_in_patch

LARGEST = 32  # units of radius
SMALLEST = 0.56  # pixels of radius at the default size
SMALLEST_GROWTH = 0.6  # an exponent on the unit; below 1, a larger canvas shows finer discs
PHOTO_COARSENESS = 1.4  # times as large are a photo's smallest discs
STRAY = 1.3  # units: the radius that a lone sample may have, so that it shows
SIZE_STEP = 1.06  # the ratio between neighbouring radii
GAP = 0.3  # between discs, in smallest radii

# If all samples could grow as large, broad ink would be tiled with equal discs.
FAVOURED = 0.5  # samples that may grow almost fully, in an area of the largest disc's size
FALLING = 0.3  # the exponent on their rank by which the limits of the others fall
USUAL = 0.22  # of the largest radius, which any sample may reach

SPARSE = 0.25  # of the samples that a place is due, below which its discs are smaller
PALEST = 0.08  # the least share of its place that a halftone's disc fills


def packed(run: Run, played: Playback, layout: Layout) -> Discs:
    """The discs, from the largest to the smallest."""
    view = layout.view(run.input)
    largest = LARGEST * layout.unit
    smallest = SMALLEST * layout.unit**SMALLEST_GROWTH
    if run.artwork.is_photo:
        smallest *= PHOTO_COARSENESS
    lattice = Lattice.of(layout, smallest)

    # A cell has room for one disc at most, so one of its samples stands for all.
    shown = np.flatnonzero(~run.plot.hides(played.points) & ~_on_fringe(run, played.points))
    places = lattice.places(layout.on_canvas(view(played.points[shown])))
    counts = np.bincount(places, minlength=math.prod(lattice.shape)).reshape(lattice.shape)
    owners = np.zeros(counts.size, np.intp)
    owners[places] = shown
    samples = np.random.default_rng(0).permutation(owners[np.flatnonzero(counts)])
    points = played.points[samples]
    centres = layout.on_canvas(view(points))

    limits = _size_limits(run, points, counts, lattice, layout).clip(min=smallest)
    room = room_in_patch(run, view, lattice, centres, smallest, largest)
    # No disc crosses the border of the canvas or of a photo, but a stray on it must show.
    low, high = np.array([(0, 0), (layout.width, layout.height)])
    if run.artwork.is_photo:
        low, high = layout.on_canvas(view(run.artwork.corners))
    to_border = np.minimum(centres - low, high - centres).min(axis=1)
    room = np.where(to_border > 0, np.minimum(room, to_border + lattice.cell), STRAY * layout.unit)
    steps = math.ceil(math.log(largest / smallest, SIZE_STEP))
    sizes = smallest * SIZE_STEP ** np.arange(steps, -1, -1)
    which, radii = _pack(centres, np.minimum(room, limits), sizes, lattice)

    if not len(which):
        return Discs.of(centres[which], 0, 0)
    if run.artwork.is_picture and run.artwork.has_tones and not layout.tonal:
        radii = _as_halftone(radii, points[which], run)

    chosen = samples[which]
    few = played._replace(
        points=played.points[chosen], colors=played.colors[chosen], chain=played.chain[chosen]
    )
    return Discs.of(centres[which], radii, dot_colors(few, run.artwork, layout))


def _on_fringe(run: Run, points: Points) -> Bools:
    """Which lie on the pale half of a soft outline, where discs would make it furry."""
    artwork = run.artwork
    if artwork.is_photo or not artwork.is_picture:
        return np.zeros(len(points), bool)
    contrast = artwork.contrast
    pale = (contrast > 0) & (contrast < dilate(contrast, 2) // 2)
    return artwork.at(pale & (erode(contrast, 2) == 0), points)


def _as_halftone(radii: Floats, points: Points, run: Run) -> Floats:
    """Where colour does not show the tones, each disc fills its place as far as that is dark."""
    (darkest,) = run.plot.typical_heights([0.9])
    tones = (at(run.plot.plateaus, points) / darkest).clip(PALEST, 1)
    step = SIZE_STEP**2  # a vector film is smaller if many discs share a size
    shrunk: Floats = radii * step ** np.rint(np.log(np.sqrt(tones)) / np.log(step))
    return shrunk


def _pack(centres: Points, room: Floats, sizes: Floats, lattice: Lattice) -> tuple[Ints, Floats]:
    """Give each size in turn to the samples that still have room for it. Return who got which."""
    places = lattice.places(centres)
    # Samples lie in their cells, so that those around a disc are one slice.
    positions = np.zeros(lattice.shape, np.complex64)
    positions.put(places, centres[:, 0] + 1j * centres[:, 1])
    free = np.zeros(lattice.shape, np.float32)
    free.put(places, room)

    gap = GAP * float(sizes[-1])
    flat = free.ravel()
    waiting = np.arange(len(places))
    chosen = []
    radii = []
    for radius in sizes.astype(np.float32).tolist():
        left = flat[places[waiting]]
        fitting = waiting[left >= radius]
        waiting = waiting[left > 0]
        reach = math.ceil((2 * radius + gap) / lattice.cell)  # no later disc is larger
        for sample, place in zip(fitting.tolist(), places[fitting].tolist(), strict=True):
            if flat.item(place) < radius:
                continue
            row, column = divmod(place, lattice.shape[1])
            near = np.s_[
                max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
            ]
            distances = np.abs(positions[near] - positions[row, column])
            np.minimum(free[near], distances - (radius + gap), out=free[near])
            chosen.append(sample)
            radii.append(radius)
    return np.array(chosen, np.intp), np.array(radii)


def _size_limits(
    run: Run, points: Points, counts: Ints, lattice: Lattice, layout: Layout
) -> Floats:
    """The radius that each sample may reach. Where a sampler left few, they stay small."""
    view = layout.view(run.input)
    largest = LARGEST * layout.unit
    typical, high = run.plot.typical_heights([0.5, 0.9])
    ink = view.scale**2 / typical  # pixels
    favoured = FAVOURED * ink / (math.pi * largest**2)
    limits = largest * (1 + np.arange(len(points)) / favoured) ** -FALLING
    limits = limits.clip(min=USUAL * largest)

    # How many samples fell around each one, as a share of what the densest ink is due.
    per_height = len(run.plotted.points) * (lattice.cell / view.scale) ** 2  # in a cell
    counts = counts.clip(max=math.ceil(4 * high * per_height))  # a stuck chain fills no area
    block = math.ceil(USUAL * largest / lattice.cell)
    around = blur(pool(counts, block).astype(np.float32), 1)
    found = at(around, layout.on_canvas(view(points)) / (block * lattice.cell)) / block**2
    if run.artwork.is_picture:
        heights = at(run.plot.plateaus, points)
        shares = found / (SPARSE * per_height * np.where(heights > 0, heights, high))
    else:
        shares = found / (per_height * high)
    limited: Floats = (limits * np.sqrt(shares).clip(max=1)).clip(min=STRAY * layout.unit)
    return limited
