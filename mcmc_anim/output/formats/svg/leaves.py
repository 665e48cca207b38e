"""Shapes out of their groups, with each theme's version side by side."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....scene.shapes import Fade, Group, Shape

Box = tuple[int, int, int, int]  # left, top, right, bottom


class Window(NamedTuple):
    offset: tuple[int, int]
    clip: Box
    cuts: bool = False  # whether the clip is part of the picture

    def inside(self, group: Group) -> "Window":
        offset, clip = np.add(self.offset, group.offset), np.reshape(self.clip, (2, 2))
        clip = clip if group.clip is None else (group.clip + offset).clip(*clip)
        cuts = self.cuts or (group.clip is not None and not group.bounds_only)
        return Window(tuple(offset.tolist()), tuple(clip.ravel().tolist()), cuts)

    def holds(self, other: "Window") -> bool:
        (left, top, right, bottom), inner = self.clip, other.clip
        return left <= inner[0] and top <= inner[1] and inner[2] <= right and inner[3] <= bottom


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
