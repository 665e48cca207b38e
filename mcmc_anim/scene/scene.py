"""What a style hands back: shapes, frame by frame."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Floats, Ints, Points
from ..common.colors import Colors
from ..sampling.run import Run
from .shapes import Group, Shape
from .space.layout import Layout, View


class Frame(NamedTuple):
    """Shapes in the order drawn."""

    lasting: Sequence[Shape] = ()  # stay for all later frames
    passing: Sequence[Shape] = ()  # lie over those, in this frame only
    pointers: Sequence[Shape] = ()  # likewise, but show the sampler at work, so no ending has them

    def within(self, group: Group) -> Self:
        return type(self)(*([group._replace(shapes=shapes)] if shapes else () for shapes in self))

    @classmethod
    def together(cls, frames: Sequence[Frame]) -> Self:
        layers = zip(*frames, strict=True)
        return cls._make([shape for shapes in layer for shape in shapes] for layer in layers)


class ColorUse(NamedTuple):
    """What an encoder must know before the first frame."""

    inks: Colors  # a fair sample of the colours that get drawn
    marks: Sequence[Colors] = ()  # a few more that must be exact: of heads, tails and text
    shades: int = 4  # steps that each ink needs between the background and itself
    moving: bool = False  # whether most of the ink is in another place in each frame

    @classmethod
    def together(cls, uses: Sequence[ColorUse]) -> Self:
        marks = [mark for use in uses for mark in use.marks]
        inks = np.concatenate([use.inks[:: 1 + len(use.inks) // 20_000] for use in uses])
        return cls(inks, marks, max(use.shades for use in uses), any(use.moving for use in uses))

    def adding(self, *marks: Colors) -> Self:
        return self._replace(marks=[*self.marks, *marks])


class Placement(NamedTuple):
    """Where a run is on the canvas, and which of its samples each frame shows."""

    run: Run
    points: Points  # in the order shown
    counts: Ints  # for each frame
    view: View
    area: Ints  # two corners that hold its samples, and nothing else that the film ends with
    heading: Floats | None = None  # (x, y), if the samples are laid down by a front that moves so

    @classmethod
    def of(cls, run: Run, points: Points, counts: Ints, layout: Layout) -> Self:
        area = np.array([(0, 0), (layout.width, layout.height)])
        return cls(run, points, counts, layout.view(run.input), area)


class Leaving(NamedTuple):
    """How a poster goes, over the first frames. It shows through discs that shrink."""

    shares: Floats  # of the discs' radius, in each of those frames
    over: Sequence[Sequence[Shape]]  # what is drawn over each
    sweep: Floats | None = None  # as a `Mask` has it

    def within(self, group: Group) -> Self:
        shift = 0 if self.sweep is None else self.sweep @ group.offset
        over = [[group._replace(shapes=shapes)] for shapes in self.over]
        return self._replace(shares=self.shares - shift, over=over)


class Scene(NamedTuple):
    play: Callable[[], Iterator[Frame]]  # from the start, each time that it is called
    colors: ColorUse
    placements: Sequence[Placement]
    leaving: Leaving | None = None  # if it has its own way to take a poster off
    stops: Sequence[bool] = ()  # for each frame, if only some are worth stepping to

    @property
    def even(self) -> bool:
        """Whether it has evenly spaced dots, in which the least displacement shows."""
        return any(each.run.trace.even for each in self.placements)

    def moved(self, offset: tuple[int, int], layout: Layout) -> Scene:
        """To its place on a larger canvas. Only pointers go outside the room that it had."""
        room = np.array([(0, 0), (layout.width, layout.height)])
        group = Group((), offset, room, bounds_only=True)
        wider = group._replace(clip=layout.canvas)
        placements = []
        for each in self.placements:
            view = each.view._replace(shift=each.view.shift + offset)
            placements.append(each._replace(view=view, area=each.area + offset))

        def play() -> Iterator[Frame]:
            for frame in self.play():
                yield frame.within(group)._replace(pointers=frame.within(wider).pointers)

        leaving = self.leaving.within(wider) if self.leaving else None
        return self._replace(play=play, placements=placements, leaving=leaving)

    def with_passing(self, shapes: Sequence[Shape]) -> Scene:
        """With these over every frame."""
        over = Frame(passing=shapes)
        return self._replace(play=lambda: (Frame.together([each, over]) for each in self.play()))

    def over(self, shapes: Sequence[Shape]) -> Scene:
        """With these under it from the first frame."""

        def play() -> Iterator[Frame]:
            for number, frame in enumerate(self.play()):
                yield frame if number else Frame.together([Frame(shapes), frame])

        return self._replace(play=play)
