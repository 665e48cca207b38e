"""The first page of a PDF or Illustrator file, drawn by PDFium."""

from typing import BinaryIO

from PIL import Image

from ..errors import AnimationError
from . import isolated


def draw(file: BinaryIO, side: int) -> tuple[Image.Image, tuple[float, float], tuple[str, ...]]:
    """Return the page, clear where nothing is painted, its size in points, and notes."""
    data = file.read()
    try:
        shape, pixels, size, text, pages = isolated.call(
            "the PDF", "pdf", data, min(side, isolated.LARGEST_SIDE)
        )
    except ValueError as error:
        if "password" in str(error) or "security" in str(error):
            raise AnimationError("the PDF is encrypted; save a copy with no password") from error
        raise AnimationError("the PDF is damaged or cut off, or has no pages") from error
    # In place of the artwork, Illustrator writes a page that explains this, in its user's language.
    words = " ".join(text.split())
    if "Illustrator" in words and (
        "saved without PDF Content" in words or ("PDF" in words and b"/AIPrivateData" in data)
    ):
        raise AnimationError(
            "this Illustrator file was saved without PDF content; "
            "save it with 'Create PDF Compatible File', or export an SVG"
        )
    notes = (f"the PDF has {pages} pages, and the first is used",) if pages > 1 else ()
    return Image.frombytes("RGBA", shape, pixels), size, notes
