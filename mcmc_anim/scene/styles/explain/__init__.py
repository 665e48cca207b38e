"""The teaching view: a sampler's own record, replayed over a faint target.

Whatever is particular to a sampler comes in its events, so nothing here asks which one it is.
"""

from collections.abc import Iterator

import numpy as np

from ....sampling.events import Event, logged_steps
from ....sampling.facts import Centroids
from ....sampling.run import Run
from ...layout import Layout
from ...scene import ColorUse, Frame, Placement, Scene
from ...shapes import Fade, Shape
from .caption import caption
from .inset import inset
from .marginals import Marginals
from .marks import VERDICTS
from .plot import Plot
from .replay import moments


def draw(run: Run, layout: Layout) -> Scene:
    # A user's sampler may have recorded nothing; its samples can still be counted in.
    events = run.trace.events or [
        Event("sampling", count, count) for count in logged_steps(1, len(run.trace.points))
    ]
    replay, plot = moments(events, layout.frames, layout.in_step), Plot(run, layout)

    def play() -> Iterator[Frame]:
        marginals, drawn, shaded, frame = Marginals(plot), 0, None, Frame()
        for number, moment in enumerate(replay, 1):
            if 1 < number < len(replay) and moment.same_as(replay[number - 2]):  # a pause
                yield frame._replace(lasting=())
                continue
            lasting: list[Shape] = []
            density = run.target.pmf if moment.event.density is None else moment.event.density
            if number == len(replay):  # the samples end alone, without the target under them
                lasting, drawn = [Fade()], 0
            elif density is not shaded:
                lasting, drawn, shaded = [Fade(), plot.shading(density)], 0, density
            lasting.append(plot.dots.select(slice(drawn, drawn := moment.kept)))
            cells = [fact for fact in moment.event.facts if isinstance(fact, Centroids)]
            insets = [shape for fact in cells for shape in inset(plot, fact)]
            figures, verdict = caption(plot, moment)
            frame = Frame(
                lasting,
                [*marginals.shapes(moment.kept), *figures],
                [*plot.history(moment), *plot.move(moment), *insets, *verdict],
            )
            yield frame

    colors = ColorUse(plot.dots.colors, [layout.text_color, *VERDICTS.values()], shades=24)
    counts = np.array([moment.kept for moment in replay])
    return Scene(
        play,
        colors,
        [
            Placement(
                run,
                run.trace.points,
                counts,
                plot.view,
                np.rint(plot.corners).astype(int) + np.array([(1, 2), (-2, 0)]),
            )
        ],
    )
