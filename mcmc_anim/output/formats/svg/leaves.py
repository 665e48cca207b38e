"""Shapes out of their groups, with each theme's version side by side."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ....scene.shapes import Fade, Group, Shape
from ....scene.window import Window


class Leaf(NamedTuple):
    themes: Sequence[Any]  # one shape, in the colours of each theme
    window: Window

    @property
    def shape(self) -> Shape:
        shape: Shape = self.themes[0]
        return shape


def leaves(themes: Sequence[Iterable[Shape]], window: Window) -> Iterator[Leaf]:
    for shapes in zip(*themes, strict=True):
        if isinstance(shapes[0], Group):
            yield from leaves([each.shapes for each in shapes], window.inside(shapes[0]))
        else:
            yield Leaf(shapes, window)


def still(found: Iterable[Leaf]) -> list[Leaf]:
    """Leave out whatever a later shape clears away."""
    kept: list[Leaf] = []
    for leaf in found:
        if isinstance(leaf.shape, Fade):
            kept = [each for each in kept if not leaf.window.holds(each.window)]
        else:
            kept.append(leaf)
    return kept
