"""The size of each dot of a stipple."""

import math

import numpy as np

from ...common.arrays import Floats, Points, at
from ...common.colors import LUMA, unpack
from ...sampling.run import Run
from ..space.layout import Layout, View

STIPPLE_COVER = 0.56  # of flat ink. Even dots touch at 0.9.
TONED_STIPPLE_COVER = 0.85  # of shaded artwork
# Paper between the dots would make a logo's colours pale, so there they leave only small gaps.
COLOR_COVER = 1.0
SOFT_RIMS = 0.2  # pixels of radius that close the seam where two anti-aliased rims meet
LEAST_CHROMA = 30  # levels between its channels, for a colour not to be grey
COLORED_SHARE = 0.02  # of the samples, for a logo to be in colour
MOST_GROWTH = 3.5  # of any dot on pale ink
LARGEST = 1 / 20  # radius of any dot, as a share of the canvas's longer side


def stipple_radii(run: Run, points: Points, layout: Layout, view: View) -> Floats:
    """Even dots need not overlap, so each one can be seen."""
    count = len(points)
    color = layout.look.color
    artwork = run.artwork
    typical, high = run.plot.typical_heights([0.5, 0.7])
    largest = LARGEST * max(layout.width, layout.height)
    if layout.tonal:
        heights = at(run.plot.plateaus, points).clip(min=typical / MOST_GROWTH**2)
        if _is_color_logo(run):
            closed = view.scale * np.sqrt(COLOR_COVER / (math.pi * count * heights))
            grown: Floats = closed + SOFT_RIMS / closed.clip(min=1)  # large dots need less
            return grown.clip(max=largest)
        areas = (TONED_STIPPLE_COVER if artwork.has_tones else STIPPLE_COVER) / (count * heights)
    elif artwork.has_tones and isinstance(color, tuple):
        # Equal dots whose total area is the picture's total darkness reproduce its tones.
        strength = max(np.abs(np.subtract(color, layout.paper)) @ LUMA, artwork.contrast.max())
        areas = np.full(count, artwork.darkness / strength / count)
    else:
        areas = np.full(count, STIPPLE_COVER / (count * high))
    squares = areas * view.scale**2 / math.pi - 1 / 12  # anti-aliasing adds that much
    radii: Floats = np.sqrt(squares.clip(min=0.4**2)).clip(max=largest)
    return radii


def _is_color_logo(run: Run) -> bool:
    chroma = np.ptp(unpack(run.colors)[:, :3], axis=1)
    return not run.artwork.is_photo and float(np.mean(chroma > LEAST_CHROMA)) > COLORED_SHARE
