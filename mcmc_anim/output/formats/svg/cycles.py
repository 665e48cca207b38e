"""Dots that repeat their flight. Each runs on its own time, so the film's end is no event."""

import numpy as np

from ....scene.cycle import Cycle
from ....scene.window import Window
from .drawing import Drawing
from .paths import dots_path, number

WIDTH_STEPS = 60  # in a cycle; smoothly changing widths cost Chromium several times more


def cycling(cycle: Cycle, period: float, window: Window, drawing: Drawing) -> str:
    """Dots that start together and are equally large share a width, and one path for a colour."""
    colors = cycle.poses[0].colors
    places = np.array([drawing.placed(pose.centres, window) for pose in cycle.poses])
    radii = np.array([pose.radii for pose in cycle.poses])
    largest = radii.max(axis=0)
    groups = []
    for (delay, width), together in drawing.alike(cycle.delays, drawing.widths(2 * largest)):
        # Starting before the film does, it is under way in the first frame.
        timing = f'begin="{(delay - 1) * period:.3f}s" dur="{period:.3f}s" repeatCount="indefinite"'
        growth = (radii[:, together] / largest[together]).mean(axis=1)
        steps = width * np.interp(np.linspace(0, 1, WIDTH_STEPS), cycle.times, growth)
        widths = f'calcMode="discrete" values="{";".join(map(number, steps.round(1)))}"'
        markup = f'<animate attributeName="stroke-width" {timing} {widths}/>'
        for (color,), some in drawing.alike(colors[together]):
            members = together[some]
            members = members[drawing.in_reading_order(places[0, members])]
            shapes = [dots_path(each[members]) for each in places]
            if len(set(shapes)) == 1:
                markup += f'<path class="c{color}" d="{shapes[0]}"/>'
            else:
                motion = f'<animate attributeName="d" {timing} values="{";".join(shapes)}"/>'
                markup += f'<path class="c{color}">{motion}</path>'
        groups.append(f"<g>{markup}</g>")
    return "".join(groups)
