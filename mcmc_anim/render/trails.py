"""Chains as comets with long, fading tails, over the dots that they leave."""

from ..trace import Run
from . import schedule
from .canvas import Canvas
from .dots import accumulate
from .ink import HUES, make_dots
from .routes import MOST_COMETS, Comets
from .stage import Scene, Stage


def draw(run: Run, stage: Stage) -> Scene:
    trace, view, frames = run.trace, stage.view(run.target), stage.settings.frames
    dots = make_dots(run, stage, view)
    colors = HUES.take(range(MOST_COMETS), mode="wrap")
    comets = Comets(trace, stage, view, colors)
    times = schedule.clock(len(trace.points), frames)

    def overlay(canvas: Canvas, frame: int) -> None:
        # The tails draw in over the last frames, so that the ending is no surprise.
        left = min(1, (frames - 1 - frame) / (0.12 * frames))
        comets.draw(canvas, times[frame], moves=10, length=190 * left, width=3.4, curved=True)

    shown = schedule.shown(trace, frames)
    return accumulate(stage, shown, dots.stamp, overlay, dots.colors, HUES)._replace(shades=5)
