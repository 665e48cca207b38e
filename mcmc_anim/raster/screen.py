"""What a frame shows: the lasting picture, with passing shapes over it.

Most of a frame is like the one before, so only the pixels of what came or went are drawn again.
"""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ..common.arrays import Ints
from ..scene.shapes import Dots, Group, Lines, Rectangles, Shape, Text
from ..scene.window import Window
from .canvas import Canvas
from .stencils import Stencil

MOST_KEPT = 500  # dots or lines in a shape. A larger one is in motion, and will not come again.
NO_PLACES = np.empty(0, np.intp)

Keepable: TypeAlias = Dots | Lines | Rectangles | Text


class _Layer(NamedTuple):
    shape: Shape
    window: Window
    key: Hashable = None  # equal for shapes that look alike; None if it is drawn afresh each time


class Screen:
    def __init__(self, lasting: Canvas, blank: Canvas) -> None:
        self.pixels = blank.pixels
        self._lasting = lasting
        self._canvas = blank
        self._previous = blank.pixels.copy()
        self._stencils: dict[Hashable, list[Stencil]] = {}  # of the frame before, in its order
        self._drawn_afresh = NO_PLACES  # the places of its other shapes

    def show(self, shapes: Iterable[Shape]) -> Ints:
        """Return the flat places that differ from the frame before."""
        layers = list(_layers(shapes, self._canvas.whole))
        before = self._stencils
        self._stencils = {each.key: self._stencils_of(each) for each in layers if each.key}
        any_afresh = any(each.key is None for each in layers)
        kept = set() if any_afresh else _kept(list(before), list(self._stencils))

        is_stale = self._lasting.touched.ravel()
        is_stale[self._drawn_afresh] = True
        for key, stencils in (self._stencils | before).items():
            if key not in kept:
                for stencil in stencils:
                    is_stale[stencil.places] = True
        if not any_afresh and not is_stale.any():  # a pause
            return NO_PLACES

        stale = np.flatnonzero(is_stale)
        self.pixels.ravel()[stale] = self._lasting.pixels.take(stale)
        for shape, window, key in layers:
            if key is None:
                self._canvas.draw([shape], window)
            for stencil in self._stencils.get(key, ()):
                if key in kept:
                    stencil = stencil.select(is_stale.take(stencil.places).nonzero()[0])
                self._canvas.paint(stencil, window)
        is_stale[stale] = False

        self._drawn_afresh = self._take_touched() if any_afresh else NO_PLACES
        return np.append(self._changed(stale), self._changed(self._drawn_afresh))

    def _stencils_of(self, layer: _Layer) -> list[Stencil]:
        assert isinstance(layer.shape, Keepable)
        if layer.key in self._stencils:
            return self._stencils[layer.key]
        return list(self._canvas.stencils(layer.shape, layer.window))

    def _take_touched(self) -> Ints:
        places = np.flatnonzero(self._canvas.touched)
        self._canvas.touched.ravel()[places] = False
        return places

    def _changed(self, places: Ints) -> Ints:
        """Those that differ from the frame before, which is then brought up to date."""
        changed: Ints = places[self._previous.take(places) != self.pixels.take(places)]
        self._previous.ravel()[changed] = self.pixels.take(changed)
        return changed


def _layers(shapes: Iterable[Shape], window: Window) -> Iterator[_Layer]:
    for shape in shapes:
        # A group that makes its shapes as they are needed may have too many to hold.
        if isinstance(shape, Group) and isinstance(shape.shapes, list | tuple):
            yield from _layers(shape.shapes, window.inside(shape))
        elif isinstance(shape, Text | Rectangles) or _is_small(shape):
            yield _Layer(shape, window, _key(shape, window))
        else:
            yield _Layer(shape, window)


def _is_small(shape: Shape) -> bool:
    return isinstance(shape, Dots | Lines) and len(shape.colors) <= MOST_KEPT


def _key(*parts: Iterable[object]) -> Hashable:
    values = (value for part in parts for value in part)
    return tuple(each.tobytes() if isinstance(each, np.ndarray) else each for each in values)


def _kept(before: list[Hashable], after: list[Hashable]) -> set[Hashable]:
    """The keys of both frames, unless their order has changed."""
    both = set(before) & set(after)
    if [key for key in before if key in both] != [key for key in after if key in both]:
        return set()
    return both
