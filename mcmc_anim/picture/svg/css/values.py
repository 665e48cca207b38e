"""One CSS value becomes a spelling that resvg reads.

ValueError means that a browser would ignore the declaration too. NotImplementedError means that
a browser might draw it, and we cannot.
"""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote

import tinycss2

from ....errors import AnimationError
from ..properties import (
    COLORS,
    GEOMETRY,
    KEYWORDS,
    LINKS,
    NEVER_NEGATIVE,
    NUMBERS,
    PIXELS_PER,
    POSITIONS,
    is_plain,
)

type Token = Any  # tinycss2 has no type annotations

MOST_CHARACTERS = 1_000_000
DEGREES_PER = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
FONT_SIZES = {"xx-small": "9", "x-small": "10", "small": "13", "medium": "16", "large": "18"}
FONT_SIZES |= {"x-large": "24", "xx-large": "32", "xxx-large": "48"}
FONT_SIZES |= {"smaller": "83.33%", "larger": "120%"}
SYSTEM_COLORS = {"canvas": "white", "canvastext": "black", "linktext": "#00e", "graytext": "gray"}
SYSTEM_COLORS |= {"window": "white", "windowtext": "black", "buttontext": "black"}
NUMBER_WORDS = {
    "letter-spacing": "normal",
    "word-spacing": "normal",
    "baseline-shift": "baseline sub super",
    "stroke-dasharray": "none",
}


class Context(NamedTuple):
    """What relative values are relative to."""

    viewport: tuple[float, float]  # in user units
    page: tuple[float, float]  # in CSS pixels
    font_size: float = 16
    color: str = "black"
    dark: bool = False
    scheme: str = "light"  # the colour scheme that the reader prefers


def significant(source: str | list[Token]) -> list[Token]:
    parsed = tinycss2.parse_component_value_list(source) if isinstance(source, str) else source
    return [each for each in parsed if each.type not in ("whitespace", "comment")]


