"""Words as a picture: black on transparency, centred line by line."""

import math
import re
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

from ..common.font_logs import quiet_font_tools
from ..common.fonts import (
    BUNDLED,
    Weight,
    bundled_font,
    display_font,
    name_characters,
    visible_characters,
)
from ..errors import AnimationError, errors_named

TRIAL_SIZE = 64
LIGHTEST_WEIGHT = 400  # regular; a variable font's own default may be a hairline
# Scripts whose letters join, stack or change places: those of India, Tibet, Mongolia and South-East
# Asia, and Korean in loose parts. Right-to-left scripts are known by their direction.
SHAPED = re.compile(
    "[\u0900-\u109f\u1100-\u11ff\u1700-\u18af\u1900-\u1aaf\u1b00-\u1c4f\ua800-\uab2f"
    "\uabc0-\uabff\U00011000-\U00011fff]"
)
LEAST_SIZE = 8  # pixels
SPAN = 1.9  # times the side that was asked for, that the words take


def draw(text: str, chosen_font: str | None, side: int) -> Image.Image:
    text = "\n".join(lines_of(text))
    file = font_file(text, chosen_font, "Bold")

    def layout(size: float) -> tuple[ImageFont.FreeTypeFont, tuple[float, float, float, float]]:
        font = at_size(file, size)
        pen = ImageDraw.Draw(Image.new("L", (1, 1)))
        return font, pen.multiline_textbbox((0, 0), text, font, spacing=size / 4, align="center")

    _, (left, top, right, bottom) = layout(TRIAL_SIZE)
    size = max(LEAST_SIZE, TRIAL_SIZE * SPAN * side / max(right - left, bottom - top, TRIAL_SIZE))
    font, (left, top, right, bottom) = layout(size)
    margin = math.ceil(size / 8)
    ink = Image.new("L", (int(right - left) + 2 * margin, int(bottom - top) + 2 * margin))
    ImageDraw.Draw(ink).multiline_text(
        (margin - left, margin - top), text, 255, font, spacing=size / 4, align="center"
    )
    ink = ink.reduce(max(1, max(ink.size) // (2 * side)))  # long text, at the smallest font size
    image = Image.new("RGBA", ink.size)
    image.putalpha(ink)
    return image


def lines_of(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).expandtabs(4).splitlines()


def font_file(text: str, chosen: str | None, weight: Weight) -> str:
    """The user's font, or else the first of ours that has every letter of the text."""
    text = "".join(lines_of(text))
    _require_shaping(text)
    if chosen:
        paths = [bundled_font(chosen) if chosen in BUNDLED else Path(chosen)]
    elif text.isascii() and text.isprintable():
        return str(display_font(weight))  # which spares the import of Matplotlib
    else:
        regular, bold = BUNDLED
        paths = [display_font(weight), bundled_font(regular)]
        if weight == "Bold":
            paths.insert(1, bundled_font(bold))
    for path in paths:
        missing = _missing_glyphs(text, path)
        if not missing:
            return str(path)
    raise AnimationError(f"{path.name} has no {name_characters(missing)}; choose a --font that has")


def _require_shaping(text: str) -> None:
    """Without Raqm, Pillow sets letters side by side from the left, whatever the script."""
    shaped = [
        each
        for each in visible_characters(text)
        if SHAPED.match(each) or unicodedata.bidirectional(each) in ("R", "AL")
    ]
    if shaped and not features.check("raqm"):
        raise AnimationError(
            f"cannot shape {name_characters(shaped[:3])}, because Pillow lacks Raqm here; "
            "install FriBiDi, or put the words in an SVG"
        )


def at_size(file: str, size: float) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(file, size)
    if axes := _readable_axes(Path(file)):
        font.set_variation_by_axes(axes)
    return font


def _readable_axes(path: Path) -> list[float]:
    """A value for each axis of a variable font, and none for any other font."""
    try:
        ImageFont.truetype(path, TRIAL_SIZE).get_variation_axes()
    except OSError:
        return []
    from fontTools.ttLib import TTFont  # Pillow gives the axes' names, but not their tags

    quiet_font_tools()
    with TTFont(path, fontNumber=0, lazy=True) as font:
        return [
            min(max(axis.defaultValue, LIGHTEST_WEIGHT), axis.maxValue)
            if axis.axisTag == "wght"
            else axis.defaultValue
            for axis in font["fvar"].axes
        ]


def _missing_glyphs(text: str, path: Path) -> list[str]:
    from matplotlib.ft2font import FT2Font

    with errors_named(f"--font {path}"), path.open("rb") as file:
        try:
            known = FT2Font(file).get_charmap()
            ImageFont.truetype(path, TRIAL_SIZE)
        except (RuntimeError, OSError) as error:
            raise AnimationError("not a scalable TrueType or OpenType font") from error
    return [each for each in visible_characters(text) if ord(each) not in known]
