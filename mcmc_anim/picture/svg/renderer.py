"""Draw an element tree with resvg."""

import io
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py
from PIL import Image

from ...errors import AnimationError
from ...fonts import bundled_font
from .document import SVG

LARGEST_SIDE = 4096
PROBE_SIDE = 256

Size = tuple[float, float]


def render(root: Element, size: Size, side: int) -> Image.Image:
    # Sizing the root in whole pixels spares us resvg's rounding of sizes of a few units.
    for name, length in zip(("width", "height"), size, strict=True):
        root.set(name, str(max(1, round(side * length / max(size)))))
    has_text = root.find(f".//{SVG}text") is not None
    try:
        png = resvg_py.svg_to_bytes(
            svg_string=ElementTree.tostring(root, encoding="unicode"),
            dpi=96,
            skip_system_fonts=not has_text,
            # resvg drops text for which it finds no font, so every family ends in one of ours.
            font_files=[str(each) for each in bundled_font("DejaVuSans").parent.glob("DejaVu*.ttf")]
            * has_text,
            font_family="DejaVu Serif",
            serif_family="DejaVu Serif",
            sans_serif_family="DejaVu Sans",
            cursive_family="DejaVu Sans",
            fantasy_family="DejaVu Sans",
            monospace_family="DejaVu Sans Mono",
        )
    except (ValueError, RecursionError) as error:
        raise AnimationError(f"the SVG cannot be drawn ({error})") from error
    return Image.open(io.BytesIO(png)).convert("RGBA")
