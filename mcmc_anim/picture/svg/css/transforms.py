"""CSS transforms become the text of SVG's `transform` and `transform-origin` attributes."""

import math

from .values import Context, Token, function, measure, significant, word

type Box = tuple[float, float, float, float]  # left, top, width, height
# In the order that they apply.
TRANSFORMS = ("translate", "rotate", "scale", "transform")
SIDES = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}


def transform(name: str, text: str, box: Box, context: Context) -> str:
    tokens = significant(text)
    if text.lower() == "none":
        return ""
    if name == "transform":
        steps = [(function(each), significant(getattr(each, "arguments", []))) for each in tokens]
    else:  # `rotate` may name an axis
        axis = "".join(map(word, tokens))
        if not axis and len(tokens) > 2:
            axis = "3d"
        steps = [(name + axis, [each for each in tokens if not word(each)])]
    return " ".join(_step(*step, box, context) for step in steps)


def _step(name: str, arguments: list[Token], box: Box, context: Context) -> str:
    arguments = [each for each in arguments if each != ","]
    needs_unit = name.startswith(("translate", "rotate", "skew")) and not name.endswith("3d")
    if not arguments or (needs_unit and any(e.type == "number" and e.value for e in arguments)):
        raise ValueError
    width, height = box[2:] if name.startswith("translate") else (1, 1)
    x, *rest = (
        measure(each, context, height if index or name.endswith("y") else width)
        for index, each in enumerate(arguments)
    )
    y = rest[0] if rest else x if name == "scale" else 0
    cosine = math.cos(math.radians(x))
    tan_x, tan_y = (math.tan(math.radians(angle)) for angle in (x, y))
    if name == "rotate3d" and len(rest) == 3 and x == y == 0:
        name = "rotate"
        x = math.copysign(1, rest[1]) * rest[2]
    flat = {
        **dict.fromkeys(("translate", "translatex", "translate3d"), f"translate({x} {y})"),
        **dict.fromkeys(("scale", "scale3d"), f"scale({x} {y})"),
        **dict.fromkeys(("rotate", "rotatez"), f"rotate({x})"),
        **dict.fromkeys(("skew", "skewx"), f"matrix(1 {tan_y} {tan_x} 1 0 0)"),
        **dict.fromkeys(("translatez", "scalez"), ""),
        "translatey": f"translate(0 {x})",
        "scalex": f"scale({x} 1)",
        "scaley": f"scale(1 {x})",
        "rotatex": f"scale(1 {cosine})",
        "rotatey": f"scale({cosine} 1)",
        "skewy": f"skewY({x})",
        "matrix": f"matrix({' '.join(map(str, (x, *rest)))})",
    }
    if name not in flat:
        raise NotImplementedError
    return flat[name]


def origin(text: str, box: Box, context: Context) -> str:
    x, y, *_ = *significant(text), *significant("center")
    if word(x) in ("top", "bottom") or word(y) in ("left", "right"):
        x, y = y, x
    return " ".join(
        str(start + (SIDES[word(at)] * size if word(at) in SIDES else measure(at, context, size)))
        for at, start, size in zip((x, y), box[:2], box[2:], strict=True)
    )
