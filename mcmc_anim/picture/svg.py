"""SVG and SVGZ, drawn by resvg. Nothing that an SVG links to is ever read."""

import codecs
import gzip
import io
import math
import re
import zlib
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import resvg_py
from PIL import Image

from ..errors import AnimationError
from ..fonts import bundled_font, name_characters, visible_characters
from .css import simplify_colors

MOST_BYTES = 50_000_000
LARGEST_SIDE = 4096
PROBE_SIDE = 256
SVG = "{http://www.w3.org/2000/svg}"
PIXELS_PER = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
PIXELS_PER |= {"em": 16, "ex": 8}
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
HTML = re.compile(rb"(?i)<(!doctype html|html|head|body)\b")
WEB_PAGE = "this is a web page, not a picture; download the raw file instead"
# Opaque red, to stand in for a linked image.
STAND_IN = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='999' height='999'%3E"
    "%3Crect width='999' height='999' fill='red'/%3E%3C/svg%3E"
)

Size = tuple[float, float]


def draw(file: BinaryIO, side: int) -> tuple[Image.Image, Size]:
    """Return the page, `side` pixels long, and its size in CSS pixels."""
    root = _parse(file)
    links = _cut_links(root)
    _refuse_undrawable(root)
    _require_glyphs(root)
    simplify_colors(root)
    size = _fix_page(root)
    for element, attribute, address in links:
        without = _render(root, size, PROBE_SIDE)
        element.set(attribute, STAND_IN)
        if _render(root, size, PROBE_SIDE).tobytes() != without.tobytes():
            raise AnimationError(
                f"the SVG links to the image {address[:80]!r}, which is never read; embed it "
                "(Inkscape: Extensions > Images > Embed Images) or export a PNG"
            )
    page = _render(root, size, min(side, LARGEST_SIDE))
    if not page.getbbox() and re.search(
        r"@keyframes|:animate", ElementTree.tostring(root, "unicode")
    ):
        raise AnimationError("the SVG is empty until it is animated; export its finished state")
    return page, size


def _parse(file: BinaryIO) -> Element:
    data = file.read(MOST_BYTES + 1)
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise AnimationError(f"the packed SVG is damaged or cut off ({error})") from error
    if len(data) > MOST_BYTES:
        raise AnimationError(f"the SVG is larger than {MOST_BYTES // 10**6} MB")
    try:
        # The parser expands the entities that editors declare, and never loads external ones.
        root = ElementTree.fromstring(_decoded(data))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        fault = f"the SVG is damaged or cut off ({error})"
        raise AnimationError(WEB_PAGE if HTML.search(data[:2000]) else fault) from error
    if root.tag == "svg":  # copied out of a web page, where it needed no namespace
        for element in root.iter():
            element.tag = element.tag if element.tag.startswith("{") else SVG + element.tag
    if root.tag != SVG + "svg":
        raise AnimationError(WEB_PAGE if HTML.search(data[:2000]) else "this is XML, but not SVG")
    return root


