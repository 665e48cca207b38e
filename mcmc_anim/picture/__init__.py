"""Files, images, arrays and words become upright sRGB pixels."""

import io
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
from PIL import Image, ImageChops

from ..common.arrays import Array
from ..errors import AnimationError
from ..options.tables import STANDARD_STREAM
from . import pdf, raster
from .file_types import HEAD, is_pdf, is_svg
from .isolated import LARGEST_SIDE, OverLimit
from .paper import Separation

COARSE_SIDE = 720
ENOUGH_DETAIL = 0.7  # of the side asked for, that what is drawn on a page must span
DRAWN_LEVELS = 24  # by which a pixel differs from the page, if something is drawn there

type Source = str | os.PathLike[str] | Image.Image | Array


class Picture(NamedTuple):
    image: Image.Image  # RGB or RGBA
    size: tuple[float, float]  # in the source's own pixels, which `image` may have more or fewer of
    notes: tuple[str, ...] = ()  # for the summary, such as that a font was substituted
    redraw: Callable[[int], Picture] | None = None  # at another side, unless it is a raster
    separated: Separation | None = None  # if we composed it, and so know its paper
    draw_dark: Callable[[int], Picture] | None = None  # likewise, if it has dark rules of its own


def load(source: Source, side: int) -> Picture:
    """Read a picture in enough detail for a film whose longer side is `side`."""
    if isinstance(source, np.ndarray):
        source = raster.from_array(source)
    if isinstance(source, Image.Image):
        return Picture(*raster.adopt(source))
    if not isinstance(source, str | os.PathLike):
        kind = type(source).__name__
        raise AnimationError(f"expected a path, a Pillow image or an array, not a {kind}")
    if "\0" in str(source):
        raise AnimationError("a file name cannot hold a null character")
    if source == STANDARD_STREAM:
        return _read(sys.stdin.buffer, side)
    with Path(source).open("rb") as file:
        return _read(file, side)


def lettering(text: str, font: str | None, side: int) -> Picture:
    from .text import draw

    image = draw(text, font, side)
    return Picture(image, image.size, redraw=partial(_finer_lettering, text, font))


def _finer_lettering(text: str, font: str | None, side: int) -> Picture:
    return lettering(text, font, side // 2)


def _read(file: BinaryIO, side: int) -> Picture:
    if not file.seekable():
        file = io.BytesIO(file.read())
    head = file.read(HEAD)
    picture = _decode(file, head, side)
    if not _is_drawn(head):
        return picture
    file.seek(0)
    redraw = partial(_decode, io.BytesIO(file.read()), head)
    if is_svg(head):
        from .svg import has_dark_rules

        file.seek(0)
        if has_dark_rules(file):
            picture = picture._replace(draw_dark=partial(redraw, scheme="dark"))
    return picture._replace(redraw=redraw)


def _is_drawn(head: bytes) -> bool:
    """Such a file has no pixels of its own, and can be had at any size."""
    return is_svg(head) or is_pdf(head)


def _decode(file: BinaryIO, head: bytes, side: int, scheme: str = "light") -> Picture:
    drawn = _is_drawn(head)

    def at_side(wanted: int) -> Picture:
        file.seek(0)
        if is_svg(head):
            from .svg import draw

            return Picture(*draw(file, wanted, scheme))
        if is_pdf(head):
            return Picture(*pdf.draw(file, wanted))
        return Picture(*raster.decode(file, head, wanted))

    try:
        picture = at_side(side)
    except OverLimit:
        if not drawn or side <= COARSE_SIDE:
            raise
        # A filter's cost grows at least with the area, so a smaller page may be within reach.
        return _coarse(at_side(min(side // 2, COARSE_SIDE)))
    # A small logo on a large page needs the page in more detail, if there is more to be had.
    length = max(picture.image.size)
    has_more = side <= length < LARGEST_SIDE if drawn else picture.image.size != picture.size
    if has_more:
        share = _drawn_share(picture.image)
        if share * length < ENOUGH_DETAIL * side:
            try:
                return at_side(round(side / share))
            except OverLimit:
                return _coarse(picture)
    return picture


def _coarse(picture: Picture) -> Picture:
    note = f"too costly to draw in full detail, so drawn at {max(picture.image.size)} pixels"
    return picture._replace(notes=(*picture.notes, note))


def _drawn_share(page: Image.Image) -> float:
    """The length of what differs from the page's corner, over the length of the page."""
    corner = Image.new(page.mode, page.size, page.getpixel((0, 0)))
    drawn = ImageChops.difference(page, corner).point(lambda level: level > DRAWN_LEVELS)
    left, top, right, bottom = drawn.getbbox(alpha_only=False) or (0, 0, *page.size)
    return max(right - left, bottom - top) / max(page.size)
