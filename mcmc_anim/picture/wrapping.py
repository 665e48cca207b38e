"""Break words into lines of about equal length."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

# Chinese and Japanese have no spaces, and may break at any letter, but not inside punctuation.
IDEOGRAPH = "[\u3001-\u30ff\u3400-\u9fff\uf900-\ufaff\uff01-\uff60\U00020000-\U0003ffff]"
CLOSING = re.escape("、。，．！？：；）」』】〉》ー々ゃゅょっャュョッ.,!?:;)")
OPENING = re.escape("（「『【〈《(")
BREAK = re.compile(
    r"(?<=\S )(?=\S)"
    r"|(?<=\w\w-)(?=[^\W\d]{2})"
    rf"|(?<=[^\s{OPENING}])(?:(?<={IDEOGRAPH})|(?={IDEOGRAPH}))(?=[^\s{CLOSING}])"
)
HALVINGS = 10  # in the search for the narrowest lines

type Measure = Callable[[str], float]


def wrapped(line: str, length_of: Measure, width: float) -> list[str]:
    """As few lines as fit the width. A word is cut only if it alone is too long."""
    length_of = cache(length_of)
    pieces: list[str] = []
    for word in BREAK.split(line):
        pieces += _cut_to_fit(word, length_of, width)
    count = len(_filled(pieces, length_of, width))
    return _balanced(pieces, length_of, count)


def in_lines(line: str, length_of: Measure, count: int) -> list[str]:
    """At most so many lines, with every word whole."""
    return _balanced(BREAK.split(line), cache(length_of), count)


def _balanced(pieces: list[str], length_of: Measure, count: int) -> list[str]:
    too_narrow = 0.0
    wide_enough = sum(map(length_of, pieces)) + 1
    for _ in range(HALVINGS):
        width = (too_narrow + wide_enough) / 2
        if len(_filled(pieces, length_of, width)) <= count:
            wide_enough = width
        else:
            too_narrow = width
    return _filled(pieces, length_of, wide_enough)


def _filled(pieces: list[str], length_of: Measure, width: float) -> list[str]:
    """Each line takes as many pieces as fit."""
    lines = [""]
    used = 0.0
    for piece in pieces:
        if lines[-1] and used + length_of(piece.rstrip()) > width:
            lines.append("")
            used = 0
        lines[-1] += piece
        used += length_of(piece)
    return [line.rstrip() for line in lines]


def _cut_to_fit(word: str, length_of: Measure, width: float) -> list[str]:
    """An address breaks after its slashes, and anything else between its letters."""
    if length_of(word.rstrip()) <= width:
        return [word]
    parts = re.split(r"(?<=/)(?=[^/\s])", word)
    if len(parts) == 1:
        return _letters(word)
    return [piece for part in parts for piece in _cut_to_fit(part, length_of, width)]


def _letters(word: str) -> list[str]:
    """Each with its accents."""
    letters: list[str] = []
    for each in word:
        if letters and unicodedata.category(each) in ("Mn", "Mc", "Cf"):
            letters[-1] += each
        else:
            letters.append(each)
    return letters
