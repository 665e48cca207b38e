"""One film for each colour channel, printed over each other as cyan, magenta and yellow inks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ..common.colors import pack, unpack
from ..sampling.trace import Run
from .stage import Scene, Stage
from .timeline import Frame


def draw(runs: Sequence[Run], stage: Stage, style: Callable[[Run, Stage], Scene]) -> Scene:
    channels = [run.channel or 0 for run in runs]
    scenes = []
    for run, channel in zip(runs, channels, strict=True):
        level = stage.paper[channel]
        scenes.append(style(run, replace(stage, paper=(level, level, level), solid=True)))

    def frames() -> Iterator[Frame]:
        printed = stage.canvas().pixels
        for plates in zip(*(scene.frames() for scene in scenes), strict=True):
            for plate, channel in zip(plates, channels, strict=True):
                unpack(printed)[..., channel] = unpack(plate.pixels)[..., channel]
            yield Frame(printed)

    # The picture's colours, and the same with one or two of the inks still missing.
    points = np.concatenate([run.trace.points[:1500] for run in runs])
    rgb = np.tile(stage.paper, (len(points), 1))
    for run, channel in zip(runs, channels, strict=True):
        rgb[:, channel] = unpack(run.target.color_at(points))[:, channel]
    few = rgb[:: 1 + len(rgb) // 60]
    subsets = np.resize(list(product([False, True], repeat=3)), few.shape)
    inks = pack(np.vstack([rgb, np.where(subsets, few, stage.paper)]))
    played, shown = [scene.runs[0] for scene in scenes], sum(scene.shown for scene in scenes)
    return Scene(frames, played, np.asarray(shown), inks, (), scenes[0].shades)
