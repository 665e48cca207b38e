"""Images inside an SVG. Nothing that it links to is ever read."""

import base64
import io
import time
from collections.abc import Callable
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PIL import Image

from ...errors import AnimationError, errors_named
from .. import raster
from ..file_types import HEAD, is_svg
from ..isolated import LARGEST_SIDE, OverLimit
from .addresses import data_in
from .document import SVG
from .renderer import PROBE_SIDE, Size, render

MOST_SECONDS, MOST_BYTES = 5, 200_000_000  # for all the embedded images of one SVG
MOST_LEVELS = 4  # of SVGs embedded in each other

# Opaque red, to stand in for an image that is left out.
STAND_IN = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='999' height='999'%3E"
    "%3Crect width='999' height='999' fill='red'/%3E%3C/svg%3E"
)

type Link = tuple[Element, str, str]  # an image that is left out, its attribute, and the reason
type Prepared = tuple[Element, Size, tuple[str, ...]]
type Prepare = Callable[
    [BinaryIO, int, int], Prepared
]  # from a file, a side and a level of embedding


def cut_links(root: Element) -> list[Link]:
    """Remove the address of every image that is not embedded: resvg would open it."""
    links = []
    for element, attribute, address in _addresses(root):
        # resvg takes a malformed data address, or a fragment that names nothing, for a path.
        if data_in(address) is None:
            del element.attrib[attribute]
            reason = (
                f"the SVG links to the image {address[:80]!r}, which is never read; embed it "
                "(Inkscape: Extensions > Images > Embed Images) or export a PNG"
            )
            links += [(element, attribute, reason)] if address else []
    return links


def convert_embedded(
    root: Element, side: int, level: int, prepare: Prepare
) -> tuple[list[Link], tuple[str, ...]]:
    """Rewrite each image in a form that resvg takes. Return the unreadable ones, and notes."""
    deadline = time.monotonic() + MOST_SECONDS
    converted: dict[str, tuple[str, Size]] = {}
    unreadable: list[Link] = []
    notes: tuple[str, ...] = ()
    length = 0
    for element, attribute, address in _addresses(root):
        if time.monotonic() > deadline or length > MOST_BYTES:
            raise AnimationError(
                f"the SVG's images pass the limit of {MOST_SECONDS} s to read, "
                f"or of {MOST_BYTES // 10**6} MB once read"
            )
        try:
            if address not in converted:
                with errors_named("an image in the SVG"):
                    new, size, more = _convert(data_in(address) or b"", side, level, prepare)
                converted[address] = new, size
                notes += more
            new, size = converted[address]
            element.set(attribute, new)
            length += len(new)
            unsized = all(element.get(name, "auto") == "auto" for name in ("width", "height"))
            if unsized and element.tag == f"{SVG}image":  # its pixels may be more or fewer by now
                element.attrib.update(width=str(size[0]), height=str(size[1]))
        except OverLimit:
            raise
        except AnimationError as error:
            del element.attrib[attribute]
            unreadable.append((element, attribute, str(error)))
    return unreadable, notes


def refuse_visible_links(root: Element, size: Size, links: list[Link]) -> None:
    """Refuse the SVG if an image that was left out would show."""
    if not links:
        return
    without = render(root, size, PROBE_SIDE)

    def shows(some: list[Link]) -> bool:
        for element, attribute, _ in some:
            element.set(attribute, STAND_IN)
        drawn = render(root, size, PROBE_SIDE)
        for element, attribute, _ in some:
            del element.attrib[attribute]
        return drawn != without

    if shows(links):
        while half := len(links) // 2:
            links = links[:half] if shows(links[:half]) else links[half:]
        raise AnimationError(links[0][2])


def _addresses(root: Element) -> list[tuple[Element, str, str]]:
    """Every image's address, but for a filter's reference to an element."""
    ids = {f"#{element.get('id')}" for element in root.iter() if "id" in element.attrib}
    return [
        (element, attribute, address)
        for element in root.iter()
        if (tag := element.tag.rpartition("}")[2]) in ("image", "feImage")
        for attribute, address in element.items()
        if attribute.rpartition("}")[2] == "href" and not (tag == "feImage" and address in ids)
    ]


def _convert(
    data: bytes, side: int, level: int, prepare: Prepare
) -> tuple[str, Size, tuple[str, ...]]:
    """The content decides what an image is, as in a browser; resvg goes by the declared type."""
    if not is_svg(data[:HEAD]):
        image, pixels, notes = raster.decode(io.BytesIO(data), data[:HEAD], raster.MOST_PIXELS)
        plain = image.format in ("PNG", "JPEG") and "icc_profile" not in image.info
        # An image that still has a format came through unchanged, so its bytes will do.
        return _address(f"{image.format}".lower(), data) if plain else _png(image), pixels, notes
    if level >= MOST_LEVELS:
        raise AnimationError(f"SVGs are embedded deeper than the limit of {MOST_LEVELS} levels")
    root, size, notes = prepare(io.BytesIO(data), side, level + 1)
    if any(each.tag in (f"{SVG}text", f"{SVG}image", f"{SVG}feImage") for each in root.iter()):
        # resvg gives an embedded SVG no fonts and no images, so it gets pixels in their place.
        return _png(render(root, size, min(side, LARGEST_SIDE))), size, notes
    root.attrib.update(width=str(size[0]), height=str(size[1]))
    return _address("svg+xml", ElementTree.tostring(root)), size, notes


def _png(image: Image.Image) -> str:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1, icc_profile=None)
    return _address("png", file.getvalue())


def _address(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
