"""Samples land as dots and stay. Over them go a few slow walkers, or some draws and misses."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.colors import Colors
from ...sampling.run import Run
from ...sampling.trace import Misses
from ..marks.dot_colors import standout_colors
from ..marks.dot_sizes import layered, make_dots, photo_edge
from ..marks.ink import ink_so_far
from ..marks.walkers import Walkers, presence
from ..scene import ColorUse, Frame, Placement, Scene
from ..shapes import Dots, Group, Lines, Shape
from ..space.layout import Layout
from ..timing import schedule
from ..timing.playback import Playback

SPARK_FRAMES = 10  # for which a draw or a miss is marked
SPARK_EVERY = 2  # frames
SPARK_RADIUS, SPARK_RING, CROSS_REACH = 5.5, 1.45, 4.5  # units, times that radius, and units
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])

type Pointers = Callable[[], Iterator[list[Shape]]]


def draw(run: Run, layout: Layout) -> Scene:
    played = Playback.of(run)
    view = layout.view(run.input)
    dots = make_dots(run, played, layout, view)
    times = schedule.even_clock(ink_so_far(dots, played, run.artwork, layout), layout.frames)
    accents = standout_colors(dots.colors, layout)
    pointers: Pointers
    if run.plotted.walked is None:
        pointers = partial(_sparks, run, layout, dots._replace(colors=accents), times)
    else:
        walkers = Walkers.of(played, layout, view)
        pointers = partial(walkers.comets, played, layout, view, accents)
        order, times = walkers.landing(times, layout.in_step)
        dots = Dots(*(each.take(order, axis=0) for each in dots))
        played = played._replace(points=played.points.take(order, axis=0))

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


def _sparks(run: Run, layout: Layout, dots: Dots, times: Floats) -> Iterator[list[Shape]]:
    """Independent draws have no walker to follow: a few of them flash, and misses leave a cross."""
    record = run.plotted.record
    misses = record.points if isinstance(record, Misses) else np.empty((0, 2))
    misses = layout.view(run.input)(misses)
    newest: Ints = times.astype(np.intp) - 1
    for frame, size in enumerate(presence(layout)):
        born = np.arange(0, frame + 1, SPARK_EVERY)
        born = born[frame - born < SPARK_FRAMES]
        scale = size * layout.unit * np.sqrt(1 - (frame - born) / SPARK_FRAMES)
        drawn = dots.select(newest[born])
        ring = Dots.of(drawn.centres, SPARK_RING * SPARK_RADIUS * scale, layout.background)
        sparks = Dots.of(drawn.centres, SPARK_RADIUS * scale, drawn.colors)
        missed = misses[born * len(misses) // len(times)] if len(misses) else misses
        crossed = crosses(missed, size * CROSS_REACH * layout.unit, layout.text_color, 0.7)
        yield [crossed, ring, sparks] if size else []
