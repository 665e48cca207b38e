"""Flat artwork as filled outlines, which stay sharp at any size."""

from collections.abc import Sequence
from typing import NamedTuple

from ....common.arrays import Points
from ....common.colors import Colors


class Layer(NamedTuple):
    rings: list[Points]  # closed polygons in the picture's pixels, filled by the even-odd rule
    colors: tuple[int, ...]  # premultiplied, for each theme


def outlines(pictures: Sequence[Colors], tolerance: float) -> list[Layer] | None:
    """Layers to paint in order, within `tolerance` pixels; None if the picture is not flat inks.

    The pictures are one artwork in each theme's colours, and have the same opacities.
    """
    return None
