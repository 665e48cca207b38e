"""Several panels side by side on one clock, each with its running distance to the target."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..common.arrays import Floats
from ..common.colors import mix
from ..diagnostics.measures import Bins
from ..options.stages import LookOptions
from ..sampling.run import Race, Runs
from .layout import Layout, proportions
from .scene import ColorUse, Frame, Scene
from .shapes import Group, Text

PANEL_SIDE = 384  # unless --size says otherwise
HEADER = 0.15  # a label's height, as a share of its panel's width


def draw(race: Race, layout: Layout, draw_part: Callable[[Runs, Layout], Scene]) -> Scene:
    count, size = len(race.parts), np.array([layout.width, layout.height])
    columns, panel = _columns(race, layout.look), _panel_shape(race, layout.look)
    rows = math.ceil(count / columns)
    scale = (size / _extent(race, layout.look, columns)).min()
    header, width = int(HEADER * panel[0] * scale), layout.width // columns
    height = max(1, min(layout.height // rows - header, round(panel[1] * scale)))
    corner = (size - (columns * width, rows * (header + height))) // 2
    strong = layout.text_color
    soft = mix(layout.background, strong, np.array(192, np.uint32))

    def play_panel(index: int) -> Iterator[Frame]:
        scene, label = scenes[index], race.parts[index].runs[0].panel.label
        row, column = divmod(index, columns)
        left, top = (corner + np.array([column * width, row * (header + height)])).tolist()
        place = Group((), (left, top + header), np.array([(0, 0), (width, height)]))
        middle, counts = left + width / 2, sum(each.counts for each in scene.progress)
        title = Text(label, middle, top + 0.16 * header, 0.36 * header, strong, 0.5, bold=True)
        for frame, shown, distance in zip(
            scene.play(), np.asarray(counts), _running_tv(scene), strict=True
        ):
            figures = f"{shown:,} samples, distance {distance:.3f}"
            detail = Text(figures, middle, top + 0.64 * header, 0.25 * header, soft, 0.5)
            yield Frame.together([frame.within(place), Frame(passing=[title, detail])])

    def play() -> Iterator[Frame]:
        return map(Frame.together, zip(*map(play_panel, range(count)), strict=True))

    each_panel = replace(layout, width=width, height=height, plain=True, in_step=True)
    scenes = [draw_part(part, each_panel) for part in race.parts]
    colors = ColorUse.together([scene.colors for scene in scenes])
    progress = [each for scene in scenes for each in scene.progress]
    return Scene(play, colors._replace(marks=[strong, *colors.marks]), progress)


def canvas_size(race: Race, look: LookOptions) -> tuple[int, int]:
    if look.size and len(look.size) == 2:
        return look.size[0], look.size[1]
    extent = _extent(race, look, _columns(race, look))
    scale = look.size[0] / extent.max() if look.size else PANEL_SIDE
    width, height = np.maximum(np.rint(extent * scale), 2 * len(race.parts)).astype(int).tolist()
    return width, height


def _columns(race: Race, look: LookOptions) -> int:
    count, size = len(race.parts), np.array(look.size or [])
    if len(size) == 2:
        return max(range(count, 0, -1), key=lambda n: float((size / _extent(race, look, n)).min()))
    return count if count <= 3 else math.ceil(count / 2)


def _panel_shape(race: Race, look: LookOptions) -> Floats:
    shape: Floats = np.maximum(proportions(race, look), (0.7, 0))  # wide enough for the label
    return shape


def _extent(race: Race, look: LookOptions, columns: int) -> Floats:
    width, height = _panel_shape(race, look)
    rows = math.ceil(len(race.parts) / columns)
    return np.array([columns * width, rows * (height + HEADER * width)])


def _running_tv(scene: Scene) -> Floats:
    each = [Bins(target).running_tv(points, counts) for target, points, counts in scene.progress]
    distances: Floats = np.average(each, 0, [len(each.points) for each in scene.progress])
    return distances
