"""The CSS properties that bear on a drawing, and the spellings of them that resvg reads."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from PIL import ImageColor

from .document import SVG

NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
PIXELS_PER |= {"q": 96 / 101.6, "em": 16, "rem": 16, "ex": 8, "ch": 8}


def _each(names: str, initial: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), initial)


# Each of these tables gives the initial values.
COLORS = _each("fill color stop-color flood-color", "black") | {"stroke": "none"}
COLORS |= {"lighting-color": "white", "background-color": "transparent"}
NUMBERS = _each("opacity fill-opacity stroke-opacity stop-opacity flood-opacity stroke-width", "1")
NUMBERS |= _each("stroke-dashoffset letter-spacing word-spacing baseline-shift", "0")
NUMBERS |= {"stroke-miterlimit": "4", "stroke-dasharray": "none", "font-size": "16"}
LINKS = _each("clip-path mask filter marker-start marker-mid marker-end", "none")
# All the values that browsers take, the initial one first.
KEYWORDS = {
    "fill-rule": "nonzero evenodd",
    "clip-rule": "nonzero evenodd",
    "stroke-linecap": "butt round square",
    "stroke-linejoin": "miter round bevel",
    "visibility": "visible hidden collapse",
    "text-anchor": "start middle end",
    "mask-type": "luminance alpha",
    "color-interpolation-filters": "linearRGB sRGB auto",
    "shape-rendering": "auto optimizeSpeed crispEdges geometricPrecision",
    "text-rendering": "auto optimizeSpeed optimizeLegibility geometricPrecision",
    "color-interpolation": "sRGB linearRGB auto",
    "vector-effect": "none non-scaling-stroke",
}
WORDS = _each("font-style font-weight font-stretch font-variant paint-order", "normal")
WORDS |= _each("dominant-baseline alignment-baseline image-rendering", "auto")
WORDS |= {"display": "inline", "overflow": "visible", "text-decoration": "none"}
WORDS |= {"direction": "ltr", "unicode-bidi": "normal", "writing-mode": "horizontal-tb"}
WORDS |= {"font-family": "serif", "transform-origin": "0 0"}
PRESENTATION = COLORS | NUMBERS | LINKS | WORDS | {k: v.split()[0] for k, v in KEYWORDS.items()}

NOT_INHERITED = {"clip-path", "mask", "filter"}
NOT_INHERITED |= {"opacity", "stop-color", "stop-opacity", "flood-color", "flood-opacity"}
NOT_INHERITED |= {"lighting-color", "background-color", "display", "overflow", "mask-type"}
NOT_INHERITED |= {"vector-effect", "baseline-shift", "alignment-baseline", "text-decoration"}
NOT_INHERITED |= {"unicode-bidi", "transform-origin"}
# Attributes that CSS may set, and the elements on which it may.
GEOMETRY = _each("x y width height", "rect image foreignObject svg use")
GEOMETRY |= _each("cx cy", "circle ellipse") | _each("rx ry", "rect ellipse")
GEOMETRY |= {"r": "circle", "d": "path"}
# Lengths that CSS may not set, on lines and text. Some may be lists.
POSITIONS = ("x", "y", "dx", "dy", "x1", "y1", "x2", "y2")
NEVER_NEGATIVE = ("stroke-width", "font-size", "rx", "ry")

LENGTH = rf"{NUMBER}(?:px|pt|pc|in|cm|mm|em|ex|%)?"
LINK = r"none|url\(#[^\s()'\"]+\)"
COLOR = r"#(?:[\da-fA-F]{3}){1,2}|rgb\(\d+, ?\d+, ?\d+\)|currentColor|transparent"
COLOR_NAMES = ImageColor.colormap.keys() - {"rebeccapurple"}


@lru_cache(4096)
def is_plain(name: str, value: str) -> bool:
    """Whether resvg reads this value of a property as browsers do."""
    if name in COLORS:
        pattern = f"{COLOR}|{LINK}" if name in ("fill", "stroke") else COLOR
        return value in COLOR_NAMES or bool(re.fullmatch(pattern, value))
    if name in KEYWORDS:
        return value in KEYWORDS[name].split()
    if name == "stroke-dasharray":
        return bool(re.fullmatch(r"none|[\d., ]+", value))
    if name in NUMBERS or name in GEOMETRY or name in POSITIONS:
        is_negative = value.startswith("-") and name in NEVER_NEGATIVE
        pattern = rf"{LENGTH}(?:[\s,]+{LENGTH})*" if name in POSITIONS else LENGTH
        return not is_negative and bool(re.fullmatch(pattern, value))
    if name == "font-weight":
        return bool(re.fullmatch("normal|bold|bolder|lighter|[1-9]00", value))
    if name in LINKS:
        return bool(re.fullmatch(LINK, value))
    words = r"[^(\\]+" if name == "font-family" else r"[a-z\d -]+"
    special = name == "transform-origin" or value in ("initial", "unset", "revert", "inherit")
    return not special and bool(re.fullmatch(words, value))


def is_property(name: str, element: Element) -> bool:
    """Whether CSS may set this attribute of the element."""
    return name in PRESENTATION or element.tag.removeprefix(SVG) in GEOMETRY.get(name, "").split()


def css_attributes(element: Element) -> dict[str, str]:
    """The attributes whose values are written in CSS's syntax."""
    return {
        name: value
        for name, value in element.items()
        if name != "d" and (name in POSITIONS or is_property(name, element))
    }


def pixels(text: str, whole: float = 0) -> float:
    """A plain length in CSS pixels, with percentages taken of `whole`; 0 for anything else."""
    match = re.fullmatch(rf"\s*({NUMBER})\s*([a-z]*|%)\s*", text.lower())
    if not match:
        return 0
    return float(match[1]) * (whole / 100 if match[2] == "%" else PIXELS_PER.get(match[2], 0))


def numbers(text: str) -> list[float]:
    return [float(each) for each in re.findall(NUMBER, text)]
