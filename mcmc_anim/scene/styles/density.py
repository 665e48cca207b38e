"""The running histogram, with bins that split as samples arrive.

A bin shows the logo's colours at the strength of its count over its expected count. So the
picture is whole only where the samples have found it, and in the right numbers.
"""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from ...common.arrays import Floats, Ints, Points, pool
from ...common.colors import CLEAR, Colors, from_image, mix, over, pack, to_image
from ...sampling.run import Run
from .. import schedule
from ..ink import dot_colors, showing
from ..layout import Layout
from ..playback import Playback
from ..scene import ColorUse, Frame, Progress, Scene
from ..shapes import Bitmap

COARSEST = 16  # bins along the longer side, about
FINAL_COUNT = 40  # samples expected in a typical bin of the last frame
FADE = 0.45  # the share of each level's time spent fading to the next


def draw(run: Run, layout: Layout) -> Scene:
    frames, count = layout.frames, len(run.trace.points)
    logo, mass = _placed(run, layout)
    points = layout.view(run)(run.trace.points)
    shown = schedule.clock(count, frames).astype(np.intp)

    # Each level halves the side of the tiles that the logo is shown in. The bins follow them down
    # until they would hold too few samples to say anything.
    first = max(1, round(np.log2(max(layout.width, layout.height) / COARSEST)))
    least_bin = np.sqrt(FINAL_COUNT / (count * (mass**2).sum()))
    tiles = 2 ** np.arange(first, -1, -1)
    sides = np.maximum(tiles, 2 ** np.clip(np.round(np.log2(least_bin)), 0, first).astype(int))
    levels = np.linspace(0, 1, frames + 1)[1:] ** 1.7 * first

    def play() -> Iterator[Frame]:
        live: dict[int, _Level] = {}
        for position, seen in zip(levels, shown, strict=True):
            level, fade = int(position), schedule.ease((position % 1 - 1 + FADE) / FADE)
            live = {
                index: live.get(index)
                or _Level(logo, mass, tiles[index], sides[index], layout.background)
                for index in range(level, level + 1 + (fade > 0))
            }
            coarse, *fine = (each.show(points[:seen]) for each in live.values())
            pixels = mix(coarse, fine[0], np.array(256 * fade, np.uint32)) if fine else coarse
            yield Frame(passing=[Bitmap(pixels)])

    colors = ColorUse(dot_colors(run, Playback.of(run), layout), shades=12)
    return Scene(play, colors, [Progress(run.target, run.trace.points, shown)])


class _Level:
    def __init__(
        self, logo: Colors, mass: Floats, tile: int, side: int, background: Colors
    ) -> None:
        self._background = background
        self._shape, self._tile, self._side = logo.shape, int(tile), int(side)
        self._tiles = from_image(to_image(logo).reduce(self._tile))
        self._mass = pool(mass, self._side)
        self._tally, self._counted = np.zeros(self._mass.size), 0

    def show(self, points: Points) -> Colors:
        rows, columns = self._mass.shape
        x, y = (points[self._counted :] // self._side).astype(np.intp).T
        bins = np.ravel_multi_index((y, x), (rows, columns), "clip")
        self._tally += np.bincount(bins, minlength=len(self._tally))
        self._counted = len(points)
        # Falling short by no more than chance would costs a bin little.
        expected = len(points) * self._mass
        enough = np.maximum(expected - 3 * np.sqrt(expected), expected / 3)
        benefit = min(1, len(points) / 3000) ** 2  # for bins that expect next to nothing
        ratio = (self._tally.reshape(rows, columns) + benefit) / (enough + benefit + 1e-9)
        strength = np.rint(16 * ratio.clip(max=1) ** 0.7).astype(np.uint32) * 16
        strength = _enlarged(strength, self._side // self._tile, self._tiles.shape)
        return _enlarged(mix(self._background, self._tiles, strength), self._tile, self._shape)


def _enlarged(grid: Ints, times: int, shape: tuple[int, ...]) -> Ints:
    if times == 1:
        return grid
    return np.ascontiguousarray(
        grid.repeat(times, axis=1)[:, : shape[1]].repeat(times, axis=0)[: shape[0]]
    )


def _placed(run: Run, layout: Layout) -> tuple[Colors, Floats]:
    """The logo on the background, and the target's mass, at each pixel of the canvas."""
    target, view, size = run.target, layout.view(run), (layout.width, layout.height)
    extent = tuple(
        np.maximum(1, np.rint(view.scale * np.array([target.width, target.height]))).astype(int)
    )
    corner = tuple(np.rint(view.shift).astype(int))

    def place(image: Image.Image) -> Image.Image:
        canvas = Image.new(image.mode, size)
        canvas.paste(image.resize(extent, Image.Resampling.BILINEAR), corner)
        return canvas

    color = layout.look.color
    if isinstance(color, tuple):  # one ink shows lightness only by its strength
        ink, cover = pack(color), target.pmf / target.pmf.max()
    else:
        ink, cover = showing(run.artwork.ink_colors, run.artwork, layout), run.artwork.coverage()
    logo = mix(CLEAR, ink, np.rint(256 * cover).astype(np.uint32))
    mass = np.asarray(place(Image.fromarray(target.pmf.astype(np.float32)))) + np.float32(1e-20)
    return over(from_image(place(to_image(logo))), layout.background), mass / mass.sum()
