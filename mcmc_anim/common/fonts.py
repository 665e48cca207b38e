"""The fonts that come with our dependencies, found without the cost of importing those."""

import unicodedata
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

BUNDLED = "DejaVuSans", "DejaVuSans-Bold"
MOST_NAMED = 12  # characters in one message

type Weight = Literal["Regular", "Semibold", "Bold"]


def bundled_font(name: str) -> Path:
    """One of Matplotlib's, for figures and for letters that the display font lacks."""
    return _folder_of("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"


def display_font(weight: Weight) -> Path:
    """For names and captions."""
    return _folder_of("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf"


def _folder_of(package: str) -> Path:
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is a dependency"
    return Path(spec.origin).parent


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
