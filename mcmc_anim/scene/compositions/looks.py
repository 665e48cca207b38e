"""One picture in several styles side by side, each as it looks alone and under its name."""

from collections.abc import Callable
from dataclasses import replace

from ...sampling.run import Looks, Runs
from ..scene import Scene
from ..space.layout import Layout
from .grid import Grid

TITLE_TOP = 0.42  # as a share of the header's height


def draw(looks: Looks, layout: Layout, draw_part: Callable[[Runs, Layout], Scene]) -> Scene:
    grid = Grid.of([run.input for run in looks.runs], len(looks.parts), layout)
    scenes = []
    for index, (style, part) in enumerate(zip(looks.styles, looks.parts, strict=True)):
        panel = replace(grid.panel, look=replace(layout.look, style=style))
        scene = grid.placed(index, draw_part(part, panel))
        scenes.append(scene.with_passing([grid.title(index, style, TITLE_TOP)]))
    return grid.together(scenes)
