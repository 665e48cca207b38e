"""Fonts whose only glyph is an upright bar, 700 units tall in an em of 1,000."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.TupleVariation import TupleVariation


def bar_font(form="ttf", width=500, character="A"):
    builder = _builder(form != "otf", width, character)
    builder.font.flavor = form if form.startswith("woff") else None
    return _saved(builder)


def variable_bar_font():
    """The bar is 10 wide at the default weight of 100, and a unit wider for each unit of weight."""
    builder = _builder(True, 10, "A")
    builder.setupFvar([("wght", 100, 100, 900, "Graisse")], [])
    moves = [(0, 0)] * 2 + [(800, 0)] * 2 + [(0, 0)] * 4
    builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, moves)]})
    return _saved(builder)


def _builder(truetype, width, character):
    builder = FontBuilder(1000, isTTF=truetype)
    builder.setupGlyphOrder([".notdef", "bar"])
    builder.setupCharacterMap({ord(character): "bar"})
    empty, pen = (TTGlyphPen(None) if truetype else T2CharStringPen(1000, None) for _ in range(2))
    pen.moveTo((0, 0))
    for corner in ((0, 700), (width, 700), (width, 0)):
        pen.lineTo(corner)
    pen.closePath()
    if truetype:
        builder.setupGlyf({".notdef": empty.glyph(), "bar": pen.glyph()})
    else:
        glyphs = {".notdef": empty.getCharString(), "bar": pen.getCharString()}
        builder.setupCFF("Bar", {}, glyphs, {})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "bar": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Bar", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    return builder


def _saved(builder):
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
