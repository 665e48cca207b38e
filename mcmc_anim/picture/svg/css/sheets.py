"""Style sheets become a table of selectors. Imported and linked sheets are never read."""

import math
import operator
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import cssselect2
import tinycss2

from ....errors import AnimationError
from ..properties import PRESENTATION, pixels
from .shorthands import ALIASES, LONGHANDS
from .values import Context, Token, function, plain, significant, split, text_of, word

# The reader's screen, for media queries.
SCREEN = {"hover": "hover", "pointer": "fine"}
SCREEN |= {"any-hover": "hover", "any-pointer": "fine", "forced-colors": "none"}
SCREEN |= dict.fromkeys(("prefers-reduced-motion", "prefers-contrast"), "no-preference")
SCREEN |= {"color-gamut": "srgb", "dynamic-range": "standard", "scripting": "none"}
COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS |= {"=": operator.eq}
MOST_SELECTOR_CHARACTERS = 100_000


class Declaration(NamedTuple):
    name: str
    value: str
    important: bool = False
    shorthand: str = ""  # the property that `value` was written for, if not `name`


def declarations(nodes: str | list[Token]) -> list[Declaration]:
    found = []
    for node in tinycss2.parse_blocks_contents(nodes) if isinstance(nodes, str) else nodes:
        if node.type == "declaration":
            is_variable = node.name.startswith("--")
            name = node.name if is_variable else node.lower_name.removeprefix("-webkit-")
            value = text_of([each for each in node.value if each.type != "comment"])
            found += [
                Declaration(each, value, node.important, name if name in LONGHANDS else "")
                for each in LONGHANDS.get(name, [ALIASES.get(name, name)])
            ]
    return found


