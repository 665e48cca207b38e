"""Samples land as dots and stay. Over them go the chains' heads, or the newest draws."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.colors import Colors
from ...sampling.run import Run
from ...sampling.trace import Misses
from .. import schedule
from ..comets import Tail, comets
from ..dot_colors import head_colors
from ..dot_sizes import make_dots, photo_edge
from ..layout import Layout
from ..playback import Playback
from ..scene import ColorUse, Frame, Progress, Scene
from ..shapes import Dots, Group, Lines, Shape

MOST_SPARKS = 8
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])

Pointers = Callable[[], Iterator[list[Shape]]]


def draw(run: Run, layout: Layout) -> Scene:
    played, view = Playback.of(run), layout.view(run)
    dots = make_dots(run, played, layout, view)
    times = schedule.clock(len(played.points), layout.frames)
    heads = head_colors(dots.colors, layout)

    def pointers() -> Iterator[list[Shape]]:
        if run.trace.walked is None:
            return _sparks(run, layout, dots, times.astype(np.intp), heads[0])
        # Tails shorten as the chains outrun the eye.
        moves_a_frame = np.diff(times, prepend=0) / played.lanes
        lengths = 90 / (1 + (moves_a_frame / 1.3) ** 1.7)
        return comets(played, layout, view, times, heads, Tail(3, lengths, 2.4, curved=False))

    colors = ColorUse(dots.colors, [heads[0], layout.text_color])
    return accumulate(run, played, layout, times, lambda new: [dots.select(new)], pointers, colors)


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
    counts, edge = times.astype(np.intp), photo_edge(run, layout, layout.view(run))

    def play() -> Iterator[Frame]:
        for (start, stop), over in zip(pairwise([0, *counts]), pointers(), strict=True):
            yield Frame([Group(shapes_of(slice(start, stop)), clip=edge)], pointers=over)

    return Scene(play, colors, [Progress(run.target, played.points, counts)])


def crosses(centres: Floats, reach: float, color: Colors, opacity: float) -> Lines:
    return Lines.of(centres[:, None, None] + reach * CROSS, 0.46 * reach, color, opacity)


def _sparks(
    run: Run, layout: Layout, dots: Dots, counts: Ints, color: Colors
) -> Iterator[list[Shape]]:
    """Independent draws have no head to follow: new dots flash, and misses leave a brief cross."""
    record, view, unit = run.trace.record, layout.view(run), layout.unit
    misses = record.points if isinstance(record, Misses) else np.empty((0, 2))
    for start, stop in zip([0, 0, 0, *counts], counts, strict=False):
        newest = np.arange(max(start, stop - MOST_SPARKS), stop)
        last = int(len(misses) * stop / counts[-1])
        missed = view(misses[max(0, last - min(stop - start + 2, MOST_SPARKS)) : last])
        radii = unit * (2 + (newest - start) / max(stop - start, 1))
        yield [
            crosses(missed, 2.6 * unit, layout.text_color, 0.5),
            Dots.of(dots.centres[newest], radii, color),
        ]
