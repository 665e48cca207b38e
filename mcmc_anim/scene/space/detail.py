"""How fine a picture is on its canvas, and so how many samples it needs."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Bools, Floats, Ints, Points, at, dilate, erode, pool
from ...options.stages import DEFAULT_SIDE
from ...options.tables import STYLES
from ...targets.input import Input
from .layout import Layout, View

EDGE_STEP, TONE_STEP = 40, 30  # in levels: between neighbours, and anywhere under one dot
PALER = 4  # a place is much paler if it lacks one part in so many of the ink, and a tone step
BLOCK = 12  # pixels
LEAST_SAMPLES = 10_000
CHEAP_SAMPLES = 22_000, 50_000  # for plain shapes, and for lettering
PLAIN_TO_LETTERING = 0.27, 0.4  # in `Detail.fineness`
MOST_SAMPLES = 150_000  # on a canvas of the default size
PHOTO_FACTOR = 1.6  # a photo may have this many times more
PLAIN_TO_FINE = 0.3, 0.6  # in `Detail.fineness`
PLAIN_RATE, FINE_RATE = 0.22, 2.6  # samples for each pixel of ink
MOST_ROOM = 40  # pixels


class Detail:
    """A picture's edges, at the pixels of the canvas."""

    def __init__(self, input: Input, view: View) -> None:
        artwork = input.artwork
        self._view = view
        corners = view(artwork.corners)
        if artwork.is_photo:  # it is cut off at its border, so that is no edge
            corners = corners + np.array([[2], [-1]])
        self._corner = np.floor(corners[0]) - 1
        x, y = (
            (np.arange(low, max(high, low + 1) + 1) + 0.5 - shift) / view.scale
            for low, high, shift in zip(self._corner, corners[1], view.shift, strict=True)
        )
        bands = np.moveaxis(artwork.resampled(x, y), -1, 0).astype(np.int16, order="C")
        self._gray = ((bands[0] + 2 * bands[1] + bands[2]) // 4).astype(np.uint8)
        self._paper = np.int16(np.dot(artwork.paper, (1, 2, 1)) // 4)
        self.edges: Bools = np.zeros(self._gray.shape, bool)
        for edges, levels in ((self.edges, bands), (self.edges.T, bands.swapaxes(1, 2))):
            step = np.abs(levels[:, 1:] - levels[:, :-1]).max(axis=0) > EDGE_STEP
            edges[1:] |= step
            edges[:-1] |= step

    def room(self, points: Points, most: int) -> Floats:
        """How many pixels around each point, up to `most`, have about its colour."""
        lightest = np.where(self.edges, 255, self._gray)
        darkest = np.where(self.edges, 0, self._gray)
        room = np.zeros(self._gray.shape, np.uint8)
        for _ in range(min(most, MOST_ROOM)):
            room += lightest - darkest < TONE_STEP  # counts the rounds in which it is even
            lightest = dilate(lightest)
            darkest = erode(darkest)
        return at(room, self._view(points) - self._corner).astype(np.float32)

    def room_from_pale(self, points: Points, most: int) -> Floats:
        """How far each point is from a place with much less ink, or infinity if beyond `most`."""
        palest = np.abs(self._gray - self._paper).astype(np.uint8)
        pale = palest - palest // PALER
        room = np.zeros(palest.shape, np.uint8)
        for _ in range(most):
            palest = erode(palest)
            room += np.maximum(palest, pale) - palest < TONE_STEP
        rounds = at(room, self._view(points) - self._corner)
        return np.where(rounds < most, rounds + np.float32(0.5), np.inf)

    @property
    def fineness(self) -> float:
        """The share of pixels that are edges, where they crowd: 0.25 for a plain outline."""
        blocks: Ints = pool(self.edges, BLOCK, dtype=int)
        busy = np.sort(blocks[blocks > 0])
        return float(busy[len(busy) * 93 // 100]) / BLOCK**2 if len(busy) else 0


def enough_samples(inputs: Sequence[Input], layout: Layout) -> int:
    """As many as make the finest and the palest parts of a picture read, in all its channels."""
    style = STYLES[layout.look.style]
    # Enlarging a picture adds no detail, and makes its pixels look like some.
    view = layout.view(inputs[0])
    artwork = inputs[0].artwork
    longest = max(2 * max(artwork.image.size), DEFAULT_SIDE)
    view = view._replace(scale=min(view.scale, longest / np.ptp(artwork.corners, axis=0).max()))
    fineness = Detail(inputs[0], view).fineness
    per_pixel = np.interp(fineness, PLAIN_TO_FINE, (PLAIN_RATE / layout.unit**1.5, FINE_RATE))
    cheap = np.interp(fineness, PLAIN_TO_LETTERING, CHEAP_SAMPLES)
    if artwork.is_photo:
        per_pixel = FINE_RATE
    needs = []
    for each in inputs:
        pale, typical = each.plot.typical_heights((0.1, 0.5))
        pixels = view.scale**2 / max(pale, typical / 4) / each.share
        most = MOST_SAMPLES * layout.unit**0.7
        if each.artwork.is_photo:
            most *= PHOTO_FACTOR
        needs.append(np.clip(per_pixel * pixels, min(cheap, 4 * pixels), most))
    wanted = max(needs) * style.samples_factor
    return int(np.clip(round(wanted, -3), LEAST_SAMPLES, style.most_samples))
