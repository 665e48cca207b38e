"""References within an SVG, which resvg follows differently from a browser in a few cases."""

import re
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from .document import HREFS, SVG, by_id, target_of
from .properties import numbers

KINDS = {"clip-path": "clipPath", "mask": "mask", "filter": "filter"}
LINK = re.compile(r"url\(#([^)]*)\)")


def mend_references(root: Element) -> None:
    ids = by_id(root)
    for element in root.iter():
        for name, value in element.items():
            if name in HREFS and value.strip().startswith("#"):
                element.set(name, "#" + _escaped(unquote(value.strip()[1:])))
            elif "url(#" in value:
                element.set(
                    name, LINK.sub(lambda link: f"url(#{_escaped(unquote(link[1]))})", value)
                )
        if (own := element.attrib.pop("id", None)) and ids[own] is element:  # the first one counts
            element.set("id", _escaped(own))
    ids = by_id(root)
    for element in root.iter():
        for name, kind in KINDS.items():
            # resvg hides the element if the target is missing or of the wrong kind.
            link = LINK.fullmatch(element.get(name, ""))
            if link and ids.get(link[1], root).tag != SVG + kind:
                del element.attrib[name]
        if _is_flat(element.get("gradientTransform", "")):  # a browser paints nothing with it
            element[:] = [Element(f"{SVG}stop", {"stop-opacity": "0"})]
        if element.tag == f"{SVG}tref":  # browsers have dropped it
            element.attrib.clear()
        target = target_of(element, ids) if element.tag == f"{SVG}use" else None
        if target is not None and target.tag == f"{SVG}symbol":
            size = {name: value for name, value in target.items() if name in ("width", "height")}
            element.attrib = size | element.attrib


def _is_flat(transform: str) -> bool:
    """Whether a transform leaves no area."""
    steps = re.findall(r"(matrix|scale)\s*\(([^)]*)", transform)
    return any(
        0 in n if name == "scale" else len(n) == 6 and n[0] * n[3] == n[1] * n[2]
        for name, n in ((name, numbers(text)) for name, text in steps)
    )


def _escaped(name: str) -> str:
    """One spelling of an id, without the spaces and brackets that would end a link."""
    return quote(name, safe="")