def _decoded(data: bytes) -> bytes | str:
    """Leave decoding to the parser, but for a declared encoding: it knows no multi-byte ones."""
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    declared = re.match(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", data)
    return data.decode(declared[1].decode()) if declared else data


def _cut_links(root: Element) -> list[tuple[Element, str, str]]:
    """Remove the address of every image that is not embedded: resvg would open it."""
    ids = {f"#{element.get('id')}" for element in root.iter() if "id" in element.attrib}
    links = []
    for element in root.iter():
        tag = element.tag.rpartition("}")[2]
        for attribute, address in element.items() if tag in ("image", "feImage") else []:
            if attribute.rpartition("}")[2] != "href":
                continue
            # resvg takes a malformed data address, or a fragment that names nothing, for a path.
            embedded = re.match(r"\s*data:[^,#]*,", address)
            if not embedded and not (tag == "feImage" and address in ids):
                del element.attrib[attribute]
                links += [(element, attribute, address)] if address else []
    return links


def _refuse_undrawable(root: Element) -> None:
    """Name the parts that resvg would leave out without a word."""
    for parent in root.iter():
        for element in parent:
            tag = element.tag.removeprefix(SVG)
            flowed = tag == "flowRoot" or (tag == "foreignObject" and parent.tag != SVG + "switch")
            if flowed and "".join(element.itertext()).strip():
                raise AnimationError(
                    f"cannot draw the text in the SVG's <{tag}>; convert it to paths"
                )
            for name, address in element.items() if tag == "use" else []:
                if name.endswith("href") and address.strip()[:1] not in ("", "#"):
                    raise AnimationError(
                        f"the SVG uses {address[:80]!r}, which is never read; embed it"
                    )


def _require_glyphs(root: Element) -> None:
    """Refuse text that would come out as boxes, by drawing each character beside a sure box."""
    text = "".join("".join(each.itertext()) for each in root.iter(f"{SVG}text"))
    if doubtful := [each for each in visible_characters(text) if not each.isascii()][:200]:
        strip = Element(f"{SVG}svg", viewBox=f"0 0 20 {20 * len(doubtful) + 20}")
        for row, character in enumerate(["\U0010fffd", *doubtful]):
            SubElement(strip, f"{SVG}text", y=str(20 * row + 15)).text = character
        height = 20 * len(doubtful) + 20
        box, *drawn = np.asarray(_render(strip, (20, height), height)).reshape(-1, 20, 20, 4)
        if missing := [c for c, glyph in zip(doubtful, drawn, strict=True) if (glyph == box).all()]:
            raise AnimationError(
                f"no installed font has the SVG's {name_characters(missing)}; "
                "install one, or convert the text to paths"
            )


def _fix_page(root: Element) -> Size:
    """Give the root a viewBox, and return the size that a browser would show it at."""
    styled = dict(re.findall(r"(?:^|;)\s*(width|height)\s*:([^;]*)", root.get("style", "")))
    width, height = (
        _length(styled.get(name, "")) or _length(root.get(name, "")) for name in ("width", "height")
    )
    fills_page = True
    box = [float(number) for number in re.findall(NUMBER, root.get("viewBox", ""))]
    if len(box) == 4 and min(box[2:]) > 0:
        aspect = box[2] / box[3]
        width = width or (height * aspect if height else box[2])
        height = height or width / aspect
        fills_page = math.isclose(width, height * aspect, rel_tol=0.003)
    else:
        if not (width and height):  # the page ends where the drawing does
            page = (LARGEST_SIDE, LARGEST_SIDE)
            root.set("viewBox", "0 0 {} {}".format(*page))
            drawn = _render(root, page, LARGEST_SIDE // 8).getbbox() or (0, 0, 1, 1)
            width, height = width or 8 * drawn[2], height or 8 * drawn[3]
        root.set("viewBox", f"0 0 {width} {height}")
    if not 0 < width * height < math.inf:
        raise AnimationError("the SVG's width and height are not usable numbers")
    if fills_page:  # so that rounding the page to whole pixels leaves no clear sliver
        root.set("preserveAspectRatio", "none")
    return width, height


def _length(text: str) -> float:
    """In CSS pixels; 0 for a percentage or anything else that gives no size of its own."""
    match = re.fullmatch(rf"\s*({NUMBER})\s*([a-z]*)\s*", text.lower())
    return max(float(match[1]), 0) * PIXELS_PER.get(match[2], 0) if match else 0


def _render(root: Element, size: Size, side: int) -> Image.Image:
    # Sizing the root in whole pixels spares us resvg's rounding of sizes of a few units.
    for name, length in zip(("width", "height"), size, strict=True):
        root.set(name, str(max(1, round(side * length / max(size)))))
    has_text = root.find(f".//{SVG}text") is not None
    try:
        png = resvg_py.svg_to_bytes(
            svg_string=ElementTree.tostring(root, encoding="unicode"),
            dpi=96,
            skip_system_fonts=not has_text,
            # resvg drops text for which it finds no font, so every family ends in one of ours.
            font_files=[str(each) for each in bundled_font("DejaVuSans").parent.glob("DejaVu*.ttf")]
            * has_text,
            font_family="DejaVu Serif",
            serif_family="DejaVu Serif",
            sans_serif_family="DejaVu Sans",
            cursive_family="DejaVu Sans",
            fantasy_family="DejaVu Sans",
            monospace_family="DejaVu Sans Mono",
        )
    except (ValueError, RecursionError) as error:
        raise AnimationError(f"the SVG cannot be drawn ({error})") from error
    return Image.open(io.BytesIO(png)).convert("RGBA")
