"""Chains as comets with long, fading tails, over the dots that they leave."""

import numpy as np

from ..colors import mix
from ..trace import Run
from . import schedule
from .canvas import Canvas
from .dots import accumulate
from .ink import HUES, make_dots
from .routes import MOST_COMETS, Comet, comets
from .stage import Scene, Stage

VEIL = 150  # of 256
ENDING = 0.12  # of the film


def draw(run: Run, stage: Stage) -> Scene:
    trace, view, frames = run.trace, stage.view(run.target), stage.settings.frames
    dots = make_dots(run, stage, view)
    colors = HUES.take(range(MOST_COMETS), mode="wrap")
    # The dots stay dim under the comets. At the end the tails draw in and the lights come up.
    left = np.minimum(1, np.arange(frames)[::-1] / (ENDING * frames))
    veils = np.rint(4 * left).astype(np.uint32) * VEIL // 4
    draw_comets = comets(trace, stage, view, colors, Comet(moves=14, lengths=260 * left, width=4.2))

    def overlay(canvas: Canvas, frame: int) -> None:
        canvas.reset(mix(canvas.pixels, stage.background, veils[frame, ...]))
        draw_comets(canvas, frame)

    shown = schedule.shown(trace, frames)
    return accumulate(stage, shown, dots.stamp, overlay, dots.colors, HUES)._replace(shades=8)
