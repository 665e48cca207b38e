"""How large a disc may be before it leaves its patch of colour."""

import math

import numpy as np

from ....common.arrays import Bools, Floats, Ints, Points, at, dilate, erode
from ....common.distances import squared_distances
from ....sampling.run import Run
from ...space.layout import View
from .lattice import Lattice

EDGE_STEP, PHOTO_EDGE_STEP = 14, 36  # levels between neighbouring cells, where a patch ends
TONE_RANGE = 38  # levels that a patch may span
TONE_CELL = 3  # cells, to which that is measured
REACH_OVER = 0.65  # cells from the middle of an edge's cell to the true edge
HAIRLINE = 4  # cells within which no sample has room, on a line that is too fine for any disc


def room_in_patch(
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
        first = levels[:, :-1]
        second = levels[:, 1:]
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
