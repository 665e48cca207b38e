"""Samples land as dots and stay. Over them go the chains' heads, or the newest draws."""

from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Ints
from ..colors import Colors
from ..trace import Run
from . import schedule
from .canvas import Canvas
from .ink import Dots, head_colors, make_dots, text_color
from .routes import MOST_COMETS, Comet, comets
from .stage import Overlay, Scene, Stage

MOST_SPARKS = 14
CROSS = np.linspace(-1, 1, 9)[:, None, None] * np.array([(1, 1), (1, -1)])

Painter = Callable[[Canvas, slice], None]  # draws some of the samples


def draw(run: Run, stage: Stage) -> Scene:
    trace, view, frames = run.trace, stage.view(run.target), stage.settings.frames
    dots = make_dots(run, stage, view)
    shown = schedule.shown(trace, frames)
    heads = head_colors(dots.colors, MOST_COMETS, stage)
    if trace.walked is None:
        overlay, marks = _sparks(run, stage, dots, shown, heads[0]), [heads[0], text_color(stage)]
    else:
        # Tails shorten as the chains outrun the eye.
        moves_a_frame = np.diff(shown, prepend=0) / trace.chains
        look = Comet(moves=3, lengths=90 / (1 + moves_a_frame / 1.3), width=2.4, curved=False)
        overlay, marks = comets(trace, stage, view, heads, look), [*heads]
    return accumulate(stage, shown, dots.stamp, overlay, dots.colors, np.array(marks))


def accumulate(
    stage: Stage, shown: Ints, paint: Painter, overlay: Overlay, inks: Colors, marks: Colors
) -> Scene:
    """Paint only each frame's new samples. The last frame has no overlay."""

    def frames() -> Iterator[Colors]:
        lasting, passing = stage.canvas(), stage.canvas()
        for frame, (start, stop) in enumerate(zip([0, *shown], shown, strict=False)):
            paint(lasting, slice(start, stop))
            passing.reset(lasting.pixels)
            if frame < len(shown) - 1:
                overlay(passing, frame)
            yield passing.pixels

    return Scene(frames, shown, inks, marks)


def _sparks(run: Run, stage: Stage, dots: Dots, shown: Ints, color: Colors) -> Overlay:
    """Independent draws have no head to follow: new dots flash, and misses leave a brief cross."""
    missed, view, unit = run.trace.missed, stage.view(run.target), stage.unit

    def overlay(canvas: Canvas, frame: int) -> None:
        start, stop = shown[frame - 3] if frame >= 3 else 0, shown[frame]
        newest = np.arange(max(start, stop - MOST_SPARKS), stop)
        if missed is not None:
            last = int(len(missed) * stop / shown[-1])
            centres = view(missed[max(0, last - min(stop - start + 2, MOST_SPARKS)) : last])
            crosses = centres[:, None, None] + 2.6 * unit * CROSS
            canvas.stamp(crosses.reshape(-1, 2), 0.6 * unit, text_color(stage), 0.5)
        canvas.stamp(
            dots.centres[newest], unit * (2 + (newest - start) / max(stop - start, 1)), color
        )

    return overlay
