"""SMIL animations: those that end and hold are drawn finished, and the others at rest."""

import re
from xml.etree.ElementTree import Element

from .document import SVG, by_id, target_of
from .properties import NUMBER, numbers
from .unsupported import Findings

ANIMATIONS = {SVG + tag for tag in ("set", "animate", "animateTransform", "animateMotion")}
# A start that waits for the reader, which never comes in a picture.
WAITING = re.compile(r"indefinite|(.*\.)?(click|mouse|focus|key|touch|pointer|accessKey).*")


def finish_animations(root: Element, findings: Findings) -> None:
    found = [(parent, each) for parent in root.iter() for each in parent if each.tag in ANIMATIONS]
    ids = by_id(root) if found else {}
    for parent, animation in sorted(found, key=lambda pair: _start(pair[1])):
        target = target_of(animation, ids)
        target = parent if target is None else target
        tag = animation.tag.removeprefix(SVG)
        name = animation.get("attributeName", "")
        starts = [each.strip() for each in animation.get("begin", "0").split(";")]
        if all(map(WAITING.fullmatch, starts)):
            continue
        repeats = animation.get("repeatCount", "1") + animation.get("repeatDur", "")
        ends = "indefinite" not in repeats and len(starts) == 1
        lasts = tag == "set" and not {"dur", "end"} & {*animation.keys()}
        holds = ends and (
            lasts or (animation.get("fill") == "freeze" and "dur" in animation.attrib)
        )
        stated = animation.get("values") or f"{animation.get('from', '')};{animation.get('to', '')}"
        values = [each.strip() for each in stated.split(";") if each.strip()]
        adds = animation.get("additive") == "sum"
        if tag == "animateTransform":
            before = target.get(name, "") if adds else ""
            values = [f"{before} {animation.get('type', 'translate')}({each})" for each in values]
        # An address must not be animated into place after the links have been cut.
        is_simple = tag != "animateMotion" and not name.endswith(("href", "class", "style"))
        is_simple &= "by" not in animation.attrib and (not adds or tag == "animateTransform")
        if not is_simple:
            if holds:
                findings.add_gap(target, f"<{tag}> animation")
            elif tag == "animateMotion":  # to see whether it starts off the page
                path = numbers(animation.get("path", "") or stated)[:2] or [0]
                moved = f"translate({' '.join(map(str, path))}) {target.get('transform', '')}"
                findings.add_poses(target, [{"transform": moved}])
        elif re.fullmatch(r"[a-zA-Z][\w-]*", name) and values:
            if holds:
                target.set(name, values[-1])
            else:
                findings.add_poses(target, [{name: each} for each in values])


def _start(animation: Element) -> float:
    """In seconds. One that follows another animation comes last."""
    match = re.fullmatch(rf"({NUMBER})(m?)s?", animation.get("begin", "0").strip())
    return float(match[1]) / (1000 if match[2] else 1) if match else float("inf")
