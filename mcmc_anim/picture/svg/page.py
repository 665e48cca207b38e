"""The size of the page, and what CSS does to the page as a whole."""

import math
from xml.etree.ElementTree import Element

from ...errors import AnimationError
from ..isolated import LARGEST_SIDE
from .document import SVG
from .properties import numbers, pixels
from .renderer import Size, render

DEFAULT_SIZE = (300, 150)  # a browser's, for a page that states none
SEARCH_SIDE = 512
FARTHEST = LARGEST_SIDE * 8**3


def stated_size(root: Element) -> Size:
    """The size that a browser would show the page at, with 0 for a side that nothing states."""
    width, height = (max(pixels(root.get(name, "")), 0) for name in ("width", "height"))
    if box := _view_box(root):
        aspect = box[2] / box[3]
        width = width or (height * aspect if height else box[2])
        height = height or width / aspect
    return width, height


def viewport_of(element: Element, outer: Size) -> Size:
    """The size, in user units, that percentages inside an <svg> or <symbol> refer to."""
    if box := _view_box(element):
        return box[2], box[3]
    lengths = element.get("width", ""), element.get("height", "")
    width, height = map(pixels, lengths, outer, strict=True)
    return width or outer[0], height or outer[1]


def page_scale(root: Element) -> float:
    """CSS pixels to a user unit."""
    (width, height) = stated_size(root)
    box = _view_box(root)
    return min(width / box[2], height / box[3]) if box else 1


def fix_page(root: Element) -> Size:
    """Give the root a viewBox, and return the size that a browser would show it at."""
    width, height = stated_size(root)
    background = root.attrib.pop("background-color", "transparent")
    if not _view_box(root):
        if not (width and height):
            right, bottom = _extent(root)
            width, height = width or right, height or bottom
        root.set("viewBox", f"0 0 {width} {height}")
    if not 0 < width * height < math.inf or not (box := _view_box(root)):
        raise AnimationError("the SVG's width and height are not usable numbers")
    # The page's corner and size in user units, if it is centred on the viewBox.
    scale = min(width / box[2], height / box[3])
    across = width / scale
    down = height / scale
    left = box[0] + (box[2] - across) / 2
    top = box[1] + (box[3] - down) / 2
    if background != "transparent":
        cover = {"x": left - across, "y": top - down, "width": 3 * across, "height": 3 * down}
        paint = {"fill": background, "fill-opacity": "1", "stroke": "none"}
        root.insert(0, Element(f"{SVG}rect", {k: str(v) for k, v in cover.items()} | paint))
    # The root's transform is in CSS pixels about the page's centre, unlike any other.
    x, y, *_ = *numbers(root.attrib.pop("transform-origin", "")), width / 2, height / 2
    if transform := root.attrib.pop("transform", ""):
        x, y = left + x / scale, top + y / scale
        there = f"translate({x} {y}) scale({1 / scale})"
        back = f"scale({scale}) translate({-x} {-y})"
        group = Element(f"{SVG}g", transform=f"{there} {transform} {back}")
        group[:], root[:] = root[:], [group]
    # So that rounding the page to whole pixels leaves no clear sliver.
    if math.isclose(across / down, box[2] / box[3], rel_tol=0.003):
        root.set("preserveAspectRatio", "none")
    return width, height


def _view_box(element: Element) -> list[float]:
    box = numbers(element.get("viewBox", ""))
    is_usable = len(box) == 4 and min(box[2:]) > 0 and 0 < box[2] / box[3] < math.inf
    return box if is_usable else []


def _extent(root: Element) -> Size:
    """Where the drawing ends, found by drawing ever larger pages."""
    side = LARGEST_SIDE
    extent = (8.0, 8.0)
    while side <= FARTHEST:
        root.set("viewBox", f"0 0 {side} {side}")
        # Percentages would grow with the page, so they refer to an inner one of a fixed size.
        size = str(LARGEST_SIDE)
        inner = Element(f"{SVG}svg", width=size, height=size, overflow="visible")
        inner[:], root[:] = root[:], [inner]
        drawn = render(root, (side, side), SEARCH_SIDE).getbbox()
        root[:] = inner[:]
        step = side / SEARCH_SIDE
        if drawn and (side == LARGEST_SIDE or max(drawn[2:]) > SEARCH_SIDE // 8 + 1):
            extent = step * drawn[2], step * drawn[3]
        side *= 8
    return extent