def split(tokens: list[Token]) -> list[list[Token]]:
    """The parts between commas."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def text_of(tokens: list[Token]) -> str:
    return str(tinycss2.serialize(tokens)).strip()


def word(token: Token) -> str:
    return str(token.lower_value) if token.type == "ident" else ""


def function(token: Token) -> str:
    return str(token.lower_name) if token.type == "function" else ""


def substitute(text: str, variables: Mapping[str, str | None]) -> str:
    """Replace each var() with its variable, or else its fallback."""
    if "var(" not in text.lower():
        return text
    parts = []
    for token in tinycss2.parse_component_value_list(text):
        if function(token) == "var":
            name, comma, fallback = text_of(token.arguments).partition(",")
            value = variables.get(name.strip())
            if value is None and not comma:
                raise ValueError(name)
            parts.append(f" {substitute(fallback, variables) if value is None else value} ")
        elif function(token):
            parts.append(f"{token.name}({substitute(text_of(token.arguments), variables)})")
        elif token.type == "() block":
            parts.append(f"({substitute(text_of(token.content), variables)})")
        else:
            parts.append(token.serialize())
    if sum(map(len, parts)) > MOST_CHARACTERS:
        raise AnimationError(f"a CSS variable in the SVG grows past {MOST_CHARACTERS:,} characters")
    return "".join(parts).strip()


def measure(token: Token, context: Context, whole: float = 1) -> float:
    """A number, a length in pixels, an angle in degrees, or a percentage of `whole`."""
    if token.type in ("number", "percentage"):
        return float(token.value * (whole / 100 if token.type == "percentage" else 1))
    if token.type == "dimension":
        em = context.font_size
        (vw, vh) = (each / 100 for each in context.page)
        units = PIXELS_PER | DEGREES_PER | {"em": em, "ex": em / 2, "ch": em / 2}
        units |= {"vw": vw, "vh": vh, "vmin": min(vw, vh), "vmax": max(vw, vh)}
        if token.lower_unit not in units:
            raise NotImplementedError
        return float(token.value * units[token.lower_unit])
    if token.type == "() block":
        return _sum(token.content, context, whole)
    if function(token) in ("calc", "min", "max", "clamp"):
        terms = sorted(_sum(part, context, whole) for part in split(token.arguments))
        return terms[{"max": -1, "clamp": len(terms) // 2}.get(function(token), 0)]
    if word(token) == "pi":
        return math.pi
    raise NotImplementedError if function(token) else ValueError


def _sum(tokens: list[Token], context: Context, whole: float) -> float:
    first, *rest = significant(tokens)
    terms = [measure(first, context, whole)]
    for operator, operand in zip(rest[::2], rest[1::2], strict=True):
        value = measure(operand, context, whole)
        if operator in ("+", "-"):
            terms.append(value if operator == "+" else -value)
        elif operator == "*" or (operator == "/" and value):
            terms[-1] *= value if operator == "*" else 1 / value
        else:
            raise ValueError
    return sum(terms)


@lru_cache(4096)
def plain(name: str, text: str, context: Context) -> str:
    if name == "mix-blend-mode" and text.lower() == "plus-lighter":
        raise NotImplementedError
    if is_plain(name, text):
        return text
    first, *rest = tokens = significant(text)
    if name in KEYWORDS:
        spellings = KEYWORDS[name].split()
        return spellings[[each.lower() for each in spellings].index(text.lower())]
    if name in ("fill", "stroke") and (word(first) == "none" or _is_link(first)):
        return " ".join([_link(first), *(plain(name, each.serialize(), context) for each in rest)])
    if name in COLORS:
        (only,) = tokens
        return color(only, context)
    if name == "filter":
        return " ".join(_filter(each, context) for each in tokens)
    if name in LINKS:
        if rest and name != "mask":
            raise NotImplementedError
        return _link(first)
    if name == "d":
        if function(first) != "path" and word(first) != "none":
            raise ValueError
        return "".join(
            each.value for each in getattr(first, "arguments", []) if each.type == "string"
        )
    if name in NUMBERS or name in GEOMETRY or name in POSITIONS:
        return _numbers(name, tokens, context)
    if name == "font-weight" and not word(first):  # resvg knows only the hundreds
        return str(min(max(100 * round(measure(first, context) / 100), 100), 900))
    return text if name in ("font-family", "font-variation-settings") else text.lower()


def _numbers(name: str, tokens: list[Token], context: Context) -> str:
    keyword = word(tokens[0])
    if keyword in NUMBER_WORDS.get(name, "auto" if name in GEOMETRY else "").split():
        return keyword
    if name == "font-size" and keyword in FONT_SIZES:
        return FONT_SIZES[keyword]
    if len(tokens) > 1 and name not in ("stroke-dasharray", *POSITIONS):
        raise ValueError
    width, height = context.viewport
    wholes = dict.fromkeys(("x", "x1", "x2", "dx", "cx", "rx", "width"), width) | {
        "font-size": context.font_size
    }
    wholes |= dict.fromkeys(("y", "y1", "y2", "dy", "cy", "ry", "height"), height)
    whole = 1 if "opacity" in name else wholes.get(name, math.hypot(width, height) / math.sqrt(2))
    amounts = [measure(each, context, whole) for each in tokens if each != ","]
    if name in NEVER_NEGATIVE and min(amounts) < 0:
        raise ValueError
    return " ".join(f"{each:.9g}" for each in amounts)


def _is_link(token: Token) -> bool:
    return token.type == "url" or function(token) == "url"


def _link(token: Token) -> str:
    if word(token) == "none":
        return "none"
    if _is_link(token):
        address = (token if token.type == "url" else significant(token.arguments)[0]).value
        if address.startswith("#"):
            return f"url(#{quote(address[1:], safe='%')})"
    raise NotImplementedError if _is_link(token) or function(token) else ValueError


def _filter(token: Token, context: Context) -> str:
    if not function(token) or _is_link(token):
        return _link(token)
    unit = {"blur": "px", "drop-shadow": "px", "hue-rotate": "deg"}.get(function(token), "")
    arguments = [
        f"{measure(each, context):.9g}{unit}"
        if each.type in ("number", "dimension", "percentage") or function(each) == "calc"
        else color(each, context)
        for each in significant(token.arguments)
    ]
    return f"{function(token)}({' '.join(arguments)})"


def color(token: Token, context: Context) -> str:
    if function(token) == "light-dark":
        light, dark = split(significant(token.arguments))
        (chosen,) = dark if context.dark else light
        return color(chosen, context)
    text = str(token.serialize()).lower()
    text = (SYSTEM_COLORS | {"currentcolor": "currentColor"}).get(text, text)
    if is_plain("color", text) or text in ("context-fill", "context-stroke"):
        return text
    *channels, alpha = _parsed_color(token, context).convert("srgb").clip().normalize(nans=False)
    return "#" + "".join(f"{round(255 * each):02x}" for each in (*channels, alpha))


def _parsed_color(token: Token, context: Context) -> Any:
    from coloraide import Color

    if word(token) == "currentcolor":
        return Color(context.color)
    if not function(token):
        return Color(SYSTEM_COLORS.get(word(token), token.serialize()))
    if function(token) == "light-dark":
        return _parsed_color(significant(color(token, context))[0], context)
    if function(token) == "color-mix":
        return _mixed(split(significant(token.arguments)), context)
    if not re.fullmatch("rgba?|hsla?|hwb|(ok)?l(ab|ch)|color|contrast-color", function(token)):
        raise ValueError
    arguments = "".join(
        f"{measure(each, context, 100):f}{'%' if '%' in each.serialize() else ''}"
        if function(each) == "calc"
        else each.serialize()
        for each in token.arguments
    )
    try:
        return Color(f"{function(token)}({arguments.strip()})")
    except ValueError:  # such as a relative colour
        raise NotImplementedError from None


def _mixed(parts: list[list[Token]], context: Context) -> Any:
    method = [word(each) for each in parts.pop(0)[1:]] if len(parts) == 3 else ["oklab"]
    space, hue, *_ = *method, "shorter"
    colors = []
    shares = []
    for part in parts:
        (paint,) = (each for each in part if each.type != "percentage" and function(each) != "calc")
        colors.append(_parsed_color(paint, context))
        shares.append(next((measure(each, context) for each in part if each is not paint), None))
    first, second = shares
    first = first if first is not None else 0.5 if second is None else 1 - second
    second = 1 - first if second is None else second
    if first + second <= 0:
        raise ValueError
    space = "xyz-d65" if space == "xyz" else space
    mix = colors[0].mix(colors[1], second / (first + second), space=space, hue=hue)
    return mix.set("alpha", mix.alpha() * min(1, first + second))
