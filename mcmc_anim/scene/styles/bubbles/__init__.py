"""Each sample that finds room swells into a disc, large ones first, until the logo is packed."""

from collections.abc import Iterator

import numpy as np

from ....common.arrays import at
from ....common.pieces import label
from ....sampling.run import Run
from ...scene import ColorUse, Frame, Leaving, Placement, Scene
from ...shapes import Discs, Growth, Swelling
from ...space.layout import Layout
from ...timing.playback import Playback
from .packing import packed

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
