"""SVG and SVGZ, drawn by resvg. Nothing that an SVG links to is ever read."""

import re
from typing import BinaryIO
from xml.etree import ElementTree

from PIL import Image

from ...errors import AnimationError
from .css import simplify_colors
from .document import parse
from .fonts import choose_fonts, fit_substitutes
from .images import Prepared, convert_embedded, cut_links, refuse_visible_links
from .page import fix_page
from .renderer import LARGEST_SIDE, Size, render, require_shallow
from .unsupported import refuse_undrawable


def draw(file: BinaryIO, side: int) -> tuple[Image.Image, Size, tuple[str, ...]]:
    """Return the page, `side` pixels long, its size in CSS pixels, and notes for the user."""
    root, size, notes = _prepare(file, side, 0)
    page = render(root, size, min(side, LARGEST_SIDE))
    if not page.getbbox() and re.search(
        r"@keyframes|:animate", ElementTree.tostring(root, "unicode")
    ):
        raise AnimationError("the SVG is empty until it is animated; export its finished state")
    return page, size, tuple(dict.fromkeys(notes))


def _prepare(file: BinaryIO, side: int, level: int) -> Prepared:
    """Rewrite an SVG, or one embedded `level` deep in it, in terms that resvg knows."""
    root = parse(file)
    require_shallow(root)
    links = cut_links(root)
    refuse_undrawable(root)
    simplify_colors(root)
    unreadable, notes = convert_embedded(root, side, level, _prepare)
    substituted, font_notes = choose_fonts(root)
    size = fix_page(root)
    # A browser, too, leaves out what an embedded SVG links to.
    refuse_visible_links(root, size, unreadable if level else links + unreadable)
    return root, size, notes + font_notes + fit_substitutes(root, size, substituted)
