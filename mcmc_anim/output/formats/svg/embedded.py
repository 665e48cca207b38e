"""Pictures and fonts inside the file, since an <img> loads nothing from outside."""

import io
from base64 import b64encode
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from ....common.colors import Colors, from_image, to_image, unpack
from ....common.font_logs import quiet_font_tools
from ....common.global_state import global_state_lock
from ....picture.paper.contrast import JPEG_BLOCK
from ....raster.text import font_of
from ....scene.shapes import Text
from ...palette import choose_inks, nearest_among

PALETTE_TOLERANCE = 1  # the distance at which two colours count as one
UNSEEN_ERROR = 0.5  # levels, on average, below which a PNG is held to 256 colours
LARGE_PNG = 40_000  # characters, past which a JPEG and a mask are tried
JPEG_QUALITY = 87
JPEG_QUALITY_PER_LOSS = 15


class Embedded(NamedTuple):
    address: str
    mask: str | None = None  # the address of its opacities, if it cannot hold them itself


def image(picture: Colors, side: int, loss: float) -> Embedded:
    """At most `side` pixels long. SVG promises only PNG and JPEG, and editors read no WebP."""
    zoom = min(side / max(picture.shape), 1)
    height, width = (max(round(zoom * each), 1) for each in picture.shape)
    scaled = to_image(picture).resize((width, height), Image.Resampling.HAMMING, reducing_gap=2)
    alpha = scaled.getchannel("a")
    if alpha.getextrema() == (255, 255):
        return Embedded(_jpeg(scaled.convert("RGBA"), loss))
    paletted, error = _paletted(from_image(scaled))
    exact = _png(paletted if error < UNSEEN_ERROR else scaled.convert("RGBA"))
    if len(exact) < LARGE_PNG / (1 + loss):
        return Embedded(exact)
    # The colours run on past the edge, or JPEG would darken it.
    spread = scaled.filter(ImageFilter.BoxBlur(JPEG_BLOCK)).convert("RGBA")
    spread.putalpha(255)
    spread.alpha_composite(scaled.convert("RGBA"))
    mask = Image.merge("LA", [Image.new("L", alpha.size, 255), alpha])
    masked = _jpeg(spread, loss, subsampling="4:2:0"), _png(mask)
    return Embedded(*masked) if sum(map(len, masked)) < len(exact) else Embedded(exact)


def _png(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return _address("image/png", file)


def _jpeg(picture: Image.Image, loss: float, subsampling: str = "4:4:4") -> str:
    file = io.BytesIO()
    quality = round(JPEG_QUALITY - JPEG_QUALITY_PER_LOSS * loss)
    picture.convert("RGB").save(
        file, "JPEG", quality=quality, subsampling=subsampling, optimize=True
    )
    return _address("image/jpeg", file)


def _paletted(pixels: Colors) -> tuple[Image.Image, float]:
    """In 256 colours, of which the commonest are exact. Also the mean error, in levels."""
    palette = choose_inks(pixels, PALETTE_TOLERANCE, 256)
    distinct, index = np.unique(pixels, return_inverse=True)
    entries = nearest_among(palette)(distinct)[index].reshape(pixels.shape)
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
