"""Rewrite the colours of today's CSS, which resvg would silently draw black, as plain ones."""

import re
from xml.etree.ElementTree import Element

from ...errors import AnimationError

PAINTS = ("style", "fill", "stroke", "color", "stop-color", "flood-color", "lighting-color")
ARGUMENT = r"(?:[^(),]|\([^()]*\))*"
VARIABLE = re.compile(rf"var\(\s*(--[\w-]+)\s*(?:,({ARGUMENT}))?\)")
LIGHT_DARK = re.compile(rf"light-dark\(({ARGUMENT}),{ARGUMENT}\)")
# Any colour function but rgb() and hsl() with commas, which resvg knows.
COLOR = re.compile(
    r"\b(?:(?:rgba?|hsla?)\([^(),]*\)|(?:hwb|(?:ok)?l(?:ab|ch)|color|color-mix)\([^;}]*?\)|rebeccapurple)"
)
MOST_NESTING = 4


def simplify_colors(root: Element) -> None:
    sheets = [each for each in root.iter() if each.tag.endswith("}style") and each.text]
    paints = [(each, name) for each in root.iter() for name in PAINTS if name in each.attrib]
    everything = ";".join(
        [*(each.text or "" for each in sheets), *(e.attrib[n] for e, n in paints)]
    )
    # The first definition wins: later ones are usually for a dark theme.
    variables = dict(re.findall(r"(--[\w-]+)\s*:([^;}]{1,200})", everything)[::-1])

    def simplified(css: str) -> str:
        for _ in range(MOST_NESTING if "(" in css else 0):
            css = VARIABLE.sub(lambda use: str(variables.get(use[1]) or use[2] or "").strip(), css)
            css = LIGHT_DARK.sub(lambda pair: pair[1].strip(), css)
            if len(css) > len(everything) + 1_000_000:
                raise AnimationError("the SVG's CSS variables refer to each other without end")
        return COLOR.sub(lambda color: _in_hex(color[0]), css)

    for sheet in sheets:
        sheet.text = simplified(sheet.text or "")
    for element, name in paints:
        element.set(name, simplified(element.attrib[name]))


def _in_hex(color: str) -> str:
    from coloraide import Color

    try:
        return str(Color(color).convert("srgb").to_string(hex=True))
    except ValueError:
        raise AnimationError(f"cannot draw the SVG's colour {color[:60]!r}; export a PNG") from None
