"""Several panels side by side on one clock, each with its running distance to the target."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...common.labels import counted
from ...diagnostics.measures import Bins, running_mixing
from ...options.tables import STYLES
from ...sampling.run import Race, Runs
from ..scene import Frame, Scene
from ..space.layout import Layout
from .grid import Grid

# Shares of a header's height.
TITLE_TOP = 0.16
FIGURES_TOP = 0.64
FIGURES_SIZE = 0.25
SHORT_FIGURES_SIZE = 0.3  # without the ESS, which a style that fills its canvas shows itself
FIGURES_TINT = 192  # of 256, from the paper to the text


def draw(race: Race, layout: Layout, draw_part: Callable[[Runs, Layout], Scene]) -> Scene:
    grid = Grid.of([run.input for run in race.runs], len(race.parts), layout)
    waits = any(event.phase != "sampling" for run in race.runs for event in run.lesson)
    walks = any(run.trace.walked is not None for run in race.runs)
    panel = replace(grid.panel, plain=True, in_step=True, waits=waits, beside_a_chain=walks)
    fills = STYLES[layout.look.style].fills_canvas
    size = (SHORT_FIGURES_SIZE if fills else FIGURES_SIZE) * grid.header
    soft = layout.tint(FIGURES_TINT)

    def labelled(index: int, part: Runs) -> Scene:
        scene = grid.placed(index, draw_part(part, panel))
        title = grid.title(index, part.runs[0].title, TITLE_TOP)

        def play() -> Iterator[Frame]:
            lines = _figures(scene, with_ess=not fills)
            for frame, figures in zip(scene.play(), lines, strict=True):
                detail = grid.text(index, figures, FIGURES_TOP, size)._replace(color=soft)
                yield Frame.together([frame, Frame(passing=[title, detail])])

        return scene._replace(play=play)

    return grid.together([labelled(index, part) for index, part in enumerate(race.parts)])


def _figures(scene: Scene, with_ess: bool) -> list[str]:
    """For each frame, the samples so far and their distance to the target."""
    placed = scene.placements
    each = [
        Bins(one.run.target.grid).running_tv(one.run.plot.coordinates(one.points), one.counts)
        for one in placed
    ]
    distances = np.average(each, 0, [len(one.points) for one in placed])
    counts = np.sum([one.counts for one in placed], axis=0)
    walked = with_ess and len(placed) == 1 and placed[0].run.trace.walked is not None
    sizes = running_mixing(placed[0].run.trace, counts) if walked else [(None, None)] * len(counts)
    lines = []
    for count, distance, (ess, _) in zip(counts, distances, sizes, strict=True):
        figures = [counted(count, "sample")]
        if count:  # the distance is the share of the histogram that would have to move
            figures.append(f"histogram {distance:.1%} off")
        if ess:
            figures.append(f"ESS {ess:,.0f}")
        lines.append(", ".join(figures))
    return lines
