"""SVG and SVGZ, drawn by resvg. Nothing that an SVG links to is ever read."""

import re
from functools import partial
from typing import BinaryIO

from PIL import Image

from ..isolated import LARGEST_SIDE
from .conditions import choose_branches
from .css import resolve_css
from .document import parse, unpacked
from .fonts import choose_fonts, fit_substitutes
from .images import Prepared, convert_embedded, cut_links, refuse_visible_links
from .page import fix_page
from .references import mend_references
from .renderer import Size, render, require_shallow
from .smil import finish_animations
from .unsupported import Findings, find_undrawable


def has_dark_rules(file: BinaryIO) -> bool:
    """Whether it may look different to a reader who prefers a dark colour scheme."""
    return bool(re.search(rb"(?i)prefers-color-scheme|light-dark\(", unpacked(file)))


def draw(
    file: BinaryIO, side: int, scheme: str = "light"
) -> tuple[Image.Image, Size, tuple[str, ...]]:
    """Return the page, `side` pixels long, its size in CSS pixels, and notes for the user."""
    root, size, notes = _prepare(file, side, 0, scheme)
    page = render(root, size, min(side, LARGEST_SIDE))
    return page, size, tuple(dict.fromkeys(notes))


def _prepare(file: BinaryIO, side: int, level: int, scheme: str) -> Prepared:
    """Rewrite an SVG, or one embedded `level` deep in it, in terms that resvg knows."""
    root = parse(file)
    require_shallow(root)
    findings = Findings()
    resolve_css(root, findings, scheme)
    choose_branches(root)
    finish_animations(root, findings)
    mend_references(root)
    if any({"pathLength", "vector-effect"} & each.attrib.keys() for each in root.iter()):
        from .geometry import scale_strokes

        scale_strokes(root, findings)
    find_undrawable(root, findings)
    links = cut_links(root)  # before anything is drawn
    unreadable, notes = convert_embedded(root, side, level, partial(_prepare, scheme=scheme))
    substituted, font_notes = choose_fonts(root)
    size = fix_page(root)
    # A browser, too, leaves out what an embedded SVG links to.
    refuse_visible_links(root, size, unreadable if level else links + unreadable)
    findings.refuse_visible(root, size)
    notes += ("the SVG's animation is drawn at rest",) if findings.poses else ()
    return root, size, notes + font_notes + fit_substitutes(root, size, substituted)
