"""SVG and SVGZ, drawn by resvg. Nothing that an SVG links to is ever read."""

import re
from typing import BinaryIO
from xml.etree import ElementTree

from PIL import Image

from ...errors import AnimationError
from .css import simplify_colors
from .document import parse
from .fonts import require_glyphs
from .images import cut_links, refuse_visible_links
from .page import fix_page
from .renderer import LARGEST_SIDE, Size, render, require_shallow
from .unsupported import refuse_undrawable


def draw(file: BinaryIO, side: int) -> tuple[Image.Image, Size, tuple[str, ...]]:
    """Return the page, `side` pixels long, its size in CSS pixels, and notes for the user."""
    root = parse(file)
    require_shallow(root)
    links = cut_links(root)
    refuse_undrawable(root)
    require_glyphs(root)
    simplify_colors(root)
    size = fix_page(root)
    refuse_visible_links(root, size, links)
    page = render(root, size, min(side, LARGEST_SIDE))
    if not page.getbbox() and re.search(
        r"@keyframes|:animate", ElementTree.tostring(root, "unicode")
    ):
        raise AnimationError("the SVG is empty until it is animated; export its finished state")
    return page, size, ()
