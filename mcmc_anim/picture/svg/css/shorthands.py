"""Shorthand properties become the longhands that bear on a drawing."""

import re

from .values import FONT_SIZES, Token, function, significant, split, text_of, word

ANIMATION = {
    "animation-direction": "normal|reverse|alternate|alternate-reverse",
    "animation-fill-mode": "none|forwards|backwards|both",
    "animation-play-state": "running|paused",
    "animation-iteration-count": r"1|infinite|[\d.]+",
}
FONT = {
    "font-style": "normal|italic|oblique",
    "font-variant": "normal|small-caps",
    "font-weight": r"normal|bold|bolder|lighter|\d+",
    "font-stretch": r"normal|(\w+-)?(condensed|expanded)",
}
LONGHANDS = {
    "animation": [*ANIMATION, "animation-name"],
    "font": [*FONT, "font-size", "font-family"],
    "marker": ["marker-start", "marker-mid", "marker-end"],
    "background": ["background-color", "background-image"],
}
ALIASES = {"mask-image": "mask", "text-decoration-line": "text-decoration"}


def expand(name: str, text: str) -> dict[str, str]:
    tokens = significant(text)
    if name == "font":
        return _font(tokens)
    if name == "animation":
        layers = [_animation(part) for part in split(tokens)]
        return {each: ",".join(layer[each] for layer in layers) for each in LONGHANDS[name]}
    if name == "background":
        has_image = len(tokens) > 1 or re.search(r"(?i)(url|gradient)\(", text)
        color = "transparent" if has_image or text == "none" else text
        return {"background-color": color, "background-image": text if has_image else "none"}
    return dict.fromkeys(LONGHANDS[name], text)


def _defaults(table: dict[str, str]) -> dict[str, str]:
    return {name: pattern.partition("|")[0] for name, pattern in table.items()}


def _owner(table: dict[str, str], token: Token) -> str | None:
    text = token.serialize().lower()
    return next((name for name, pattern in table.items() if re.fullmatch(pattern, text)), None)


def _font(tokens: list[Token]) -> dict[str, str]:
    found = _defaults(FONT)
    while tokens and (name := _owner(FONT, tokens[0])):
        if (value := tokens.pop(0).serialize()) != "normal":
            found[name] = value
    size, *family = tokens
    family = family[2:] if family[:1] == ["/"] else family  # the line height
    if not family or word(size) not in ("", *FONT_SIZES):
        raise ValueError
    names = (" ".join(each.serialize() for each in part) for part in split(family))
    return found | {"font-size": size.serialize(), "font-family": ", ".join(names)}


def _animation(tokens: list[Token]) -> dict[str, str]:
    found = _defaults(ANIMATION) | {"animation-name": "none"}
    for token in tokens:
        is_timing = re.fullmatch(r"linear|ease(-in)?(-out)?|step-(start|end)", word(token))
        if name := _owner(ANIMATION, token):
            found[name] = token.serialize().lower()
        elif not (is_timing or function(token) or token.type == "dimension"):
            found["animation-name"] = text_of([token])
    return found
