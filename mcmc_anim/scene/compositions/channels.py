"""One scene for each colour channel, printed over each other as cyan, magenta and yellow inks."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from ...common.colors import pack, unpack
from ...sampling.run import Channels, Runs
from ...targets.channels import ChannelArtwork
from ..scene import Frame, Scene
from ..shapes import Group
from ..space.layout import Layout


def draw(channels: Channels, layout: Layout, draw_part: Callable[[Runs, Layout], Scene]) -> Scene:
    runs = channels.runs
    plates = [run.artwork for run in runs if isinstance(run.artwork, ChannelArtwork)]
    scenes = [draw_part(run, layout) for run in runs]
    groups = [Group((), write_mask=0xFF << 8 * plate.channel) for plate in plates]

    def play() -> Iterator[Frame]:
        for frames in zip(*(scene.play() for scene in scenes), strict=True):
            yield Frame.together(list(map(Frame.within, frames, groups, strict=True)))

    # The picture's colours, and the same with one or two of the inks still missing.
    points = np.concatenate(
        [run.plotted.points[:: 1 + len(run.plotted.points) // 1500] for run in runs]
    )
    rgb = np.tile(layout.paper, (len(points), 1))
    for plate in plates:
        rgb[:, plate.channel] = unpack(plate.color_at(points))[:, plate.channel]
    few = rgb[:: 1 + len(rgb) // 60]
    subsets = np.resize(list(product([False, True], repeat=3)), few.shape)
    inks = pack(np.vstack([rgb, np.where(subsets, few, layout.paper)]))
    placements = [each for scene in scenes for each in scene.placements]
    return Scene(play, scenes[0].colors._replace(inks=inks, marks=()), placements)
