"""Fonts for the text in an SVG."""

import copy
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from ...common.arrays import Array
from ...common.fonts import name_characters, visible_characters
from ...errors import AnimationError
from .document import SHAPES, SVG
from .renderer import FONT, Size, render
from .substitutes import GENERIC, class_of, twins_of

MOST_NAMES = 500  # of font families
CELL = 20  # the width of the box in which a glyph is tried
MARGIN, FITTING_SIDE = 0.1, 600  # around the page, where text that is cut off is looked for
SMALLEST_SCALE = 0.4  # text that crosses the edge even at this scale is meant to
MOST_FITTED_ALONE = 8  # more texts than this are all scaled alike
LETTERING = (f"{SVG}text", f"{SVG}tspan", f"{SVG}textPath", f"{SVG}a")


def choose_fonts(root: Element) -> tuple[list[Element], tuple[str, ...]]:
    """Give all text a font that resvg has. Return the texts with a substitute, and notes."""
    if root.find(f".//{SVG}text") is None:
        return [], ()
    from .embedded_fonts import families_in, load_embedded

    runs = [
        (text, part, families_in(css) or ["serif"]) for text, part, css in _runs(root, None, "")
    ]
    named = {family for *_, families in runs for family in families}
    if len(named) > MOST_NAMES:
        raise AnimationError(f"the SVG names more fonts than the limit of {MOST_NAMES}")
    embedded = load_embedded(root, {family.lower() for family in named})
    installed = _installed(
        {name for each in (*GENERIC.values(), *map(twins_of, named)) for name in each}
    )

    def choose(families: list[str], words: str) -> tuple[str, str]:
        """The font, and the family that it is, or stands in for."""
        for family in families:
            if subsets := embedded.get(family.lower()):
                codes = [ord(each) for each in words]
                return max(subsets, key=lambda s: sum(c in subsets[s] for c in codes)), family
            for name in GENERIC.get(family.lower()) or twins_of(family):
                if name in installed:
                    return name, name
        name = next(each for each in class_of(families[0]) if each in installed)
        return name, name

    substituted = []
    notes = []
    for text, element, families in runs:
        words = "".join([element.text or "", *(child.tail or "" for child in element)]).strip()
        font, name = choose(families, words)
        element.set("font-family", _quoted(font))
        if words and families[0].lower() not in (name.lower(), *GENERIC):
            substituted.append(text)
            notes.append(f"{families[0][:60]} is not installed, so {name} stands in")
    _require_glyphs(root)
    return [*dict.fromkeys(substituted)], tuple(notes)


def fit_substitutes(root: Element, size: Size, texts: list[Element]) -> tuple[str, ...]:
    """Make text smaller where a substitute would run off the page, and return a note if so."""
    if not texts:
        return ()
    places = {element: place for place, element in enumerate(root.iter())}

    def margin(shown: list[Element], scale: float) -> Array:
        """What lies just outside the page, when only these texts are drawn."""
        page = copy.deepcopy(root)
        copies = [*page.iter()]
        for text in {*texts} - {*shown}:
            copies[places[text]].set("display", "none")
        for text in shown:
            _scale(copies[places[text]], scale)
        for element in copies:  # a frame's clip cuts text off as the page does; a shadow may be cut
            element.attrib.pop("clip-path", None)
            element.attrib.pop("filter", None)
            if element.tag.removeprefix(SVG) in SHAPES:
                element.set("display", "none")
        width, height, gap = (
            round(FITTING_SIDE * each / max(size)) or 1 for each in (*size, MARGIN * max(size))
        )
        page.attrib.update(
            x=f"{gap}", y=f"{gap}", width=f"{width}", height=f"{height}", overflow="visible"
        )
        sheet = Element(f"{SVG}svg")
        whole = (width + 2 * gap, height + 2 * gap)
        sheet.append(page)
        pixels = np.array(render(sheet, whole, max(whole)))
        pixels[gap:-gap, gap:-gap] = 0
        return pixels

    empty = margin([], 1)

    def fits(shown: list[Element], scale: float) -> bool:
        return np.array_equal(margin(shown, scale), empty)

    if fits(texts, 1):
        return ()
    notes: tuple[str, ...] = ()
    for group in [[each] for each in texts] if len(texts) <= MOST_FITTED_ALONE else [texts]:
        low = SMALLEST_SCALE
        high = 1.0
        if not fits(group, high) and fits(group, low):
            while high - low > 0.02:
                middle = (low + high) / 2
                if fits(group, middle):
                    low = middle
                else:
                    high = middle
            for text in group:
                _scale(text, 0.97 * low)  # clear of the edge
            notes = ("text in a substitute font is made smaller to fit the page",)
    return notes


def _runs(
    element: Element, text: Element | None, families: str
) -> Iterator[tuple[Element, Element, str]]:
    """Each <text>, with itself and each of its parts, and the font-family that the part has."""
    own = element.get("font-family", "inherit")
    families = families if own == "inherit" else own
    text = element if element.tag == f"{SVG}text" else text
    if text is not None and element.tag in LETTERING:
        yield text, element, families
    for child in element:
        yield from _runs(child, text, families)


def _scale(text: Element, scale: float) -> None:
    """Scale the letters, and leave their anchors where they are."""
    for element in text.iter():
        size = re.fullmatch(r"\s*(\d*\.?\d+)([a-z%]*)\s*", element.get("font-size", ""))
        if size and (element is text or size[2] not in ("em", "ex", "%")):
            element.set("font-size", f"{scale * float(size[1])}{size[2]}")
        elif element is text:
            element.set("font-size", f"{scale}em")


def _installed(names: set[str]) -> set[str]:
    """Ask resvg itself: it has a font if the next in the list makes no difference."""
    drawn = _glyphs(
        [("a", f"{_quoted(name)}, {last}") for name in names for last in ("serif", "monospace")]
    )
    return {
        name
        for name, first, second in zip(names, drawn[::2], drawn[1::2], strict=True)
        if (first == second).all()
    }


def _require_glyphs(root: Element) -> None:
    """Refuse text that would come out as boxes, by drawing each character beside a sure box."""
    text = "".join("".join(each.itertext()) for each in root.iter(f"{SVG}text"))
    if doubtful := [each for each in visible_characters(text) if not each.isascii()][:200]:
        box, *drawn = _glyphs(
            [(each, "serif") for each in ("\U0010fffd", *doubtful)], *root.iter(FONT)
        )
        if missing := [c for c, glyph in zip(doubtful, drawn, strict=True) if (glyph == box).all()]:
            raise AnimationError(
                f"no installed font has the SVG's {name_characters(missing)}; "
                "install one, or convert the text to paths"
            )


def _glyphs(rows: list[tuple[str, str]], *fonts: Element) -> Array:
    """Draw each character in its font-family, and return the pixels of each."""
    height = 2 * CELL * len(rows)  # with room between them for tall glyphs
    strip = Element(f"{SVG}svg")
    strip.extend(fonts)
    for row, (character, family) in enumerate(rows):
        place = {"y": str(2 * CELL * row + CELL + 5), "font-family": family}
        SubElement(strip, f"{SVG}text", place).text = character
    return np.asarray(render(strip, (CELL, height), height)).reshape(len(rows), -1)


def _quoted(family: str) -> str:
    return "'{}'".format(re.sub(r"['\\]", "", family))
