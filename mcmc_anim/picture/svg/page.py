"""The size of the page."""

import math
import re
from xml.etree.ElementTree import Element

from ...errors import AnimationError
from .renderer import LARGEST_SIDE, Size, render

PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
PIXELS_PER |= {"em": 16, "ex": 8}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def fix_page(root: Element) -> Size:
    """Give the root a viewBox, and return the size that a browser would show it at."""
    styled = dict(re.findall(r"(?:^|;)\s*(width|height)\s*:([^;]*)", root.get("style", "")))
    width, height = (
        _length(styled.get(name, "")) or _length(root.get(name, "")) for name in ("width", "height")
    )
    fills_page = True
    box = [float(number) for number in re.findall(NUMBER, root.get("viewBox", ""))]
    if len(box) == 4 and min(box[2:]) > 0:
        aspect = box[2] / box[3]
        width = width or (height * aspect if height else box[2])
        height = height or width / aspect
        fills_page = math.isclose(width, height * aspect, rel_tol=0.003)
    else:
        if not (width and height):  # the page ends where the drawing does
            page = (LARGEST_SIDE, LARGEST_SIDE)
            root.set("viewBox", "0 0 {} {}".format(*page))
            drawn = render(root, page, LARGEST_SIDE // 8).getbbox() or (0, 0, 1, 1)
            width, height = width or 8 * drawn[2], height or 8 * drawn[3]
        root.set("viewBox", f"0 0 {width} {height}")
    if not 0 < width * height < math.inf:
        raise AnimationError("the SVG's width and height are not usable numbers")
    if fills_page:  # so that rounding the page to whole pixels leaves no clear sliver
        root.set("preserveAspectRatio", "none")
    return width, height


def _length(text: str) -> float:
    """In CSS pixels; 0 for a percentage or anything else that gives no size of its own."""
    match = re.fullmatch(rf"\s*({NUMBER})\s*([a-z]*)\s*", text.lower())
    return max(float(match[1]), 0) * PIXELS_PER.get(match[2], 0) if match else 0
