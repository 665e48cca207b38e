"""Several samplers side by side on one clock, each with its running distance to the target."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.colors import mix
from ..diagnostics.figures import Bins
from ..options.settings import Settings
from ..raster.lettering import Lettering
from ..sampling.trace import Run
from .ink import text_color
from .stage import Scene, Stage, shape_of
from .timeline import Frame

PANEL_SIDE = 384  # unless --size says otherwise
HEADER = 0.15  # a label's height, as a share of its panel's width


def draw(
    panels: Sequence[Sequence[Run]],
    settings: Settings,
    draw_panel: Callable[[Sequence[Run], Stage], Scene],
) -> tuple[Stage, Scene]:
    size, columns, (width, height), header = _layout(
        len(panels), shape_of(panels[0], settings), settings
    )
    stage = Stage.of(panels[0], size, settings)
    rows = math.ceil(len(panels) / columns)
    corners = [
        (
            (stage.width - columns * width) // 2 + index % columns * width,
            (stage.height - rows * (header + height)) // 2 + index // columns * (header + height),
        )
        for index in range(len(panels))
    ]
    scenes = [draw_panel(runs, replace(stage, width=width, height=height)) for runs in panels]
    distances = [_running_tv(scene.runs, scene.shown) for scene in scenes]
    strong = text_color(stage)
    soft = mix(stage.background, strong, np.array(192, np.uint32))

    def frames() -> Iterator[Frame]:
        pixels = stage.canvas().pixels
        title, detail = Lettering(0.36 * header, bold=True), Lettering(0.25 * header)
        for frame, pictures in enumerate(zip(*(scene.frames() for scene in scenes), strict=True)):
            for index, (left, top) in enumerate(corners):
                below = top + header
                pixels[below : below + height, left : left + width] = pictures[index].pixels
                label = pixels[top:below, left : left + width]
                label[...] = stage.background
                title.write(label, panels[index][0].sampler, width / 2, 0.16 * header, strong, 0.5)
                shown, distance = scenes[index].shown[frame], distances[index][frame]
                figures = f"{shown:,} samples, distance {distance:.3f}"
                detail.write(label, figures, width / 2, 0.64 * header, soft, 0.5)
            yield Frame(pixels)

    inks = np.concatenate([scene.inks for scene in scenes])
    marks = np.concatenate([[strong], *(np.asarray(scene.marks, np.uint32) for scene in scenes)])
    return stage, Scene(frames, (), scenes[0].shown, inks, marks, scenes[0].shades)


def _layout(
    count: int, shape: Floats, settings: Settings
) -> tuple[tuple[int, int], int, tuple[int, int], int]:
    """Return the canvas's size, the number of columns, a panel's size and its label's height."""
    shape = np.array([max(shape[0], 0.7), shape[1]])  # wide enough for the label

    def extent(columns: int) -> Floats:
        panel: Floats = shape + np.array([0, HEADER * shape[0]])
        return panel * (columns, math.ceil(count / columns))

    if settings.size and len(settings.size) == 2:
        size = np.array(settings.size)
        columns = max(range(count, 0, -1), key=lambda n: float((size / extent(n)).min()))
    else:
        columns = count if count <= 3 else math.ceil(count / 2)
        scale = settings.size[0] / extent(columns).max() if settings.size else PANEL_SIDE
        size = np.maximum(np.rint(extent(columns) * scale), 2 * count).astype(int)
    scale = (size / extent(columns)).min()
    header = int(HEADER * shape[0] * scale)
    width = int(size[0]) // columns
    height = max(
        1, min(int(size[1]) // math.ceil(count / columns) - header, round(shape[1] * scale))
    )
    return (int(size[0]), int(size[1])), columns, (width, height), header


def _running_tv(runs: Sequence[Run], shown: Ints) -> Floats:
    counts = [len(run.trace.points) for run in runs]
    each = [
        Bins(run.target).running_tv(run.trace.points, shown * count // sum(counts))
        for run, count in zip(runs, counts, strict=True)
    ]
    distances: Floats = np.average(each, axis=0, weights=counts)
    return distances
