"""The canvas, and where a target lies on it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints, Points
from ..common.colors import CLEAR, NEAR_BLACK, VANISHING, WHITE, Colors, is_dark, pack, visibility
from ..options.kinds import RGB
from ..options.stages import LookOptions
from ..options.tables import STYLES
from ..sampling.run import Run, Runs

MARGIN = 0.06  # around a trimmed logo, as a share of its longer side


class View(NamedTuple):
    """From a target's cells to the canvas's pixels."""

    scale: float
    shift: Floats

    def __call__(self, points: Points) -> Points:
        placed: Points = points * self.scale + self.shift
        return placed

    @classmethod
    def fitting(cls, framing: Floats, corner: ArrayLike, extent: ArrayLike) -> Self:
        """Centre two corners' rectangle in one of the canvas, as large as fits."""
        scale = float((extent / (framing[1] - framing[0])).min())
        return cls(scale, np.add(corner, np.divide(extent, 2)) - framing.mean(axis=0) * scale)


@dataclass(frozen=True)
class Layout:
    """The room that a style has, in pixels and in frames."""

    width: int
    height: int
    frames: int
    paper: RGB  # what marks must show on: the background, or the logo's paper if there is none
    look: LookOptions
    solid: bool = False  # whether the ink must be covered without gaps, whatever the picture
    plain: bool = False  # whether a dot stands for a sample and nothing else, as for comparing
    in_step: bool = False  # whether other panels must show as many samples in each frame

    @classmethod
    def of(cls, runs: Runs, size: tuple[int, int], frames: int, look: LookOptions) -> Self:
        paper, ink = runs.runs[0].artwork.paper, look.color
        if isinstance(look.background, tuple):
            paper = look.background
        elif isinstance(ink, tuple) and visibility(ink, paper) < VANISHING:
            paper = WHITE if is_dark(ink) else NEAR_BLACK
        return cls(*size, frames, paper, look)

    @property
    def transparent(self) -> bool:
        return self.look.transparent

    @property
    def background(self) -> Colors:
        return CLEAR if self.look.transparent else pack(self.paper)

    @property
    def text_color(self) -> Colors:
        return pack(WHITE if is_dark(self.paper) else NEAR_BLACK)

    @property
    def unit(self) -> float:
        """The size of marks: 1 on a canvas of about the default size."""
        side = min(max(self.width, self.height), 1.5 * float(np.sqrt(self.width * self.height)))
        return max(0.5, side / 512)

    @property
    def tonal(self) -> bool:
        """Whether dots wear the picture's tones, in sizes to suit. If not, all are alike."""
        return self.look.color in ("logo", "channels") and not self.plain

    def on_canvas(self, centres: Points, corners: Ints | None = None) -> Points:
        """A sample beyond the canvas, or beyond the given corners, shows at their edge."""
        return centres.clip(*([0, (self.width, self.height)] if corners is None else corners))

    def view(self, run: Run) -> View:
        return View.fitting(framing(run, self.look), (0, 0), (self.width, self.height))


def framing(run: Run, look: LookOptions) -> Floats:
    """The corners of what the film shows, in cells."""
    trimmed: Floats = run.target.corners + np.array([[-MARGIN], [MARGIN]]) * run.target.side
    return trimmed if look.trim else run.artwork.page


def canvas_size(runs: Runs, look: LookOptions) -> tuple[int, int]:
    if look.size and len(look.size) == 2:
        return look.size[0], look.size[1]
    side = look.longer_side
    step = 2 if look.trim else 1  # video likes even sides, and the margin has room to give
    width, height = (
        side if share == 1 else min(side, max(step, step * round(side * share / step)))
        for share in proportions(runs, look).tolist()
    )
    return width, height


def proportions(runs: Runs, look: LookOptions) -> Floats:
    """The width and height that hold every run's framing, with the longer one as 1."""
    extents = [np.ptp(framing(run, look), axis=0) for run in runs.runs]
    shape: Floats = np.max([extent / extent.max() for extent in extents], axis=0)
    return shape.clip(min=STYLES[look.style].squareness)
