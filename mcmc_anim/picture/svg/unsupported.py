"""What resvg would leave out without a word."""

from xml.etree.ElementTree import Element

from ...errors import AnimationError
from .document import SVG


def refuse_undrawable(root: Element) -> None:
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
