"""Words as a picture: black on transparency, centred line by line."""

import math
import unicodedata
from pathlib import Path

from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from ..errors import AnimationError, blaming
from ..fonts import bundled_font, name_characters, visible_characters

TRIAL_SIZE = 64


def draw(text: str, font_file: str | None, side: int) -> Image.Image:
    text = "\n".join(unicodedata.normalize("NFC", text).expandtabs(4).splitlines())
    path = Path(font_file or bundled_font("DejaVuSans-Bold"))
    _require_glyphs(text, path)

    def layout(size: float) -> tuple[ImageFont.FreeTypeFont, tuple[float, float, float, float]]:
        font = ImageFont.truetype(path, size)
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
    image = Image.new("RGBA", ink.size)
    image.putalpha(ink)
    return image


def _require_glyphs(text: str, path: Path) -> None:
    with blaming(f"--font {path}"), path.open("rb") as file:
        try:
            known = FT2Font(file).get_charmap()
            ImageFont.truetype(path, TRIAL_SIZE)
        except (RuntimeError, OSError) as error:
            raise AnimationError("not a scalable TrueType or OpenType font") from error
    if missing := [each for each in visible_characters(text) if ord(each) not in known]:
        raise AnimationError(
            f"{path.name} has no {name_characters(missing)}; choose a --font that has"
        )