class Sheets:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.matcher = cssselect2.Matcher()
        self.namespaces: dict[str | None, str] = {}
        self.layers: dict[tuple[str, ...], int] = {}  # in order of first mention
        self.keyframes: dict[str, dict[float, list[Declaration]]] = {}
        self.variables: dict[str, str | None] = {}  # initial values, from @property
        self.font_faces: list[str] = []

    def add(self, css: str, media: str) -> None:
        if self._media(significant(media)):
            self.namespaces = {}
            self._add(tinycss2.parse_stylesheet(css, skip_comments=True), "", ())

    def matching(self, element: cssselect2.ElementWrapper) -> Iterator[Declaration]:
        """The element's declarations, the strongest last within each level of importance."""
        rules = [rule for *_, pseudo, rule in self.matcher.match(element) if not pseudo]
        for important in (False, True):
            by_layer = sorted(rules, key=lambda rule: [-n if important else n for n in rule[0]])
            for _, block in by_layer:
                yield from (each for each in block if each.important == important)

    def _add(self, nodes: list[Token], selector: str, layer: tuple[str, ...]) -> None:
        if selector and (block := declarations(nodes)):
            rank = [*(self.layers[layer[: n + 1]] for n in range(len(layer))), math.inf]
            for compiled in self._compiled(selector):
                self.matcher.add_selector(compiled, (rank, block))
        for node in nodes:
            if node.type == "qualified-rule":
                inner = _nested(node.prelude, selector)
                self._add(tinycss2.parse_blocks_contents(node.content), inner, layer)
            elif node.type == "at-rule":
                self._add_at_rule(node, selector, layer)

    def _add_at_rule(self, rule: Token, selector: str, layer: tuple[str, ...]) -> None:
        kind = rule.lower_at_keyword.removeprefix("-webkit-")
        prelude = significant(rule.prelude)
        inside = tinycss2.parse_blocks_contents(rule.content or [])
        if (kind == "media" and self._media(prelude)) or (
            kind == "supports" and _holds(prelude, self._supports)
        ):
            self._add(inside, selector, layer)
        elif kind == "layer":
            for part in split(prelude):
                path = (*layer, *(text_of(part) or str(len(self.layers))).split("."))
                for depth in range(len(path)):
                    self.layers.setdefault(path[: depth + 1], len(self.layers))
                self._add(inside, selector, path)
        elif kind == "keyframes":
            frames = self.keyframes[text_of(prelude).strip("\"'")] = {}
            for frame in (each for each in inside if each.type == "qualified-rule"):
                block = declarations(tinycss2.parse_blocks_contents(frame.content))
                for time in text_of(frame.prelude).lower().replace("to", "100%").split(","):
                    frames.setdefault(pixels(time, 1), []).extend(block)
        elif kind == "property":
            described = {each.name: each.value for each in declarations(inside)}
            self.variables[text_of(prelude)] = described.get("initial-value")
        elif kind == "namespace" and prelude:
            address = re.sub(r"^url\(|[\"')]", "", prelude[-1].serialize())
            self.namespaces[text_of(prelude[:-1]) or None] = address
        elif kind == "font-face":
            self.font_faces.append(rule.serialize())
        elif kind in ("scope", "container"):
            raise AnimationError(f"cannot draw the SVG's CSS @{kind} rule; export a PNG")

    def _compiled(self, selector: str) -> list[Token]:
        try:
            return list(cssselect2.compile_selector_list(selector, self.namespaces))
        except cssselect2.SelectorError, AttributeError:  # the latter if it ends too soon
            # A browser drops a rule with a malformed selector, but knows more of these.
            if not re.search(r":(dir|defined|is|where|has|not)\b", selector):
                return []
        except NotImplementedError, SyntaxError:
            pass
        raise AnimationError(f"cannot draw the SVG's CSS selector {selector[:60]!r}; export a PNG")

    def _media(self, queries: list[Token]) -> bool:
        return any(_holds(query, self._media_feature) for query in split(queries))

    def _media_feature(self, token: Token) -> bool:
        if token.type != "() block":
            return word(token) in ("all", "screen")
        width, height = self.context.page
        sizes = {"width": width, "height": height, "aspect-ratio": width / height, "color": 8}
        sizes |= {"resolution": 1, "device-pixel-ratio": 1}
        sizes |= {"device-width": 1920, "device-height": 1080}
        words = SCREEN | {"orientation": "landscape" if width > height else "portrait"}
        words["prefers-color-scheme"] = self.context.scheme
        text = "".join(text_of(token.content).lower().split()).removeprefix("-webkit-")
        name, colon, value = text.partition(":")
        if name in words:
            return words[name] == value if colon else words[name] not in ("none", "no-preference")
        if colon:
            sign = {"min-": ">=", "max-": "<="}.get(name[:4], "=")
            text = re.sub("^(min|max)-", "", name) + sign + value
        terms = re.split("([<>]=?|=)", text)
        amounts = pairwise(sizes.get(each) or _amount(each) for each in terms[::2])
        return any(each in sizes for each in terms) and all(
            COMPARISONS[sign](*pair) for sign, pair in zip(terms[1::2], amounts, strict=True)
        )

    def _supports(self, token: Token) -> bool:
        if function(token) == "selector":
            return bool(self._compiled(text_of(token.arguments)))
        name, _, value = (
            each.strip() for each in text_of(getattr(token, "content", [])).partition(":")
        )
        try:
            if name in PRESENTATION and "var(" not in value:
                plain(name, value, self.context)
        except ValueError, LookupError, OverflowError:
            return False
        except NotImplementedError:  # refused where it is used
            pass
        return bool(value) and not re.match("-(moz|ms|o)-", name)


def _holds(tokens: list[Token], test: Callable[[Token], bool]) -> bool:
    """A condition made of `not`, `and`, `or`, parentheses and things to `test`."""
    words = [word(each) for each in tokens]
    if words[:1] == ["not"]:
        return not _holds(tokens[1:], test)
    results = []
    for token in (each for each in tokens if word(each) not in ("and", "or", "only")):
        inside = significant(token.content) if token.type == "() block" else []
        is_group = inside and (inside[0].type == "() block" or word(inside[0]) == "not")
        results.append(_holds(inside, test) if is_group else test(token))
    return any(results) if "or" in words else all(results)


def _amount(text: str) -> float:
    """A length, a resolution or a ratio."""
    above, _, below = text.replace("dppx", "").partition("/")
    return pixels(above.replace("dpi", "%"), 100 / 96) / (pixels(below) or 1)


def _nested(prelude: list[Token], parent: str) -> str:
    """The selector that a rule would have outside its parent rule."""
    outer = f":is({parent})" if parent else ":root"
    parts = (text_of(part) for part in split(prelude))
    selector = ", ".join(f"& {part}" if parent and "&" not in part else part for part in parts)
    if selector.count("&") * len(outer) > MOST_SELECTOR_CHARACTERS:
        limit = f"{MOST_SELECTOR_CHARACTERS:,} characters"
        raise AnimationError(f"a nested CSS selector in the SVG grows past {limit}")
    return selector.replace("&", outer)
