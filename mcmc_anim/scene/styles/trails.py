"""Chains as comets with long, fading tails, over the dots that they leave."""

import math
from collections.abc import Iterator

import numpy as np

from ...sampling.run import Run
from .. import schedule
from ..comets import Tail, comets
from ..dot_sizes import make_dots
from ..layout import Layout
from ..playback import Playback, require_walk
from ..scene import ColorUse, Scene
from ..shapes import Fade, Shape
from .dots import accumulate

PACE = 0.45  # moves in a frame, on average: slow enough for the eye to hold on to a comet
DIMMING = 0.55
BRIGHTENING = 0.25  # the last share of the frames


def draw(run: Run, layout: Layout) -> Scene:
    require_walk(run, "trails")
    count, frames, view = len(run.trace.points), layout.frames, layout.view(run)
    # Many stretches of the chains play at once, so none has to hurry.
    played = Playback.of(run, lanes=math.ceil(count / (PACE * max(frames, 3))))
    dots = make_dots(run, played, layout, view)
    times = schedule.clock(count, frames, rush=1.7)
    # The dots stay dim under the comets. Toward the end the tails shorten and the dots brighten.
    left = np.minimum(1, np.arange(frames)[::-1] / (BRIGHTENING * frames))

    def pointers() -> Iterator[list[Shape]]:
        flying = comets(played, layout, view, times, dots.colors, Tail(4, 150 * left, width=4))
        for share, shapes in zip(np.rint(5 * left) / 5, flying, strict=True):
            yield [Fade(DIMMING * share), *shapes]

    colors = ColorUse(dots.colors, shades=9)
    return accumulate(run, played, layout, times, lambda new: [dots.select(new)], pointers, colors)
