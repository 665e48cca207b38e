"""What a frame shows: the lasting picture, with passing shapes over it.

Most of a frame is like the one before, so only the pixels of what came or went are drawn again.
A frame with a swarm, a bitmap or a fade is quicker to draw whole.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from ..common.arrays import Ints
from ..scene.shapes import Dots, Group, Lines, Rectangles, Shape, Text, Uncovered
from ..scene.window import Window
from .canvas import Canvas
from .stencils import Stencil

MOST_KEPT = 500  # dots or lines in a shape. A larger one is in motion, and will not come again.

type Stencils = dict[Hashable, list[Stencil]]  # by the keys of their shapes


class _Layer(NamedTuple):
    shape: Shape
    window: Window
    key: Hashable = None  # equal for shapes that look alike; None if it is drawn afresh each time

    @classmethod
    def of(cls, shape: Shape, window: Window) -> Self:
        is_small = isinstance(shape, Dots | Lines) and len(shape.colors) <= MOST_KEPT
        if is_small or isinstance(shape, Text | Rectangles):
            return cls(shape, window, (_key(shape), _key(window)))
        return cls(shape, window)


class Screen:
    def __init__(self, lasting: Canvas, blank: Canvas) -> None:
        self.pixels = blank.pixels
        self._lasting = lasting
        self._canvas = blank
        self._previous = blank.pixels.copy()
        self._stencils: Stencils = {}  # of the frame before, in its order
        self._had_only_stencils = True
        self._shown: list[tuple[Shape, Window]] = []

    def show(self, shapes: Iterable[Shape]) -> Ints:
        """Return the flat places that differ from the frame before."""
        shown = list(_ungrouped(shapes, self._canvas.whole))
        if _are_the_same(shown, self._shown) and not self._lasting.touched.any():  # a pause
            return np.empty(0, np.intp)
        self._shown = shown
        layers = [_Layer.of(shape, window) for shape, window in shown]
        before = self._stencils
        self._stencils = {each.key: self._stencils_of(each) for each in layers if each.key}
        has_only_stencils = all(each.key for each in layers)
        if has_only_stencils and self._had_only_stencils:
            changed = self._draw_differences(layers, before)
        else:
            changed = self._draw_all(layers)
        self._had_only_stencils = has_only_stencils
        self._previous.ravel()[changed] = self.pixels.take(changed)
        return changed

    def _draw_all(self, layers: list[_Layer]) -> Ints:
        self.pixels[...] = self._lasting.pixels
        self._lasting.touched[...] = False
        if masks := [each.shape.mask for each in layers if isinstance(each.shape, Uncovered)]:
            self._canvas.keep_only(masks)
        for shape, window, key in layers:
            if key is None:
                self._canvas.draw([shape], window)
            for stencil in self._stencils.get(key, ()):
                self._canvas.paint(stencil, window)
        return np.flatnonzero(self.pixels != self._previous)

    def _draw_differences(self, layers: list[_Layer], before: Stencils) -> Ints:
        kept = _kept(list(before), list(self._stencils))
        is_stale = self._lasting.touched.ravel()
        for key, stencils in (self._stencils | before).items():
            if key not in kept:
                for stencil in stencils:
                    is_stale[stencil.places] = True

        stale = np.flatnonzero(is_stale)
        self.pixels.ravel()[stale] = self._lasting.pixels.take(stale)
        for _, window, key in layers:
            for stencil in self._stencils[key]:
                if key in kept:
                    stencil = stencil.select(is_stale.take(stencil.places).nonzero()[0])
                self._canvas.paint(stencil, window)
        is_stale[stale] = False
        changed: Ints = stale[self._previous.take(stale) != self.pixels.take(stale)]
        return changed

    def _stencils_of(self, layer: _Layer) -> list[Stencil]:
        assert isinstance(layer.shape, Dots | Lines | Rectangles | Text)
        if layer.key in self._stencils:
            return self._stencils[layer.key]
        return list(self._canvas.stencils(layer.shape, layer.window))


def _ungrouped(shapes: Iterable[Shape], window: Window) -> Iterator[tuple[Shape, Window]]:
    for shape in shapes:
        # A group that makes its shapes as they are needed may have too many to hold.
        if isinstance(shape, Group) and isinstance(shape.shapes, list | tuple):
            yield from _ungrouped(shape.shapes, window.inside(shape))
        else:
            yield shape, window


def _are_the_same(now: list[tuple[Shape, Window]], before: list[tuple[Shape, Window]]) -> bool:
    return len(now) == len(before) and all(
        shape is old_shape and _key(window) == _key(old_window)
        for (shape, window), (old_shape, old_window) in zip(now, before, strict=True)
    )


def _key(values: Iterable[object]) -> Hashable:
    return tuple([each.tobytes() if isinstance(each, np.ndarray) else each for each in values])


def _kept(before: list[Hashable], after: list[Hashable]) -> set[Hashable]:
    """The keys of both frames, unless their order has changed."""
    both = set(before) & set(after)
    if [key for key in before if key in both] != [key for key in after if key in both]:
        return set()
    return both
