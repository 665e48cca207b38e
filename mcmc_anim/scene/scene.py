"""What a style hands back: shapes, frame by frame."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Ints, Points
from ..common.colors import Colors
from ..target.target import Target
from .shapes import Group, Shape


class Frame(NamedTuple):
    """Shapes in the order drawn."""

    lasting: Sequence[Shape] = ()  # stay for all later frames
    passing: Sequence[Shape] = ()  # lie over those, in this frame only
    pointers: Sequence[Shape] = ()  # likewise, but show the sampler at work, so no ending has them

    def within(self, group: Group) -> Self:
        return type(self)(*([group._replace(shapes=shapes)] if shapes else () for shapes in self))

    @classmethod
    def together(cls, frames: Sequence["Frame"]) -> Self:
        layers = zip(*frames, strict=True)
        return cls._make([shape for shapes in layer for shape in shapes] for layer in layers)


class ColorUse(NamedTuple):
    """What a format with a palette must know before the first frame."""

    inks: Colors  # a fair sample of the colours that get drawn
    marks: Sequence[Colors] = ()  # a few more that must be exact: of heads, tails and text
    shades: int = 4  # steps that each ink needs between the background and itself

    @classmethod
    def together(cls, uses: Sequence["ColorUse"]) -> Self:
        marks = [mark for use in uses for mark in use.marks]
        return cls(np.concatenate([use.inks for use in uses]), marks, max(u.shades for u in uses))


class Progress(NamedTuple):
    """Which of a run's samples each frame shows."""

    target: Target
    points: Points  # in the order shown
    counts: Ints  # for each frame


class Scene(NamedTuple):
    play: Callable[[], Iterator[Frame]]  # from the start, each time that it is called
    colors: ColorUse
    progress: Sequence[Progress]
