"""Samples land as dots and stay. Over them go the chains' heads, or the newest draws."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ...common.arrays import Ints, Points
from ...common.colors import Colors
from ...raster.canvas import Canvas
from ...raster.stencils import Dots
from ...sampling.trace import Run
from .. import schedule
from ..comets import Comet, comets
from ..ink import head_colors, make_dots, text_color
from ..routes import followable
from ..stage import Painter, Scene, Stage
from ..timeline import Frame

MOST_SPARKS = 8
CROSS = np.linspace(-1, 1, 13)[:, None, None] * np.array([(1, 1), (1, -1)])


def draw(run: Run, stage: Stage) -> Scene:
    run = followable(run, stage.settings)
    trace, view = run.trace, stage.view(run.target)
    dots = make_dots(run, stage, view)
    times = schedule.clock(len(trace.points), stage.settings.frames)
    shown = times.astype(np.intp)
    paint = partial(Canvas.draw_in_turns, dots=dots, stops=shown)
    heads = head_colors(dots.colors, stage)
    if trace.walked is None:
        overlay = _sparks(run, stage, dots, shown, heads[0])
        return accumulate(
            run, stage, shown, paint, overlay, dots.colors, [heads[0], text_color(stage)]
        )

    # Tails shorten as the chains outrun the eye.
    moves_a_frame = np.diff(times, prepend=0) / trace.chains
    look = Comet(moves=3, lengths=90 / (1 + (moves_a_frame / 1.3) ** 1.7), width=2.4, curved=False)
    overlay = comets(trace, stage, view, times, heads, look)
    return accumulate(run, stage, shown, paint, overlay, dots.colors, heads[:1])


def accumulate(
    run: Run,
    stage: Stage,
    shown: Ints,
    paint: Painter,
    overlay: Painter,
    inks: Colors,
    marks: ArrayLike = (),
) -> Scene:
    """Paint only each frame's new samples. The last frame has no overlay."""

    def frames() -> Iterator[Frame]:
        canvas = stage.canvas()
        overlays = islice(overlay(canvas), len(shown) - 1)
        for _ in paint(canvas):
            with canvas.briefly():
                next(overlays, None)
                yield canvas.frame()

    return Scene(frames, [run], shown, inks, marks)


def draw_crosses(
    canvas: Canvas, centres: Points, reach: float, color: Colors, opacity: float
) -> None:
    crosses = centres[:, None, None] + reach * CROSS
    canvas.stamp(crosses.reshape(-1, 2), 0.23 * reach, color, opacity)


def _sparks(run: Run, stage: Stage, dots: Dots, shown: Ints, color: Colors) -> Painter:
    """Independent draws have no head to follow: new dots flash, and misses leave a brief cross."""
    missed, view, unit = run.trace.missed, stage.view(run.target), stage.unit

    def overlay(canvas: Canvas) -> Iterator[None]:
        for start, stop in zip([0, 0, 0, *shown], shown, strict=False):
            newest = np.arange(max(start, stop - MOST_SPARKS), stop)
            if missed is not None:
                last = int(len(missed) * stop / shown[-1])
                centres = view(missed[max(0, last - min(stop - start + 2, MOST_SPARKS)) : last])
                draw_crosses(canvas, centres, 2.6 * unit, text_color(stage), 0.5)
            radii = unit * (2 + (newest - start) / max(stop - start, 1))
            canvas.stamp(dots.centres[newest], radii, color)
            yield

    return overlay
