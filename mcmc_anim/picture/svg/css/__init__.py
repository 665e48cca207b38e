"""CSS becomes plain presentation attributes: resvg knows only a small part of the language."""

from xml.etree.ElementTree import Element

from ..document import SVG
from ..properties import GEOMETRY, PRESENTATION, is_plain
from ..unsupported import Findings


def resolve_css(root: Element, findings: Findings) -> None:
    """Leave no CSS but @font-face rules, and the few properties that resvg reads only there."""
    if any(map(_has_css, root.iter())):
        from .cascade import Cascade  # its libraries are slow to import

        Cascade(root, findings).apply()


def _has_css(element: Element) -> bool:
    if element.tag.endswith("}style") or element.get("style"):
        return True
    tag = element.tag.removeprefix(SVG)
    return any(
        not is_plain(name, value)
        for name, value in element.items()
        if name in PRESENTATION or (name != "d" and tag in GEOMETRY.get(name, "").split())
    )
