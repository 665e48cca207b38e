"""What resvg cannot draw is refused by name, unless it would not show.

The test is always the same: change the element, draw the page small, and see if it changed.
"""

import re
from collections import ChainMap
from collections.abc import Iterable
from itertools import count
from xml.etree.ElementTree import Element

from ...errors import AnimationError
from .document import SVG, address_of
from .renderer import PROBE_SIDE, Size, render

type Attributes = dict[str, str]
type Change = tuple[Element, Attributes]

MOST_PROBES = 100
HIDDEN = {"display": "none", "stop-opacity": "0"}
# An element that is drawn as a stand-in: an opaque rectangle of a colour that logos avoid.
COVER = {"fill": "#f1e", "fill-opacity": "1"}
WHOLE_PAGE = {"x": "-1e5", "y": "-1e5", "width": "2e5", "height": "2e5"}
UNDRAWABLE_TEXT = {
    "direction": "rtl",
    "unicode-bidi": "bidi-override",
    "font-variant": "small-caps",
}
PAINTING_HTML = re.compile(
    r"background|border|shadow|backdrop|outline|\b(img|svg|hr|input|table)\b"
)


class Findings:
    def __init__(self) -> None:
        self.gaps: dict[str, list[Change]] = {}  # by message
        self.poses: dict[Element, list[Attributes]] = {}

    def add_gap(
        self,
        element: Element,
        feature: str,
        change: Attributes = HIDDEN,
        advice: str = "export a PNG",
    ) -> None:
        """Note a feature that matters if making `change` to the element shows."""
        message = f"cannot draw the SVG's {feature}; {advice}"
        self.gaps.setdefault(message, []).append((element, change))

    def add_poses(self, element: Element, poses: list[Attributes]) -> None:
        """Note the states that an animation passes through and does not stay in."""
        if poses and not re.search(r"}(fe[A-Z]|\w+Gradient)", element.tag):
            self.poses.setdefault(element, []).extend(poses)

    def refuse_visible(self, root: Element, size: Size) -> None:
        if not (self.gaps or self.poses):
            return
        probes = count(1)
        at_rest = render(root, size, PROBE_SIDE).tobytes()

        def shows(changes: Iterable[Change]) -> bool:
            if next(probes) > MOST_PROBES:
                raise AnimationError(
                    f"checking the SVG's animated or undrawable pieces passes the limit of "
                    f"{MOST_PROBES} trial drawings; export a PNG"
                )
            saved = [(element, element.attrib, change) for element, change in changes]
            for element, _, change in saved:
                element.attrib = element.attrib | change
            changed = render(root, size, PROBE_SIDE).tobytes()
            for element, attributes, _ in saved:
                element.attrib = attributes
            return changed != at_rest

        for message, changes in self.gaps.items():
            if shows(changes):
                raise AnimationError(message)
        for element, poses in self.poses.items():
            if shows([(element, HIDDEN)]):
                continue
            # It may take two animations at once, such as of a radius and an opacity.
            first, last = (dict(ChainMap(*each)) for each in (poses, poses[::-1]))
            sampled = poses[:: len(poses) // 8 + 1]
            trials = {(*(base | pose).items(),) for pose in sampled for base in ({}, first, last)}
            if any(shows([(element, dict(trial))]) for trial in sorted(trials)):
                raise AnimationError(
                    "a piece of the SVG shows only while it is animated; export its finished state"
                )


def find_undrawable(root: Element, findings: Findings) -> None:
    """Note the elements that resvg would leave out without a word."""
    for element in [*root.iter()]:
        tag = element.tag.removeprefix(SVG)
        address = address_of(element)
        has_text = tag in ("flowRoot", "foreignObject") and "".join(element.itertext()).strip()
        if has_text:
            region = element.find(f"{SVG}flowRegion/{SVG}rect")
            area = element if region is None else region
            box = {name: area.get(name, "0") for name in WHOLE_PAGE}
            _stand_in(element, box if "width" in area.attrib else WHOLE_PAGE)
            findings.add_gap(element, f"text in a <{tag}>", COVER, "convert it to paths")
        elif tag == "foreignObject":
            html = " ".join(f"{each.tag} {each.get('style')}" for each in element.iterfind(".//*"))
            if (
                PAINTING_HTML.search(html.replace(SVG, ""))
                or element.find(f".//{SVG}svg") is not None
            ):
                _stand_in(element, {})
                feature = "<foreignObject> (HTML, such as Figma's angular gradient or blur)"
                findings.add_gap(element, feature, COVER)
        elif tag == "use" and address[:1] not in ("", "#"):
            _stand_in(element, WHOLE_PAGE)
            feature = f"link to {address[:80]!r}, which is never read"
            findings.add_gap(element, feature, COVER, "embed it")
        elif element.get("color-interpolation") == "linearRGB" and tag.endswith(
            ("Gradient", "mask")
        ):
            for part in element:
                findings.add_gap(part, "color-interpolation: linearRGB")
        for name, value in UNDRAWABLE_TEXT.items():
            if element.get(name) == value:
                for text in [element] if tag == "tspan" else element.iter(f"{SVG}text"):
                    findings.add_gap(text, f"{name}: {value}", advice="convert the text to paths")


def _stand_in(element: Element, box: Attributes) -> None:
    """Make the element a rectangle that is not painted until it is given COVER."""
    element.tag = f"{SVG}rect"
    element.attrib |= box | {"fill": "none", "stroke": "none"}
    del element[:]
