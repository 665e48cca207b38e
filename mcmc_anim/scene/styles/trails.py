"""Chains as comets with long, fading tails, over the dots that they leave."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...common.colors import mix
from ...raster.canvas import Canvas
from ...sampling.trace import Run
from .. import schedule
from ..comets import Comet, comets
from ..ink import make_dots
from ..routes import in_lanes
from ..stage import Scene, Stage
from .dots import accumulate

PACE = 0.45  # moves in a frame, on average: slow enough for the eye to hold on to a comet
VEIL = 140  # of 256
ENDING = 0.25  # of the film


def draw(run: Run, stage: Stage) -> Scene:
    count, frames = len(run.trace.points), stage.settings.frames
    # Many stretches of the chains play at once, so none has to hurry.
    run = in_lanes(run, math.ceil(count / (PACE * max(frames, 3))))
    view = stage.view(run.target)
    dots = make_dots(run, stage, view)
    times = schedule.clock(count, frames, rush=1.7)

    # The dots stay dim under the comets. At the end the tails draw in and the lights come up.
    left = np.minimum(1, np.arange(frames)[::-1] / (ENDING * frames))
    veils = np.rint(5 * left).astype(np.uint32) * VEIL // 5
    look = Comet(moves=4, lengths=150 * left, width=4)
    draw_comets = comets(run.trace, stage, view, times, dots.colors, look)

    def overlay(canvas: Canvas) -> Iterator[None]:
        flying = draw_comets(canvas)
        for veil in veils:
            canvas.reset(mix(canvas.pixels, stage.background, veil))
            yield next(flying)

    shown = times.astype(np.intp)
    paint = partial(Canvas.draw_in_turns, dots=dots, stops=shown)
    return accumulate(run, stage, shown, paint, overlay, dots.colors)._replace(shades=9)
