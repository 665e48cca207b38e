"""Images inside an SVG. Nothing that it links to is ever read."""

import re
from xml.etree.ElementTree import Element

from ...errors import AnimationError
from .renderer import PROBE_SIDE, Size, render

# Opaque red, to stand in for a linked image.
STAND_IN = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='999' height='999'%3E"
    "%3Crect width='999' height='999' fill='red'/%3E%3C/svg%3E"
)


def cut_links(root: Element) -> list[tuple[Element, str, str]]:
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


def refuse_visible_links(root: Element, size: Size, links: list[tuple[Element, str, str]]) -> None:
    for element, attribute, address in links:
        without = render(root, size, PROBE_SIDE)
        element.set(attribute, STAND_IN)
        if render(root, size, PROBE_SIDE).tobytes() != without.tobytes():
            raise AnimationError(
                f"the SVG links to the image {address[:80]!r}, which is never read; embed it "
                "(Inkscape: Extensions > Images > Embed Images) or export a PNG"
            )
