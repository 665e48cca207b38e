"""Pictures and fonts inside the file, since an <img> loads nothing from outside."""

import io
from base64 import b64encode

from PIL import Image

from ....common.colors import Colors, to_image
from ....common.global_state import global_state_lock
from ....raster.text import font_of
from ....scene.shapes import Text


def image(picture: Colors, side: int, loss: float) -> str:
    """The address of a picture that is at most `side` pixels long."""
    scaled, file = to_image(picture), io.BytesIO()
    scaled.thumbnail((max(side, 1),) * 2, Image.Resampling.HAMMING)
    scaled.convert("RGBA").save(file, "WEBP", quality=90 - 15 * loss, method=2)
    return _address("image/webp", file)


def text_metrics(text: Text) -> tuple[float, float]:
    """How far the baseline is from the top, and how long the words are."""
    font = font_of(text.size, text.bold, text.font)
    return font.getmetrics()[0], font.getlength(text.words)


def font_face(family: str, path: str, characters: set[str]) -> str:
    """The user's own font, with only the letters that are used."""
    from fontTools import subset

    options, file = subset.Options(font_number=0, flavor="woff2"), io.BytesIO()
    with global_state_lock():
        font, subsetter = subset.load_font(path, options), subset.Subsetter(options)
        subsetter.populate(text="".join(characters))
        subsetter.subset(font)
        subset.save_font(font, file, options)
        font.close()
    return f"@font-face{{font-family:{family};src:url({_address('font/woff2', file)})}}"


def _address(kind: str, file: io.BytesIO) -> str:
    return f"data:{kind};base64,{b64encode(file.getvalue()).decode()}"
