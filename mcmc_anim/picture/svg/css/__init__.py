"""CSS becomes plain presentation attributes: resvg knows only a small part of the language."""

from xml.etree.ElementTree import Element

from ....errors import AnimationError
from ..properties import css_attributes, is_plain
from ..smil import ANIMATIONS
from ..unsupported import Findings


def resolve_css(root: Element, findings: Findings, scheme: str) -> None:
    """Leave no CSS but @font-face rules, and the few properties that resvg reads only there."""
    if any(map(_has_css, root.iter())):
        from .cascade import Cascade

        try:
            Cascade(root, findings, scheme).apply()
        except RecursionError:
            raise AnimationError("the SVG nests its CSS or <use> elements too deeply") from None


def _has_css(element: Element) -> bool:
    if element.tag.endswith("}style") or element.get("style"):
        return True
    attributes = {} if element.tag in ANIMATIONS else css_attributes(element)
    return not all(is_plain(name, value) for name, value in attributes.items())
