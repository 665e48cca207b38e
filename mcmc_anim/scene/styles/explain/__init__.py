"""The teaching view: a sampler's own record, replayed over a faint target.

Whatever is particular to a sampler comes in its events, so nothing here asks which one it is.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....sampling.events import Event, logged_steps
from ....sampling.run import Run
from ....targets.plot import CurvePlot
from ...marks.divergences import with_divergences
from ...marks.dot_colors import HUES
from ...scene import ColorUse, Frame, Placement, Scene
from ...shapes import Fade, Group, Shape
from ...space.layout import Layout
from .caption import caption
from .curve_diagram import CurveDiagram
from .diagram import Diagram
from .marks import CURRENT, VERDICTS, heat_colors
from .moves import history, move
from .replay import moments, stops
from .trace_plot import TracePlot


def draw(run: Run, layout: Layout) -> Scene:
    # A user's sampler may have recorded nothing; its samples can still be counted in.
    events = run.lesson or [
        Event("sampling", count, count) for count in logged_steps(1, len(run.trace.points))
    ]
    replay = moments(events, layout.frames, layout.in_step, layout.waits)
    diagram = (CurveDiagram if isinstance(run.plot, CurvePlot) else Diagram)(run, layout)
    traced = TracePlot(diagram, replay)
    area = np.rint(diagram.corners).astype(int)
    surroundings = area + np.rint(np.array([[-1], [1]]) * 12 * diagram.unit).astype(int)
    surroundings[1, 0] = area[1, 0]  # where a histogram may stand

    def play() -> Iterator[Frame]:
        drawn = 0
        frame = Frame()
        for number, moment in enumerate(replay):
            before = replay[number - 1]
            last = number == len(replay) - 1
            if number and not last and moment.same_as(before):  # a pause
                yield frame._replace(lasting=())
                continue
            lasting: list[Shape] = []
            if last:  # the samples end alone, without the target's shading under them
                lasting = [Fade(), *diagram.frame, *traced.frame]
                drawn = 0
            elif (
                not number
                or moment.event.density is not before.event.density
                or moment.event.phase != before.event.phase
            ):
                lasting = [Fade(), *diagram.backdrop(moment.event), *traced.frame]
                drawn = 0
            lasting.append(diagram.samples(slice(drawn, drawn := moment.kept)))
            figures, verdict = caption(diagram, moment)
            marks = Group([*history(diagram, moment), *move(diagram, moment)], clip=surroundings)
            frame = Frame(
                lasting,
                [*diagram.over(moment.event, moment.kept), *figures, *traced.shapes(moment)],
                [marks, *verdict],
            )
            yield frame

    hues = np.append(HUES, heat_colors(7)).repeat(1 + len(diagram.dots.colors) // 5000)
    inks = np.append(diagram.dots.colors, hues)
    colors = ColorUse(inks, [layout.text_color, CURRENT, *VERDICTS.values()], shades=24)
    counts = np.array([moment.kept for moment in replay])
    inside = area + np.array([(1, 2), (-2, 0)])  # clear of the histograms' base lines
    scene = Scene(play, colors, [Placement(run, run.plotted.points, counts, diagram.view, inside)])
    scene = scene._replace(stops=stops(replay))
    return with_divergences(scene, replace(layout, unit=diagram.unit))
