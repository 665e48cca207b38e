"""Words as a picture: black on transparency, centred line by line."""

import math
import re
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, features

from ..common.font_logs import quiet_font_tools
from ..common.fonts import BUNDLED, bundled_font, name_characters, visible_characters
from ..errors import AnimationError, errors_named

TRIAL_SIZE = 64
LIGHTEST_WEIGHT = 400  # regular; a variable font's own default may be a hairline
# Scripts whose letters join, stack or change places: those of India, Tibet, Mongolia and South-East
# Asia, and Korean in loose parts. Right-to-left scripts are known by their direction.
SHAPED = re.compile(
    "[\u0900-\u109f\u1100-\u11ff\u1700-\u18af\u1900-\u1aaf\u1b00-\u1c4f\ua800-\uab2f"
    "\uabc0-\uabff\U00011000-\U00011fff]"
)


def draw(text: str, font_file: str | None, side: int) -> Image.Image:
    text = "\n".join(unicodedata.normalize("NFC", text).expandtabs(4).splitlines())
    trial = open_font(text, font_file or "DejaVuSans-Bold", TRIAL_SIZE)

    def layout(size: float) -> tuple[ImageFont.FreeTypeFont, tuple[float, float, float, float]]:
        font = at_size(str(trial.path), size)
        pen = ImageDraw.Draw(Image.new("L", (1, 1)))
        return font, pen.multiline_textbbox((0, 0), text, font, spacing=size / 4, align="center")

    _, (left, top, right, bottom) = layout(TRIAL_SIZE)
    size = max(8, TRIAL_SIZE * 1.9 * side / max(right - left, bottom - top, TRIAL_SIZE))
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


def open_font(text: str, name: str, size: float) -> ImageFont.FreeTypeFont:
    """Open a file, or a font of ours by name, if it can set this text."""
    path = bundled_font(name) if name in BUNDLED else Path(name)
    _require_shaping(text)
    _require_glyphs(text, path)
    return at_size(str(path), size)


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


def _require_glyphs(text: str, path: Path) -> None:
    if text.isascii() and text.isprintable() and path in map(bundled_font, BUNDLED):
        return  # which spares the import of Matplotlib
    from matplotlib.ft2font import FT2Font

    with errors_named(f"--font {path}"), path.open("rb") as file:
        try:
            known = FT2Font(file).get_charmap()
            ImageFont.truetype(path, TRIAL_SIZE)
        except (RuntimeError, OSError) as error:
            raise AnimationError("not a scalable TrueType or OpenType font") from error
    if missing := [each for each in visible_characters(text) if ord(each) not in known]:
        raise AnimationError(
            f"{path.name} has no {name_characters(missing)}; choose a --font that has"
        )
