"""Decide each element's CSS properties, and write them as attributes."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from xml.etree.ElementTree import Element

import cssselect2

from ....errors import AnimationError
from ..document import HREFS, SVG, XML_SPACE, by_id, target_of
from ..page import DEFAULT_SIZE, stated_size, viewport_of
from ..properties import (
    GEOMETRY,
    NOT_INHERITED,
    POSITIONS,
    PRESENTATION,
    css_attributes,
    is_property,
    pixels,
)
from ..smil import ANIMATIONS
from ..unsupported import HIDDEN, Findings
from .sheets import Declaration, Sheets, declarations
from .shorthands import ANIMATION, expand
from .transforms import TRANSFORMS, Box, origin, transform
from .values import Context, plain, substitute

type Declared = dict[str, list[Declaration]]  # for each property, the strongest last
type Variables = dict[str, str | None]

MOST_COPIES = 100_000
# resvg reads these only from a `style` attribute.
STYLE_ONLY = ("mix-blend-mode", "isolation", "font-kerning", "image-rendering")
# Properties that we pass on or act upon, though they are not presentation attributes.
OTHERS = (*STYLE_ONLY, "font-variation-settings", "text-transform", "white-space", "color-scheme")
KNOWN = {*PRESENTATION, *GEOMETRY, *POSITIONS, *OTHERS}
# Browsers draw these and resvg does not. The second kind has an effect only on the root.
UNDRAWABLE = (
    "text-shadow",
    "font-variant-caps",
    "font-feature-settings",
    "offset-path",
    "offset",
    "outline",
    "outline-style",
    "mask-mode",
    "all",
)
UNDRAWABLE_ON_ROOT = ("background-image", "border-radius", "border", "box-shadow", "padding")
NO_EFFECT = ("none", "normal", "0", "0px", "match-source")
# In place of a value that we cannot work out, so that the element shows if it can.
STAND_INS = {"fill": "#f1e", "stroke": "#f1e", "opacity": "1"}
STAND_INS |= dict.fromkeys(("r", "rx", "ry", "width", "height"), "100%")
RESETS = ("initial", "unset", "revert", "revert-layer", "inherit")
CASES: dict[str, Callable[[str], str]] = {
    "uppercase": str.upper,
    "lowercase": str.lower,
    "capitalize": partial(re.sub, r"(?<![\w'’])\w", lambda letter: letter[0].upper()),
}


class Cascade:
    def __init__(self, root: Element, findings: Findings, scheme: str) -> None:
        self.root = root
        self.findings = findings
        self.ids = by_id(root)
        page = stated_size(root)
        page = page if all(page) else DEFAULT_SIZE
        self.context = Context(page, page, scheme=scheme)
        self.sheets = Sheets(self.context)
        styles = [each for each in root.iter() if each.tag.endswith("}style")]
        for style in styles:
            if style.get("type", "").lower() in ("", "text/css"):
                self.sheets.add("".join(style.itertext()), style.get("media", ""))
        self.declared = {
            each.etree_element: self._declared(each)
            for each in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        }
        self.targets = {use: target_of(use, self.ids) for use in root.iter(f"{SVG}use")}
        for style in styles:
            style.clear()
        if self.sheets.font_faces:
            styles[0].text = "\n".join(self.sheets.font_faces)
        self.copies = Element(f"{SVG}defs")
        self.copied = 0

    def apply(self) -> None:
        self._visit(self.root, self.context, self.sheets.variables, {}, ())
        if len(self.copies):
            self.root.append(self.copies)

    def _declared(self, wrapper: cssselect2.ElementWrapper) -> Declared:
        element = wrapper.etree_element
        attributes = [Declaration(k, v.strip()) for k, v in css_attributes(element).items()]
        styles = [
            each
            for each in (*self.sheets.matching(wrapper), *declarations(element.get("style", "")))
            if self._applies(each, element)
        ]
        declared: Declared = {}
        for each in sorted([*attributes, *styles], key=lambda each: each.important):
            declared.setdefault(each.name, []).append(each)
        return declared

    def _applies(self, declaration: Declaration, element: Element) -> bool:
        if declaration.name not in GEOMETRY and declaration.name not in POSITIONS:
            return True
        if element.tag == f"{SVG}svg":  # `width: 100%` fits it to a web page, and gives no size
            return element is self.root and not declaration.value.endswith(("%", "auto"))
        return is_property(declaration.name, element)

    def _visit(
        self,
        element: Element,
        context: Context,
        variables: Variables,
        inherited: dict[str, str],
        users: tuple[Element, ...],
    ) -> None:
        declared = self.declared[element]
        if element.tag in ANIMATIONS:  # their `fill` is no paint
            return
        if not element.tag.startswith(SVG):  # HTML: all that matters is whether it paints
            element.set("style", " ".join(declared))
            for child in element:
                self._visit(child, context, variables, inherited, users)
            return
        variables = _variables(declared, variables)
        held, passing = self._keyframes(declared, variables)
        declared = _overlaid(declared, held)
        variables = _variables(_overlaid({}, held), variables)
        values, inner = self._values(element, declared, variables, inherited, context)
        for name in ("style", *css_attributes(element)):
            element.attrib.pop(name, None)
        element.attrib |= _attributes(values)
        inherited = {k: v for k, v in inherited.items() if k not in NOT_INHERITED} | values
        if case := CASES.get(inherited.get("text-transform", "")):
            element.text = case(element.text or "")
            for child in element:
                child.tail = case(child.tail or "")
        if element.tag == f"{SVG}text" and inherited.get("white-space", "").startswith("pre"):
            element.set(XML_SPACE, "preserve")
        if element.tag in (f"{SVG}svg", f"{SVG}symbol"):
            inner = inner._replace(viewport=viewport_of(element, inner.viewport))
        for child in element:
            self._visit(child, inner, variables, inherited, users)
        # What a <use> shows inherits from it. resvg sees to that, except for variables.
        target = self.targets.get(element)
        if target is not None and variables and target not in users:
            copy = self._copy(target)
            copy.set("id", f"copy-for-use-{self.copied}")
            element.attrib = {k: v for k, v in element.items() if k not in HREFS}
            element.set("href", f"#{copy.get('id')}")
            self.copies.append(copy)
            self._visit(copy, inner, variables, inherited, (*users, target))
        # A transform may depend on the extent of the children, so it comes last.
        context = inner._replace(viewport=context.viewport)
        poses = []
        for frame in passing:
            posed = _overlaid(declared, frame)
            values, _ = self._values(element, posed, variables, inherited, context)
            placed = self._placement(element, posed, variables, context)
            poses.append(_attributes(values) | placed)
        self.findings.add_poses(element, poses)
        element.attrib |= self._placement(element, declared, variables, context)

    def _copy(self, element: Element) -> Element:
        self.copied += 1
        if self.copied > MOST_COPIES:
            raise AnimationError(f"the SVG's <use> elements copy more than {MOST_COPIES:,} others")
        copy = Element(element.tag, {k: v for k, v in element.items() if k != "id"})
        copy.text = element.text
        copy.tail = element.tail
        copy.extend([self._copy(child) for child in element])
        self.declared[copy] = self.declared[element]
        self.targets[copy] = self.targets.get(element)
        return copy

    def _winner(
        self, element: Element, texts: Iterator[str], name: str, convert: Callable[[str], str]
    ) -> str | None:
        """The strongest value that a browser would accept, converted."""
        for text in texts:
            try:
                return text.lower() if text.lower() in RESETS else convert(text)
            except NotImplementedError:
                self.findings.add_gap(element, f"CSS {f'{name}: {text}'[:70]!r}")
                return STAND_INS.get(name)
            except ValueError, LookupError, OverflowError:
                continue
        return None

    def _values(
        self,
        element: Element,
        declared: Declared,
        variables: Variables,
        inherited: dict[str, str],
        context: Context,
    ) -> tuple[dict[str, str], Context]:
        """The element's own values, and the context that they make."""
        values = {}
        first = ("color-scheme", "font-size", "color")  # the others may depend on these
        for name in sorted(declared, key=lambda name: (*first, name).index(name)):
            texts = _texts(declared, name, variables)
            if name in UNDRAWABLE or (name in UNDRAWABLE_ON_ROOT and element is self.root):
                harmless = NO_EFFECT if name == "all" else (*NO_EFFECT, *RESETS)
                if next(texts, "none").lower() not in harmless:
                    self._add_gap(element, name)
                continue
            if name == "transform-origin" or name not in KNOWN:
                continue
            value = self._winner(element, texts, name, partial(plain, name, context=context))
            if value == "initial":
                value = PRESENTATION.get(name, "auto" if name in GEOMETRY else "normal")
            elif value == "inherit" and name in NOT_INHERITED:
                value = inherited.get(name)
            is_inherited = value in RESETS or (name, value) == ("color", "currentColor")
            if value is None or is_inherited or (name in GEOMETRY and value == "auto"):
                continue
            values[name] = value
            if name == "color":
                context = context._replace(color=value)
            elif name == "color-scheme":
                prefers_dark = context.scheme == "dark" or "light" not in value
                context = context._replace(dark="dark" in value and prefers_dark)
            elif name == "font-size":
                size = pixels(value, context.font_size)
                scale = context.font_size / 16 if value.endswith(("em", "ex")) else 1
                context = context._replace(font_size=size * scale)
        return values, context

    def _add_gap(self, element: Element, name: str) -> None:
        is_for_text = name.startswith(("text-", "font-")) and element.tag != f"{SVG}tspan"
        for each in element.iter(f"{SVG}text") if is_for_text else [element]:
            self.findings.add_gap(
                each, f"CSS {name}", {"mask": "none"} if name == "mask-mode" else HIDDEN
            )

    def _placement(
        self, element: Element, declared: Declared, variables: Variables, context: Context
    ) -> dict[str, str]:
        """The `transform` and `transform-origin` attributes."""
        if not declared.keys() & {*TRANSFORMS, "transform-origin", "transform-box"}:
            return {}
        box: Box = (0, 0, *context.viewport)
        if element is self.root:
            box = (0, 0, *stated_size(element))
        elif (kind := next(_texts(declared, "transform-box", variables), "")).endswith("-box"):
            from ..geometry import bounding_box

            try:
                if kind != "view-box":
                    box = bounding_box(element, self.ids, context.viewport)
                if kind in ("stroke-box", "border-box") and self._is_stroked():
                    raise NotImplementedError
            except NotImplementedError:
                self.findings.add_gap(element, f"CSS transform-box: {kind} on this element")

        def winner(name: str, convert: Callable[..., str]) -> str | None:
            convert = partial(convert, box=box, context=context)
            value = self._winner(element, _texts(declared, name, variables), name, convert)
            return None if value in RESETS else value

        *steps, last = (winner(name, partial(transform, name)) for name in TRANSFORMS)
        attribute = {"pattern": "patternTransform", "linearGradient": "gradientTransform"}
        attribute["radialGradient"] = "gradientTransform"
        name = attribute.get(element.tag.removeprefix(SVG), "transform")
        steps.append(element.get(name) if last is None else last)
        corner = origin("center" if element is self.root else "0 0", box, context)
        placed = {"transform-origin": winner("transform-origin", origin) or corner}
        if any(each is not None for each in steps):
            placed[name] = " ".join(filter(None, steps)) or "scale(1)"
        return placed

    def _is_stroked(self) -> bool:
        return any("stroke" in each for each in self.declared.values())

    def _keyframes(
        self, declared: Declared, variables: Variables
    ) -> tuple[list[Declaration], list[list[Declaration]]]:
        """What the element's animations leave in place, and the frames that they only pass."""
        held: list[Declaration] = []
        passing: list[list[Declaration]] = []
        if "animation-name" not in declared:
            return held, passing
        names, *options = (
            next(_texts(declared, name, variables), "").split(",")
            for name in ("animation-name", *ANIMATION)
        )
        for index, name in enumerate(names):
            frames = self.sheets.keyframes.get(name.strip("\"' "), {})
            direction, fill, state, count = (each[index % len(each)].strip() for each in options)
            turns = pixels(count or "1")
            if state == "paused":
                held += frames.get(0, [])
            elif fill in ("forwards", "both") and turns and turns.is_integer():
                turned_back = "alternate" in direction and turns % 2 == 0
                held += frames.get(int(("reverse" in direction) == turned_back), [])
            else:
                passing += frames.values()
        return held, passing


