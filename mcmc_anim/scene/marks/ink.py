"""How much of the finished picture's ink the dots have laid, after each of them."""

import numpy as np

from ...common.arrays import Floats
from ...common.colors import unpack
from ...targets.artwork import Artwork
from ..shapes import Dots
from ..space.layout import Layout
from ..timing.playback import Playback
from .dot_colors import FAINTEST
from .dot_sizes import PLAIN_OVERLAP

ENOUGH_PROBES = 1500  # under ink, which measure a share to about 1%
MOST_LATTICES = 8
SHIFT = np.array([0.7549, 0.5698])  # of each lattice from the last, so that none lies on another
SOFT_RIM = 0.2  # pixels that anti-aliasing adds to a radius, as rims pile up


def ink_so_far(dots: Dots, played: Playback, artwork: Artwork, layout: Layout) -> Floats:
    """From 0 to 1. It is measured at probes, each of which counts for the first dot to cover it."""
    count = len(dots.radii)
    if layout.in_step:  # panels share the ink of independent draws, and so share one clock
        covered = 1 - np.exp(-PLAIN_OVERLAP * np.arange(1, count + 1) / count)
        return np.asarray(covered / covered[-1])

    radii = dots.radii + SOFT_RIM
    spacing = 2 * float(radii.max())  # so a dot can cover only its nearest probe
    x, y = np.ascontiguousarray(dots.centres.T / spacing, np.float32)
    reach = np.where(dots.opacities > 0, np.square(radii / spacing), 0)
    columns = int(x.max()) + 3
    firsts = np.empty(0, np.intp)
    for lattice in range(MOST_LATTICES):
        right, down = (lattice * SHIFT % 1).tolist()
        column = np.rint(x + right)
        row = np.rint(y + down)
        hits = np.flatnonzero((x + right - column) ** 2 + (y + down - row) ** 2 < reach)
        probes = row[hits].astype(np.intp) * columns + column[hits].astype(np.intp)
        first = np.full(probes.max(initial=0) + 1, count)
        np.minimum.at(first, probes, hits)
        firsts = np.append(firsts, first[first < count])
        if len(firsts) >= ENOUGH_PROBES:
            break

    strengths = np.ones(len(firsts))
    if layout.tonal:  # as on the picture's own paper, so that the themes of an SVG share a clock
        offsets = np.subtract(unpack(played.colors[firsts])[:, :3], artwork.paper)
        strengths = np.abs(offsets).sum(axis=1).clip(min=FAINTEST)
    ink: Floats = (np.bincount(firsts, strengths, count) + 1e-9).cumsum()
    return np.asarray(ink / ink[-1])
