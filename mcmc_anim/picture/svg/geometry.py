"""The extent and length of shapes, and the strokes that depend on them."""

import math
import re
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.perimeterPen import PerimeterPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import PathBuilder, parse_path

from .document import SHAPES, SVG, by_id, target_of
from .page import DEFAULT_SIZE, page_scale, viewport_of
from .properties import numbers, pixels
from .renderer import Size
from .unsupported import Findings

STROKE = ("stroke", "stroke-width", "stroke-dasharray", "stroke-dashoffset")
MOST_PIECES = 10_000


def bounding_box(
    element: Element, ids: dict[str, Element], viewport: Size
) -> tuple[float, float, float, float]:
    """Left, top, width and height before the element's own transform, without strokes."""
    pen = BoundsPen(None)
    pieces = [(element, Identity)]
    for piece, placed in pieces:
        tag = piece.tag.removeprefix(SVG)
        children = list(piece)
        if tag in ("text", "svg", "symbol", "foreignObject") or len(pieces) > MOST_PIECES:
            raise NotImplementedError
        if tag in SHAPES:
            _outline(piece, viewport).replay(TransformPen(pen, placed))
        elif tag == "use" and (target := target_of(piece, ids)) is not None:
            placed = placed.translate(
                *map(pixels, (piece.get("x", ""), piece.get("y", "")), viewport, strict=True)
            )
            pieces.append((target, placed.transform(_matrix(target))))
        elif tag in ("g", "a", "switch"):
            shown = (each for each in children if each.get("display") != "none")
            pieces += [
                (each, placed.transform(_matrix(each)))
                for each in shown
                if each.tag != f"{SVG}symbol"
            ]
    left, top, right, bottom = pen.bounds or (0, 0, 0, 0)
    return left, top, right - left, bottom - top


def scale_strokes(root: Element, findings: Findings) -> None:
    """Put strokes that are given in `pathLength` units or in screen pixels into user units."""
    ids = by_id(root)
    reused = {target_of(use, ids) for use in root.iter(f"{SVG}use")}
    viewport = viewport_of(root, DEFAULT_SIZE)
    diagonal = math.hypot(*viewport) / math.sqrt(2)
    # `placed` is None where it depends on what refers to the element.
    pending: list[tuple[Element, Transform | None, dict[str, str]]]
    pending = [(root, Identity.scale(page_scale(root)), {})]
    for element, placed, stroke in pending:
        tag = element.tag.removeprefix(SVG)
        stroke = stroke | {name: element.attrib[name] for name in STROKE if name in element.attrib}
        if element is not root:
            is_direct = tag in (*SHAPES, "g", "a", "switch", "text") and element not in reused
            placed = (
                placed.transform(_matrix(element)) if placed is not None and is_direct else None
            )
        pending += [(child, placed, stroke) for child in element]
        dashes = re.findall(r"[^\s,]+", stroke.get("stroke-dasharray", "").replace("none", ""))
        factor = 1.0
        if placed is not None and stroke.get("stroke", "none") == "none":
            continue
        if tag in SHAPES and (stated := pixels(element.get("pathLength", ""))) > 0:
            if dashes:
                try:
                    factor = _length(_outline(element, viewport)) / stated
                except NotImplementedError:
                    findings.add_gap(element, "pathLength")
            elif placed is None and any(
                use.get("stroke-dasharray") for use in root.iter(f"{SVG}use")
            ):
                findings.add_gap(element, "pathLength")
        if element.get("vector-effect") == "non-scaling-stroke" and tag in (*SHAPES, "text"):
            if placed is not None and (scale := _even_scale(placed)):
                width = pixels(stroke.get("stroke-width", "1"), diagonal)
                element.set("stroke-width", str(width / scale))
                factor /= scale
            else:
                feature = "vector-effect on a stretched or reused shape"
                findings.add_gap(element, feature, {"stroke": "none"})
        if dashes and factor != 1:
            *dashes, offset = (
                str(pixels(each, diagonal) * factor)
                for each in (*dashes, stroke.get("stroke-dashoffset", "0"))
            )
            element.attrib |= {"stroke-dasharray": " ".join(dashes), "stroke-dashoffset": offset}


def _even_scale(matrix: Transform) -> float:
    """How much the matrix enlarges, or 0 if that depends on the direction."""
    across = math.hypot(matrix.xx, matrix.xy)
    down = math.hypot(matrix.yx, matrix.yy)
    area = abs(matrix.xx * matrix.yy - matrix.xy * matrix.yx)
    is_even = math.isclose(across, down, rel_tol=0.02) and area >= 0.999 * across * down
    return across if is_even else 0


def _length(outline: RecordingPen) -> float:
    pen = PerimeterPen()
    outline.replay(pen)
    return float(pen.value)


def _outline(shape: Element, viewport: Size) -> RecordingPen:
    tag = shape.tag.removeprefix(SVG).replace("image", "rect")
    lengths = {
        name: str(pixels(value, viewport[1 if "y" in name or name == "height" else 0]))
        for name, value in shape.items()
        if re.fullmatch("[cr]?[xy][12]?|r|width|height", name)
    }
    data = {name: shape.get(name, "") for name in ("d", "points")}
    builder = PathBuilder()
    pen = RecordingPen()
    try:
        builder.add_path_from_element(Element(tag, lengths | data))
        for path in builder.paths:
            parse_path(path, pen)
    except (ValueError, TypeError, IndexError, ArithmeticError) as error:
        raise NotImplementedError from error
    return pen


def _matrix(element: Element) -> Transform:
    x, y, *_ = *numbers(element.get("transform-origin", "")), 0, 0
    matrix = Identity.translate(x, y)
    for name, text in re.findall(r"(\w+)\s*\(([^)]*)\)", element.get("transform", "")):
        given = [each for each in numbers(text) if math.isfinite(each)]
        a, b, c, *_ = *given, 0, 0, 0
        angle = math.radians(a)
        steps = {
            "matrix": given if len(given) == 6 else Identity,
            "translate": Identity.translate(a, b),
            "scale": Identity.scale(a, b if len(given) > 1 else a),
            "rotate": Identity.translate(b, c).rotate(angle).translate(-b, -c),
            "skewX": Identity.skew(angle, 0),
            "skewY": Identity.skew(0, angle),
        }
        matrix = matrix.transform(steps.get(name, Identity))
    return matrix.translate(-x, -y)
