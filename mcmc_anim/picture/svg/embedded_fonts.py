"""The fonts that an SVG's @font-face rules embed. Linked ones are never read."""

import io
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import tinycss2

from ...common.font_logs import quiet_font_tools
from .addresses import data_in
from .css.values import significant, split
from .document import SVG
from .renderer import FONT

# For each CSS family in lower case: the name that resvg knows each subset by, and its characters.
type Embedded = dict[str, dict[str, set[int]]]


def families_in(value: str | list[Any]) -> list[str]:
    """The names in a CSS font-family list."""
    names = [
        [token.value if token.type in ("ident", "string") else token.serialize() for token in part]
        for part in split(significant(value))
    ]
    return [" ".join(words) for words in names if any(words)]


def load_embedded(root: Element, wanted: set[str]) -> Embedded:
    """Put the wanted families' fonts where `render` finds them."""
    embedded: Embedded = {}
    aliases: dict[tuple[str, str], str] = {}
    for face in list(_faces(root)):
        family = "".join(families_in(face.get("font-family", []))).lower()
        if family not in wanted:
            continue
        subset = tinycss2.serialize(face.get("unicode-range", []))
        alias = aliases.setdefault((family, subset), f"Embedded {len(aliases)}")
        for data in _sources(face.get("src", [])):
            try:
                font, characters = _renamed(data, alias, face)
            except Exception:  # damaged fonts raise nearly every type; a browser passes over them
                continue
            SubElement(root, FONT).text = font.hex()
            embedded.setdefault(family, {}).setdefault(alias, set()).update(characters)
            break
    return embedded


def _faces(root: Element) -> Iterator[dict[str, list[Any]]]:
    for sheet in root.iter(f"{SVG}style"):
        for rule in tinycss2.parse_stylesheet("".join(sheet.itertext())):
            if rule.type == "at-rule" and rule.lower_at_keyword == "font-face" and rule.content:
                declared = tinycss2.parse_blocks_contents(rule.content)
                yield {
                    each.lower_name: each.value for each in declared if each.type == "declaration"
                }


def _sources(tokens: list[Any]) -> Iterator[bytes]:
    for token in tokens:
        quoted = token.arguments if token.type == "function" and token.lower_name == "url" else []
        for each in (token, *quoted):
            if each.type in ("url", "string") and (data := data_in(each.value)):
                yield data


def _renamed(data: bytes, alias: str, face: dict[str, list[Any]]) -> tuple[bytes, set[int]]:
    """Unpack a font, and give it the rule's name, weight and style: resvg reads the font's own."""
    from fontTools.ttLib import TTFont, newTable

    quiet_font_tools()
    font = TTFont(io.BytesIO(data), fontNumber=0, recalcBBoxes=False)
    font.flavor = None
    font["name"] = newTable("name")
    font["name"].names = []
    for number, name in ((1, alias), (6, alias.replace(" ", ""))):  # family and PostScript names
        font["name"].setName(name, number, 3, 1, 0x409)
    if "OS/2" in font:
        weight, style = (
            tinycss2.serialize(face.get(name, [])).strip().lower()
            for name in ("font-weight", "font-style")
        )
        metrics = font["OS/2"]
        metrics.usWeightClass = (
            int(weight) if weight.isdigit() else 700 if weight == "bold" else 400
        )
        metrics.fsSelection = metrics.fsSelection & ~0x201 | style.startswith(("italic", "oblique"))
    file = io.BytesIO()
    font.save(file)
    return file.getvalue(), set(font.getBestCmap() or ())
