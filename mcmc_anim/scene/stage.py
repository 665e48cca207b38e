"""Where a style draws, and what it hands back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints, Points
from ..common.colors import CLEAR, NEAR_BLACK, VANISHING, WHITE, Colors, is_dark, pack, visibility
from ..options.kinds import RGB
from ..options.settings import Settings
from ..options.tables import STYLES
from ..raster.canvas import Canvas
from ..sampling.trace import Run
from ..target.target import Target
from .timeline import Frames

Painter = Callable[[Canvas], Iterator[None]]  # each step draws its part of the next frame


class Scene(NamedTuple):
    """A style's film. `Animation` describes the fields that it shares."""

    frames: Frames
    runs: Sequence[Run]  # with their samples in the order shown
    shown: Ints  # how many samples each frame shows
    inks: Colors
    marks: ArrayLike = ()
    shades: int = 4


class View(NamedTuple):
    """From a target's cells to the canvas's pixels."""

    scale: float
    shift: Floats

    def __call__(self, points: Points) -> Points:
        placed: Points = points * self.scale + self.shift
        return placed

    @classmethod
    def fitting(cls, target: Target, corner: ArrayLike, extent: ArrayLike) -> Self:
        """Centre the target's frame in a rectangle of the canvas, as large as fits."""
        scale = float((extent / (target.frame[1] - target.frame[0])).min())
        return cls(scale, np.add(corner, np.divide(extent, 2)) - target.frame.mean(axis=0) * scale)


@dataclass(frozen=True)
class Stage:
    width: int
    height: int
    paper: RGB  # what marks must show on: the background, or the logo's paper if there is none
    settings: Settings
    solid: bool = False  # whether the ink must be covered without gaps, whatever the picture

    @classmethod
    def of(cls, runs: Sequence[Run], size: tuple[int, int], settings: Settings) -> Self:
        paper, ink = runs[0].paper, settings.color
        if isinstance(settings.background, tuple):
            paper = settings.background
        elif isinstance(ink, tuple) and visibility(ink, paper) < VANISHING:
            paper = WHITE if is_dark(ink) else NEAR_BLACK
        return cls(*size, paper, settings)

    @property
    def background(self) -> Colors:
        return CLEAR if self.settings.transparent else pack(self.paper)

    @property
    def unit(self) -> float:
        """The size of marks: 1 on a canvas of about the default size."""
        return max(
            0.5, min(max(self.width, self.height), 1.5 * (self.width * self.height) ** 0.5) / 512
        )

    @property
    def tonal(self) -> bool:
        """Whether samples wear the picture's own tones."""
        return self.settings.color in ("logo", "channels")

    def view(self, target: Target) -> View:
        return View.fitting(target, (0, 0), (self.width, self.height))

    def canvas(self) -> Canvas:
        return Canvas(np.full((self.height, self.width), self.background, np.uint32))


def canvas_size(runs: Sequence[Run], settings: Settings) -> tuple[int, int]:
    if settings.size and len(settings.size) == 2:
        return settings.size[0], settings.size[1]
    side = settings.longer_side
    step = 2 if settings.trim else 1  # video likes even sides, and the margin has room to give
    width, height = (
        side if share == 1 else min(side, max(step, step * round(side * share / step)))
        for share in shape_of(runs, settings).tolist()
    )
    return width, height


def shape_of(runs: Sequence[Run], settings: Settings) -> Floats:
    """The width and height that hold every run's frame, with the longer one as 1."""
    extents = [run.target.frame[1] - run.target.frame[0] for run in runs]
    shape: Floats = np.max([extent / extent.max() for extent in extents], axis=0)
    return shape.clip(min=STYLES[settings.style].squareness)
