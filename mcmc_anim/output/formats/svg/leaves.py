"""Shapes out of their groups, each with the window that it is seen through."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....scene.shapes import Fade, Group, Shape
from ....scene.window import Window


class Leaf(NamedTuple):
    shape: Shape
    window: Window


def leaves(shapes: Iterable[Shape], window: Window) -> Iterator[Leaf]:
    for shape in shapes:
        if isinstance(shape, Group):
            yield from leaves(shape.shapes, window.inside(shape))
        else:
            yield Leaf(shape, window)


def still(found: Iterable[Leaf]) -> list[Leaf]:
    """Leave out whatever a later shape clears away."""
    kept: list[Leaf] = []
    for leaf in found:
        if isinstance(leaf.shape, Fade):
            kept = [each for each in kept if not leaf.window.holds(each.window)]
        else:
            kept.append(leaf)
    return kept
