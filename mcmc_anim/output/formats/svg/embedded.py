"""Pictures and fonts inside the file, since an <img> loads nothing from outside."""

import io
from base64 import b64encode

import numpy as np
from PIL import Image

from ....common.arrays import batches
from ....common.colors import Colors, from_image, to_image, unpack
from ....common.font_logs import quiet_font_tools
from ....common.global_state import global_state_lock
from ....raster.text import font_of
from ....scene.shapes import Text
from ...palette import SEARCH_BATCH, choose_inks, nearest_among

PALETTE_TOLERANCE = 1  # the distance at which two colours count as one
UNSEEN_ERROR = 0.5  # levels, on average, below which a PNG is held to 256 colours...
PALETTE_LOSS = 1  # ...as it always is from this loss up
LARGE_PNG = 55_000  # bytes, past which a picture gives up some detail...
LEAST_SIDE = 0.55  # ...down to this share of its side
JPEG_QUALITY = 90
JPEG_QUALITY_PER_LOSS = 15


def image(picture: Colors, side: int, loss: float, may_shrink: bool = True) -> str:
    """The address of a picture that is at most `side` pixels long."""
    scaled = to_image(picture)
    file = io.BytesIO()
    scaled.thumbnail((max(side, 1),) * 2, Image.Resampling.HAMMING)
    pixels = from_image(scaled)
    scaled = scaled.convert("RGBA")
    # SVG promises only these two formats, and Inkscape and librsvg read no WebP.
    if scaled.getchannel("A").getextrema() == (255, 255):
        quality = round(JPEG_QUALITY - JPEG_QUALITY_PER_LOSS * loss)
        scaled.convert("RGB").save(file, "JPEG", quality=quality, subsampling=0)
        return _address("image/jpeg", file)
    paletted, error = _paletted(pixels)
    if error < UNSEEN_ERROR or loss >= PALETTE_LOSS:
        scaled = paletted
    scaled.save(file, "PNG")
    # Bytes grow a little more slowly than the area does.
    fitting = round(max(scaled.size) * (LARGE_PNG / file.tell()) ** 0.6)
    if fitting < max(scaled.size) and may_shrink:
        return image(picture, max(fitting, round(LEAST_SIDE * side)), loss, may_shrink=False)
    return _address("image/png", file)


def _paletted(pixels: Colors) -> tuple[Image.Image, float]:
    """In 256 colours, of which the commonest are exact. Also the mean error, in levels."""
    palette = choose_inks(pixels, PALETTE_TOLERANCE, 256)
    distinct, index = np.unique(pixels, return_inverse=True)
    nearest = nearest_among(palette)
    chosen = np.concatenate(
        [nearest(distinct[some]) for some in batches(len(distinct), SEARCH_BATCH)]
    )
    entries = chosen[index].reshape(pixels.shape)
    errors = np.abs(unpack(palette[entries]).astype(np.int16) - unpack(pixels)).max(axis=-1)
    image = Image.fromarray(entries.astype(np.uint8))
    image.putpalette(to_image(palette[None]).convert("RGBA").tobytes(), "RGBA")
    return image, float(errors.sum() / max(np.count_nonzero(pixels), 1))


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
