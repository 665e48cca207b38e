"""<switch> and the conditional attributes, as an English-language browser reads them."""

from xml.etree.ElementTree import Element

from .document import SVG

EXTENSIONS = {"http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}
DRAWN = "a circle ellipse foreignObject g image line path polygon polyline rect svg switch text use"
CHOICES = {SVG + tag for tag in DRAWN.split()}


def choose_branches(root: Element) -> None:
    for parent in root.iter():
        is_switch = parent.tag == f"{SVG}switch"
        has_chosen = False
        for child in parent:
            passes = _take_conditions(child)
            if is_switch:
                passes &= not has_chosen and child.tag in CHOICES
                has_chosen |= passes
            if not passes:  # it stays, as others may refer to it, but its words need no font
                child.set("display", "none")
                for text in (*child.iter(f"{SVG}text"), *child.iter(f"{SVG}tspan")):
                    text.text = None
        if is_switch:
            parent.tag = f"{SVG}g"


def _take_conditions(element: Element) -> bool:
    """Remove the element's conditions, and say whether they hold."""
    element.attrib.pop("requiredFeatures", None)  # browsers no longer read it
    extensions = element.attrib.pop("requiredExtensions", None)
    languages = element.attrib.pop("systemLanguage", "en").lower().split(",")
    is_supported = extensions is None or set(extensions.split() or [""]) <= EXTENSIONS
    return is_supported and any(each.strip().partition("-")[0] == "en" for each in languages)
