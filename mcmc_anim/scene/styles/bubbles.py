"""Each sample that finds room swells into a disc, large ones first, until the logo is packed."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, at, blur, dilate, erode, pool
from ...common.distances import squared_distances
from ...common.pieces import label
from ...sampling.run import Run
from ..marks.dot_colors import dot_colors
from ..scene import ColorUse, Frame, Leaving, Placement, Scene
from ..shapes import Discs, Growth, Swelling
from ..space.layout import Layout, View
from ..timing.playback import Playback

LARGEST = 32  # units of radius
SMALLEST = 0.56  # pixels of radius at the default size
SMALLEST_GROWTH = 0.6  # an exponent on the unit; below 1, a larger canvas shows finer discs
PHOTO_COARSENESS = 1.4  # times as large are a photo's smallest discs
STRAY = 1.3  # units: the radius that a lone sample may have, so that it shows
SIZE_STEP = 1.06  # the ratio between neighbouring radii
GAP = 0.3  # between discs, in smallest radii
CELL = 0.8  # of the lattice on which room is measured, in smallest radii
MOST_CELLS = 1_500_000

# If all samples could grow as large, broad ink would be tiled with equal discs.
FAVOURED = 0.5  # samples that may grow almost fully, in an area of the largest disc's size
FALLING = 0.3  # the exponent on their rank by which the limits of the others fall
USUAL = 0.22  # of the largest radius, which any sample may reach

EDGE_STEP, PHOTO_EDGE_STEP = 14, 36  # levels between neighbouring cells, where a patch ends
TONE_RANGE = 38  # levels that a patch may span
TONE_CELL = 3  # cells, to which that is measured
REACH_OVER = 0.65  # cells from the middle of an edge's cell to the true edge
HAIRLINE = 4  # cells within which no sample has room, on a line that is too fine for any disc
SPARSE = 0.25  # of the samples that a place is due, below which its discs are smaller
PALEST = 0.08  # the least share of its place that a halftone's disc fills

FIRST_SWELLING, LAST_SWELLING = 0.2, 0.07  # the shares of the film that those discs take
# A disc swells until it touches, rebounds and settles. So it never overlaps another.
SIZES = (0, 0.36, 0.66, 0.88, 1, 0.92, 0.89, 0.93, 0.98, 1)

LEAVING = 0.22  # the share of the film in which the discs of a poster pop
POPPING = (1, 1, 1, 1, 1, 0.75, 0)  # a disc's sizes, from the film's start until it is gone
POSTER_SHARES = (0.6, 0.25)  # what is left of the poster under them, in the first frames


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.as_drawn(run)
    discs = _all_parts_at_once(packed(run, played, layout), run, layout)
    growth = _at_an_even_pace(discs, layout.frames)

    def play() -> Iterator[Frame]:
        for number in range(layout.frames):
            # Those that started together stay one shape, which a vector film then stores once.
            firsts = np.unique(growth.starts[growth.ends == number])
            settled = [discs.select(np.flatnonzero(growth.starts == first)) for first in firsts]
            swelling = [Swelling(growth, number)] if number < layout.frames - 1 else []
            yield Frame(settled, pointers=swelling)

    # The palette weighs each colour by the area that it covers.
    weights = np.ceil(discs.radii / discs.radii.min(initial=np.inf)).astype(int)
    inks = np.append(discs.colors.repeat(weights), run.artwork.main_color)
    colors = ColorUse(inks, shades=2 if run.artwork.is_photo else 6)
    shares = np.arange(1, layout.frames + 1) / layout.frames
    counts = np.ceil(shares * len(played.points)).astype(np.intp)
    placement = Placement.of(run, played.points, counts, layout)
    return Scene(play, colors, [placement], _popping(growth, layout.frames))


def _all_parts_at_once(discs: Discs, run: Run, layout: Layout) -> Discs:
    """Order the discs by size within each piece of ink, so that a thin one does not wait."""
    view = layout.view(run.input)
    inked = run.plot.plateaus > 0
    points = (discs.centres - view.shift) / view.scale
    parts = np.where(at(inked, points), at(label(inked), points), -1)
    areas = np.square(discs.radii, dtype=float)
    filled = np.zeros(len(areas))  # the share of its part that is there when a disc is half grown
    by_part = parts.argsort(kind="stable")
    for part in np.split(by_part, np.flatnonzero(np.diff(parts[by_part])) + 1):
        filled[part] = (areas[part].cumsum() - areas[part] / 2) / areas[part].sum()
    return discs.select(filled.argsort(kind="stable"))


def _popping(growth: Growth, frames: int) -> Leaving:
    """The poster turns into its discs, which pop in the reverse of the order in which they came."""
    count = int(LEAVING * frames)
    first = min(len(POSTER_SHARES) + 1, count)
    ends = np.rint(np.interp(growth.starts, (0, frames), (count, first))).astype(np.intp)
    popping = Growth(growth.discs, np.zeros_like(ends), ends, POPPING)
    shares = np.append(POSTER_SHARES, np.zeros(count))[:count]
    return Leaving(shares, [[Swelling(popping, number)] for number in range(count)])


def _at_an_even_pace(discs: Discs, frames: int) -> Growth:
    """All frames start as much ink. The later a disc starts, the quicker it swells."""
    areas = np.square(discs.radii, dtype=float)
    before = (areas.cumsum() - areas) / areas.sum()
    last_start = frames - 1 - round(LAST_SWELLING * frames)
    starts = (before * (last_start + 1)).astype(np.intp)
    ends = np.interp(starts, (0, last_start), (round(FIRST_SWELLING * frames), frames - 1))
    return Growth(discs, starts, np.rint(ends).astype(np.intp), SIZES)


class Lattice(NamedTuple):
    """Square cells over the canvas, each smaller than any disc."""

    cell: float  # pixels
    shape: tuple[int, int]

    @classmethod
    def of(cls, layout: Layout, smallest: float) -> Self:
        cell = max(CELL * smallest, math.sqrt(layout.width * layout.height / MOST_CELLS))
        return cls(cell, (int(layout.height / cell) + 2, int(layout.width / cell) + 2))

    def places(self, centres: Points) -> Ints:
        columns, rows = (centres / self.cell).astype(np.intp).T
        places: Ints = rows * self.shape[1] + columns
        return places

    def picture(self, run: Run, view: View) -> Ints:
        """As (band, row, column) levels. A plot has one patch: where its density is not zero."""
        down, across = ((np.arange(count) + 0.5) * self.cell for count in self.shape)
        x = (across - view.shift[0]) / view.scale
        y = (down - view.shift[1]) / view.scale
        if run.artwork.is_picture:
            return np.ascontiguousarray(np.moveaxis(run.artwork.resampled(x, y), -1, 0))
        inside = run.plot.density(np.dstack(np.meshgrid(x, y))) > 0
        return np.where(inside, 255, 0).astype(np.uint8)[None]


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
    room = _room_in_patch(run, view, lattice, centres, smallest, largest)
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
    chosen, radii = [], []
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


def _room_in_patch(
    run: Run, view: View, lattice: Lattice, centres: Points, smallest: float, largest: float
) -> Floats:
    """The distance from each centre to the end of its patch of colour."""
    artwork = run.artwork
    bands = lattice.picture(run, view)
    most = math.ceil(largest / lattice.cell)
    edges = _edges(bands, PHOTO_EDGE_STEP if artwork.is_photo else EDGE_STEP)
    squares = squared_distances(edges, most)
    cells = centres / lattice.cell
    to_edge = np.sqrt(at(squares, cells), dtype=np.float32) + REACH_OVER
    room: Floats = lattice.cell * np.minimum(to_edge, _even_tone(bands, cells, most))
    if artwork.is_photo:
        return room.clip(min=smallest)
    if artwork.is_picture:
        # Ink that is finer than the lattice can fall between its cells.
        points = (centres - view.shift) / view.scale
        on_ink = (run.plot.density(points) > 0) & (artwork.at(artwork.contrast, points) > 0)
        bare = (bands[:3] == np.array(artwork.paper, np.uint8)[:, None, None]).all(axis=0)
        room[on_ink & at(bare, cells)] = 0
    # A hairline has no room for any disc, and must still show.
    roomy = np.zeros(lattice.shape, bool)
    roomy.put(lattice.places(centres[room >= smallest]), True)
    hairline = ~at(dilate(roomy, HAIRLINE), cells)
    return np.where(hairline, smallest, room)


def _edges(bands: Ints, step: int) -> Bools:
    """The cells on both sides of each sharp change of colour."""
    edges = np.zeros(bands.shape[1:], bool)
    for marked, levels in ((edges, bands), (edges.T, bands.swapaxes(1, 2))):
        first, second = levels[:, :-1], levels[:, 1:]
        steps = (np.maximum(first, second) - np.minimum(first, second)).max(axis=0)
        # A soft edge has several steps, and lies at the steepest.
        steepest = dilate(steps, 2)
        sharp = (steps > step) & (steps >= steepest - steepest // 3)
        marked[:-1] |= sharp
        marked[1:] |= sharp
    return edges


def _even_tone(bands: Ints, cells: Points, most: int) -> Floats:
    """How many cells around each point keep near its colour, where that changes gradually."""
    rounds = []
    for band in bands[:, 1::TONE_CELL, 1::TONE_CELL]:
        lightest = darkest = band
        even = np.zeros(band.shape, np.uint8)
        for _ in range(most // TONE_CELL):
            lightest = dilate(lightest)
            darkest = erode(darkest)
            even += lightest - darkest < TONE_RANGE
        rounds.append(at(even, cells / TONE_CELL))
    # To the corner of the first square that is uneven, so that sharp edges are left to `_edges`.
    room: Floats = math.sqrt(2) * TONE_CELL * (np.min(rounds, axis=0) + 1.0)
    return room
