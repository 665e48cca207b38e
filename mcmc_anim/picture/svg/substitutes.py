"""Which font stands in for one that is not installed."""

import re

# Fonts with the same letter widths, the best known first.
ARIAL = ("Arial", "Liberation Sans", "Arimo", "Helvetica", "Nimbus Sans", "FreeSans")
TIMES = ("Times New Roman", "Liberation Serif", "Tinos", "Times", "Nimbus Roman", "FreeSerif")
TWINS = (
    ("Arial Narrow", "Liberation Sans Narrow", "Helvetica Narrow", "Nimbus Sans Narrow"),
    ARIAL,
    TIMES,
    ("Courier New", "Liberation Mono", "Cousine", "Courier", "Nimbus Mono PS", "FreeMono"),
    ("Calibri", "Carlito"),
    ("Cambria", "Caladea"),
    ("Georgia", "Gelasio"),
    ("Verdana", "Bitstream Vera Sans", "DejaVu Sans"),
    ("Palatino", "Palatino Linotype", "Book Antiqua", "P052"),
    ("Century Gothic", "ITC Avant Garde Gothic", "URW Gothic"),
    ("Century Schoolbook", "New Century Schoolbook", "C059"),
    ("Bookman Old Style", "ITC Bookman", "URW Bookman"),
)
# Each class ends in a font that comes with Matplotlib.
SANS, SERIF, MONO = (*ARIAL, "DejaVu Sans"), (*TIMES, "DejaVu Serif"), ("DejaVu Sans Mono",)
GENERIC: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("sans-serif", "sans", "system-ui", "ui-sans-serif", "ui-rounded"), SANS),
    **dict.fromkeys(("cursive", "fantasy", "-apple-system", "blinkmacsystemfont"), SANS),
    **dict.fromkeys(("serif", "ui-serif", "math"), SERIF),
    **dict.fromkeys(("monospace", "ui-monospace"), MONO),
}
MONO_WORDS = r"mono(?!type|ton)|code\b|courier|consol|menlo|monaco|typewriter"
SERIF_WORDS = (
    "serif|slab|roman|times|georgia|garamond|palatino|antiqua|baskerville|bodoni|didot|caslon|"
    "cambria|bookman|schoolbook|minion|merriweather|playfair|lora|crimson|cormorant|charter|"
    "constantia|rockwell|trajan|cinzel|libertine|mincho"
)


def twins_of(family: str) -> tuple[str, ...]:
    """The family as its makers may spell it, and then its twins: resvg minds letter case."""
    key = _key(family)
    twins = next((group for group in TWINS if key in map(_key, group)), ())
    return family, family.title(), *(each for each in twins if _key(each) == key), *twins


def class_of(family: str) -> tuple[str, ...]:
    name = family.lower()
    if re.search(MONO_WORDS, name):
        return MONO
    return SERIF if re.search(SERIF_WORDS, name) and "sans" not in name else SANS


def _key(family: str) -> str:
    """The same for a family and its PostScript names, such as TimesNewRomanPS-BoldMT."""
    return re.sub(r"-.*|(ps)?(mt)?(?=-|$)", "", family.lower().replace(" ", ""))
