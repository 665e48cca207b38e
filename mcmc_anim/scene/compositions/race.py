"""Several panels side by side on one clock, each with its running distance to the target."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...common.arrays import Floats
from ...diagnostics.measures import Bins, running_mixing
from ...options.tables import STYLES
from ...sampling.run import Race, Runs
from ..scene import ColorUse, Frame, Scene
from ..shapes import Text
from ..space.layout import Layout, proportions, unit_of

PANEL_SIDE = 384  # unless --size says otherwise
HEADER = 0.15  # a label's height, as a share of its panel's width
# Shares of that height.
TITLE_TOP = 0.16
TITLE_SIZE = 0.36
FIGURES_TOP = 0.64
FIGURES_SIZE = 0.25
SHORT_FIGURES_SIZE = 0.3  # without the ESS, which a style that fills its canvas shows itself
TITLE_FIT = 1.5  # the largest font size, in the widths that the panel has for each letter
FIGURES_TINT = 192  # of 256, from the paper to the text
LEAST_WIDTH = 0.7  # of a panel, in its picture's longer side, to hold the label
MOST_IN_ONE_ROW = 3


def draw(race: Race, layout: Layout, draw_part: Callable[[Runs, Layout], Scene]) -> Scene:
    count = len(race.parts)
    size = np.array([layout.width, layout.height])
    shape = _panel_shape(proportions([run.input for run in race.runs], layout.look))
    columns = _columns(shape, count, size)
    rows = math.ceil(count / columns)
    scale = (size / _extent(shape, count, columns)).min()
    header = int(HEADER * shape[0] * scale)
    width = max(1, layout.width // columns)
    height = max(1, layout.height // rows - header)
    fills = STYLES[layout.look.style].fills_canvas
    if not fills:
        height = min(height, max(1, round(shape[1] * scale)))
    corner = (size - (columns * width, rows * (header + height))) // 2
    panel = replace(
        layout, width=width, height=height, unit=unit_of(width, height), plain=True, in_step=True
    )
    strong = layout.text_color
    soft = layout.tint(FIGURES_TINT)

    def labelled(index: int, part: Runs) -> Scene:
        row, column = divmod(index, columns)
        left, top = (corner + np.array([column * width, row * (header + height)])).tolist()
        scene = draw_part(part, panel).moved((left, top + header), panel)
        middle = left + width / 2
        label = part.runs[0].panel.title
        title = Text(
            label,
            middle,
            top + TITLE_TOP * header,
            min(TITLE_SIZE * header, TITLE_FIT * width / len(label)),
            strong,
            0.5,
            bold=True,
        )

        def play() -> Iterator[Frame]:
            for frame, figures in zip(
                scene.play(), _figures(scene, with_ess=not fills), strict=True
            ):
                detail = Text(
                    figures,
                    middle,
                    top + FIGURES_TOP * header,
                    (SHORT_FIGURES_SIZE if fills else FIGURES_SIZE) * header,
                    soft,
                    0.5,
                )
                yield Frame.together([frame, Frame(passing=[title, detail])])

        return scene._replace(play=play)

    scenes = [labelled(index, part) for index, part in enumerate(race.parts)]
    return Scene(
        lambda: map(Frame.together, zip(*(scene.play() for scene in scenes), strict=True)),
        ColorUse.together([scene.colors for scene in scenes]).adding(strong),
        [each for scene in scenes for each in scene.placements],
    )


def grid_proportions(picture: Floats, count: int) -> Floats:
    """The width and height of all the panels together, with a picture's longer side as 1."""
    columns = count if count <= MOST_IN_ONE_ROW else math.ceil(count / 2)
    return _extent(_panel_shape(picture), count, columns)


def _columns(shape: Floats, count: int, size: Floats) -> int:
    """As many as let the panels be largest."""
    return max(range(count, 0, -1), key=lambda n: float((size / _extent(shape, count, n)).min()))


def _panel_shape(picture: Floats) -> Floats:
    shape: Floats = np.maximum(picture, (LEAST_WIDTH, 0))
    return shape


def _extent(shape: Floats, count: int, columns: int) -> Floats:
    width, height = shape
    return np.array([columns * width, math.ceil(count / columns) * (height + HEADER * width)])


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
        figures = ["1 sample" if count == 1 else f"{count:,} samples", f"distance {distance:.3f}"]
        if ess:
            figures.append(f"ESS {ess:,.0f}")
        lines.append(", ".join(figures))
    return lines
