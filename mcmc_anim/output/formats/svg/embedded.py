"""Pictures and fonts inside the file, since an <img> loads nothing from outside."""

import io
from base64 import b64encode

from PIL import Image

from ....common.colors import Colors, to_image
from ....common.font_logs import quiet_font_tools
from ....common.global_state import global_state_lock
from ....raster.text import font_of
from ....scene.shapes import Text

PALETTE_LOSS = 1  # from which a PNG is held to 256 colours
LARGE_PNG = 70_000  # bytes, past which a picture gives up some detail...
LEAST_SIDE = 0.6  # ...down to this share of its side
JPEG_QUALITY = 90
JPEG_QUALITY_PER_LOSS = 15


def image(picture: Colors, side: int, loss: float, may_shrink: bool = True) -> str:
    """The address of a picture that is at most `side` pixels long."""
    scaled = to_image(picture)
    file = io.BytesIO()
    scaled.thumbnail((max(side, 1),) * 2, Image.Resampling.HAMMING)
    scaled = scaled.convert("RGBA")
    # SVG promises only these two formats, and Inkscape and librsvg read no WebP.
    if scaled.getchannel("A").getextrema() == (255, 255):
        quality = round(JPEG_QUALITY - JPEG_QUALITY_PER_LOSS * loss)
        scaled.convert("RGB").save(file, "JPEG", quality=quality, subsampling=0)
        return _address("image/jpeg", file)
    if loss >= PALETTE_LOSS:
        scaled = scaled.quantize()
    scaled.save(file, "PNG")
    # Bytes grow a little more slowly than the area does.
    fitting = round(max(scaled.size) * (LARGE_PNG / file.tell()) ** 0.6)
    if fitting < max(scaled.size) and may_shrink:
        return image(picture, max(fitting, round(LEAST_SIDE * side)), loss, may_shrink=False)
    return _address("image/png", file)


def text_metrics(text: Text) -> tuple[float, float]:
    """How far the baseline is from the top, and how long the words are."""
    font = font_of(text.size, text.bold, text.font)
    return font.getmetrics()[0], font.getlength(text.words)


def font_face(family: str, path: str, characters: set[str]) -> str:
    """A font with only the letters that are used."""
    from fontTools import subset

    quiet_font_tools()
    options = subset.Options(font_number=0, flavor="woff2", hinting=False)
    file = io.BytesIO()
    with global_state_lock():
        font = subset.load_font(path, options)
        subsetter = subset.Subsetter(options)
        subsetter.populate(text="".join(characters))
        subsetter.subset(font)
        subset.save_font(font, file, options)
        font.close()
    return f"@font-face{{font-family:{family};src:url({_address('font/woff2', file)})}}"


def _address(kind: str, file: io.BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"
