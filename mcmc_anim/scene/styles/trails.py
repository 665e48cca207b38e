"""Chains as comets with long, fading tails, over the dots that they leave."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...sampling.run import Run
from ..marks.comets import Tail, comets
from ..marks.dot_colors import accent_colors
from ..marks.dot_sizes import layered, make_dots
from ..scene import ColorUse, Scene
from ..shapes import Fade, Shape
from ..space.detail import Detail
from ..space.layout import Layout
from ..timing import schedule
from ..timing.playback import Playback, require_walk
from .dots import accumulate

PACE = 0.45  # moves in a frame, on average: slow enough for the eye to hold on to a comet
DIMMING = 0.45
BRIGHTENING = 0.25  # the last share of the frames


def draw(run: Run, layout: Layout) -> Scene:
    require_walk(run, "trails")
    count = len(run.plotted.points)
    frames = layout.frames
    view = layout.view(run.input)
    # Many stretches of the chains play at once, so none has to hurry.
    played = Playback.of(run, lanes=math.ceil(count / (PACE * max(frames, 3))))
    dots = make_dots(run, played, layout, view)
    times = schedule.clock(count, frames)
    accents = accent_colors(dots.colors, layout)
    # The dots stay dim under the comets. Toward the end the tails shorten and the dots brighten.
    left = np.minimum(1, np.arange(frames)[::-1] / (BRIGHTENING * frames))
    if layout.look.accent == "none":
        left = np.zeros_like(left)

    # On lettering the comets are few, fine and short, so that they keep to its strokes.
    room = Detail(run.input, view).room(run.plot.typical_points, math.ceil(12 * layout.unit))
    usual_room = np.sort(room)[len(room) // 2]  # np.median is slow to load
    boldness = float(np.interp(usual_room / layout.unit, (1, 9), (0, 1)))
    lengths = (22 + 130 * boldness) * left
    width = 1.5 + 2.3 * boldness
    heads = (0.55 + 0.35 * boldness) * np.sqrt(left)
    tail = Tail(
        moves=4, lengths=lengths, width=width, heads=heads, comets=round(14 + 18 * boldness)
    )

    def pointers() -> Iterator[list[Shape]]:
        # The comets keep their own, even pace along the first lanes.
        even = 1 + played.lanes * np.minimum(PACE * np.arange(frames), count / played.lanes)
        flying = comets(played, layout, view, even, accents, tail)
        for share, shapes in zip(np.rint(5 * left) / 5, flying, strict=True):
            yield [Fade(DIMMING * share), *shapes]

    colors = ColorUse(dots.colors, shades=9)
    return accumulate(run, played, layout, times, partial(layered, dots), pointers, colors)
