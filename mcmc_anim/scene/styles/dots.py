"""Samples land as dots and stay. Over them go the chains' heads, or the newest draws."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.colors import Colors
from ...sampling.run import Run
from ...sampling.trace import Misses
from ..marks.comets import Tail, comets
from ..marks.dot_colors import accent_colors
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Dots, Group, Lines, Shape
from ..space.layout import Layout
from ..timing import schedule
from ..timing.playback import FOLLOWED, Playback

MOST_SPARKS = 8
LONGEST_TAIL = 110  # units
HALVING_PACE = 3  # moves in a frame, at which tails are half as long
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])

Pointers = Callable[[], Iterator[list[Shape]]]


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run)
    view = layout.view(run.input)
    dots = make_dots(run, played, layout, view)
    times = schedule.clock(len(played.points), layout.frames)
    accents = accent_colors(dots.colors, layout)
    pace = schedule.pace(times, FOLLOWED)
    # On a clear canvas heads go sooner, since a frame that erases one must repeat all the ink.
    sizes = schedule.head_sizes(pace, sooner=layout.transparent)
    if layout.look.accent == "none":
        sizes = np.zeros_like(sizes)

    def pointers() -> Iterator[list[Shape]]:
        if run.plotted.walked is None:
            return _sparks(run, layout, dots._replace(colors=accents), times.astype(np.intp), sizes)
        lengths = LONGEST_TAIL / (1 + (pace / HALVING_PACE) ** 1.7)
        tail = Tail(moves=4, lengths=lengths, width=2.2, heads=sizes, curved=False)
        return comets(played, layout, view, times, accents, tail)

    shades = 2 if run.artwork.is_photo else 4
    colors = ColorUse(dots.colors, [accents[0], layout.text_color], shades)
    return accumulate(run, played, layout, times, partial(layered, dots), pointers, colors)


def accumulate(
    run: Run,
    played: Playback,
    layout: Layout,
    times: Floats,
    shapes_of: Callable[[slice], list[Shape]],
    pointers: Pointers,
    colors: ColorUse,
) -> Scene:
    """A scene in which each frame adds the shapes of the samples that have come due."""
    counts = times.astype(np.intp)
    edge = photo_edge(run, layout, layout.view(run.input))

    def play() -> Iterator[Frame]:
        for (start, stop), over in zip(pairwise([0, *counts]), pointers(), strict=True):
            yield Frame([Group(shapes_of(slice(start, stop)), clip=edge)], pointers=over)

    return Scene(play, colors, [Placement.of(run, played.points, counts, layout)])


def crosses(centres: Floats, reach: float, color: Colors, opacity: float) -> Lines:
    return Lines.of(centres[:, None, None] + reach * CROSS, 0.46 * reach, color, opacity)


def _sparks(
    run: Run, layout: Layout, dots: Dots, counts: Ints, sizes: Floats
) -> Iterator[list[Shape]]:
    """Independent draws have no head to follow: new dots flash, and misses leave a brief cross."""
    record = run.plotted.record
    view = layout.view(run.input)
    unit = layout.unit
    misses = record.points if isinstance(record, Misses) else np.empty((0, 2))
    for start, stop, size in zip([0, 0, 0, *counts], counts, sizes, strict=False):
        newest = np.arange(max(start, stop - MOST_SPARKS), stop)
        last = int(len(misses) * stop / counts[-1])
        missed = view(misses[max(0, last - min(stop - start + 2, MOST_SPARKS)) : last])
        radii = size * unit * (3.4 + 1.6 * (newest - start) / max(stop - start, 1))
        radii = np.minimum(radii, 1.5 * unit + 1.6 * dots.radii[newest])
        sparks = Dots.of(dots.centres[newest], radii, dots.colors[newest])
        yield [crosses(missed, 2.6 * unit, layout.text_color, 0.5 * size), sparks] if size else []
