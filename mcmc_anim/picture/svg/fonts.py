"""Fonts for the text in an SVG."""

from xml.etree.ElementTree import Element, SubElement

import numpy as np

from ...errors import AnimationError
from ...fonts import name_characters, visible_characters
from .document import SVG
from .renderer import render


def require_glyphs(root: Element) -> None:
    """Refuse text that would come out as boxes, by drawing each character beside a sure box."""
    text = "".join("".join(each.itertext()) for each in root.iter(f"{SVG}text"))
    if doubtful := [each for each in visible_characters(text) if not each.isascii()][:200]:
        strip = Element(f"{SVG}svg", viewBox=f"0 0 20 {20 * len(doubtful) + 20}")
        for row, character in enumerate(["\U0010fffd", *doubtful]):
            SubElement(strip, f"{SVG}text", y=str(20 * row + 15)).text = character
        height = 20 * len(doubtful) + 20
        box, *drawn = np.asarray(render(strip, (20, height), height)).reshape(-1, 20, 20, 4)
        if missing := [c for c, glyph in zip(doubtful, drawn, strict=True) if (glyph == box).all()]:
            raise AnimationError(
                f"no installed font has the SVG's {name_characters(missing)}; "
                "install one, or convert the text to paths"
            )
