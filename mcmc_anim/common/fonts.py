"""The fonts that come with Matplotlib, found without the cost of importing it."""

import unicodedata
from importlib.util import find_spec
from pathlib import Path

BUNDLED = "DejaVuSans", "DejaVuSans-Bold"
MOST_NAMED = 12  # characters in one message


def bundled_font(name: str) -> Path:
    spec = find_spec("matplotlib")
    assert spec and spec.origin, "Matplotlib is a dependency"
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"


def visible_characters(text: str) -> list[str]:
    """Each character that needs a glyph, once. Joiners and the like only steer the layout."""
    return [
        each
        for each in dict.fromkeys(text)
        if not each.isspace() and unicodedata.category(each) != "Cf"
    ]


def name_characters(characters: list[str]) -> str:
    names = ", ".join(f"{each!r} (U+{ord(each):04X})" for each in characters[:MOST_NAMED])
    if len(characters) > MOST_NAMED:
        return f"{names} and {len(characters) - MOST_NAMED} more"
    return names
