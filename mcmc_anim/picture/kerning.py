"""A font's kerning, which Pillow applies only where it has Raqm."""

from functools import lru_cache
from typing import Any

from PIL import ImageFont

from ..common.font_logs import quiet_font_tools

PAIR_LOOKUP, EXTENSION_LOOKUP = 2, 9  # OpenType's numbers for them


def kerned(words: str, font: ImageFont.FreeTypeFont) -> list[tuple[str, float]]:
    """Runs of letters, each with the x at which to draw it."""
    if font.layout_engine == ImageFont.Layout.RAQM:
        return [(words, 0)]
    runs = []
    start = 0
    x = 0.0
    for end in range(1, len(words)):
        if shift := _shift(str(font.path), words[end - 1], words[end]):
            runs.append((words[start:end], x))
            x += font.getlength(words[start:end]) + shift * font.size
            start = end
    return [*runs, (words[start:], x)]


@lru_cache(maxsize=1024)
def _shift(file: str, left: str, right: str) -> float:
    """In font sizes. The first table that knows the pair decides."""
    glyphs, tables, units = _pair_tables(file)
    first = glyphs.get(ord(left))
    second = glyphs.get(ord(right))
    for table in tables:
        if record := _pair_record(table, first, second):
            return float(getattr(record.Value1, "XAdvance", 0) / units)
    return 0


def _pair_record(table: Any, first: str | None, second: str | None) -> Any:
    if first not in table.Coverage.glyphs:
        return None
    if table.Format == 1:  # it lists pairs of glyphs; the other format, pairs of classes
        pairs = table.PairSet[table.Coverage.glyphs.index(first)].PairValueRecord
        return next((each for each in pairs if each.SecondGlyph == second), None)
    row = table.Class1Record[table.ClassDef1.classDefs.get(first, 0)]
    return row.Class2Record[table.ClassDef2.classDefs.get(second, 0)]


@lru_cache(maxsize=2)
def _pair_tables(file: str) -> tuple[dict[int, str], list[Any], int]:
    """Each character's glyph, the tables of pairs, and their units to a font size."""
    from fontTools.ttLib import TTFont, TTLibError

    quiet_font_tools()
    try:
        font = TTFont(file, fontNumber=0)
    except TTLibError:  # FreeType opens more kinds of font
        return {}, [], 1
    with font:
        if "GPOS" not in font or not font["GPOS"].table.LookupList:
            return {}, [], 1
        tables = []
        for lookup in font["GPOS"].table.LookupList.Lookup:
            for table in lookup.SubTable:
                inner = table.ExtSubTable if lookup.LookupType == EXTENSION_LOOKUP else table
                if inner.LookupType == PAIR_LOOKUP:
                    tables.append(inner)
        return font.getBestCmap() or {}, tables, font["head"].unitsPerEm