def _attributes(values: dict[str, str]) -> dict[str, str]:
    found = {k: v for k, v in values.items() if k not in OTHERS or k.startswith("font-")}
    if style := ";".join(f"{name}:{values[name]}" for name in STYLE_ONLY if name in values):
        found["style"] = style
    return found


def _texts(declared: Declared, name: str, variables: Variables) -> Iterator[str]:
    """The property's values, the strongest first, with variables put in."""
    for each in reversed(declared.get(name, [])):
        with suppress(ValueError):
            text = substitute(each.value, variables)
            yield (
                expand(each.shorthand, text)[name]
                if each.shorthand and text not in RESETS
                else text
            )
        if "var(" in each.value.lower():  # it wins even if it turns out to be invalid
            return


def _overlaid(declared: Declared, frame: list[Declaration]) -> Declared:
    """A keyframe beats all declarations but the important ones."""
    return declared | {
        each.name: [each, *(old for old in declared.get(each.name, []) if old.important)]
        for each in frame
    }


def _variables(declared: Declared, inherited: Variables) -> Variables:
    own = {name: each[-1].value for name, each in declared.items() if name.startswith("--")}
    own = {name: text for name, text in own.items() if text not in ("inherit", "unset")}
    if not own:
        return inherited
    variables = inherited | dict.fromkeys(own)
    needs = {name: set(re.findall(r"--[\w-]+", text)) for name, text in own.items()}
    while True:
        try:
            order = list(TopologicalSorter(needs).static_order())
            break
        except CycleError as error:  # variables that refer to each other have no value
            needs = {name: each for name, each in needs.items() if name not in error.args[1]}
    for name in order:
        if name in needs and own[name] != "initial":
            with suppress(ValueError):
                variables[name] = substitute(own[name], variables)
    return variables
