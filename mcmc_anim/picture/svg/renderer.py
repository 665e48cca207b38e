"""Draw an element tree with resvg, at a bounded cost."""

import io
import os
import re
import tempfile
import threading
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from PIL import Image

from ...common.fonts import bundled_font
from ...errors import AnimationError
from .. import isolated, native
from .document import SVG

LARGEST_FILTERED_SIDE = 2048  # at which a drop shadow over the whole page takes about 2 s
PROBE_SIDE = 256
MOST_DEPTH = 128
FONT = "{mcmc-anim}font"  # a child of the root that holds an embedded font, in hexadecimal

# An SVG within these bounds is drawn in a moment, so it is spared the start of a child process.
PLAIN_DEPTH, PLAIN_BYTES, PLAIN_PIXELS_PAINTED = 12, 30_000, 30_000_000
COSTLY = re.compile(r"filter|mask|pattern|marker|href|dasharray|clipPath|[:<](text|style)\b")
# A vast arc or stroke is cut into countless pieces.
VAST_NUMBER = re.compile(r"(?<![\d.])\d{5}|[\d.][eE]\+?\d")

type Size = tuple[float, float]


def require_shallow(root: Element) -> None:
    """Refuse nesting that would exhaust the stack of whatever walks the tree."""
    if _deeper_than(MOST_DEPTH, root):
        raise AnimationError(
            f"the SVG cannot be drawn: it nests elements deeper than the limit of {MOST_DEPTH}; "
            "ungroup them"
        )


def render(root: Element, size: Size, side: int) -> Image.Image:
    if any(each.get("filter", "none") != "none" for each in root.iter()):
        side = min(side, LARGEST_FILTERED_SIDE)
    # Sizing the root in whole pixels spares us resvg's rounding of sizes of a few units.
    width, height = (max(1, round(side * length / max(size))) for length in size)
    root.attrib.update(width=str(width), height=str(height))
    source = ElementTree.tostring(root, encoding="unicode")
    options: dict[str, Any] = {
        "svg_string": source,
        "dpi": 96,
        "languages": ["en"],
        "resources_dir": os.devnull,  # under which no relative path names a file
        "skip_system_fonts": True,
    }
    try:
        if _is_plain(root, source, width * height):
            png = native.svg(options)
        else:
            with tempfile.TemporaryDirectory() as folder:
                png = isolated.call("the SVG", "svg", options | _font_options(root, Path(folder)))
    except ValueError as error:
        if "nodes limit" in str(error):
            raise AnimationError(
                "the SVG's references expand past the limit of a million elements, or 1,024 levels"
            ) from error
        raise AnimationError(f"the SVG cannot be drawn ({error})") from error
    return Image.open(io.BytesIO(png)).convert("RGBA")


def _deeper_than(depth: int, root: Element) -> bool:
    level = [root]
    for _ in range(depth):
        level = [child for parent in level for child in parent]
    return bool(level)


def _is_plain(root: Element, source: str, pixels: int) -> bool:
    return (
        threading.current_thread() is threading.main_thread()  # others may have small stacks
        and len(source) <= PLAIN_BYTES
        and not COSTLY.search(source)
        and not _deeper_than(PLAIN_DEPTH, root)
        and pixels * sum(1 for _ in root.iter()) <= PLAIN_PIXELS_PAINTED
        and not any(
            VAST_NUMBER.search(re.sub(r"#\w+", "", value))
            for element in root.iter()
            for name, value in element.items()
            if name not in ("id", "class")
        )
    )


def _font_options(root: Element, folder: Path) -> dict[str, Any]:
    if root.find(f".//{SVG}text") is None:
        return {}
    files = sorted(bundled_font("DejaVuSans").parent.glob("DejaVu*.ttf"))
    for number, font in enumerate(root.iter(FONT)):
        files.append(folder / f"{number}.ttf")
        files[-1].write_bytes(bytes.fromhex(font.text or ""))
    return {
        "skip_system_fonts": False,
        "font_files": [str(each) for each in files],
        # resvg drops text for which it finds no font, so every family ends in one of ours.
        "font_family": "DejaVu Serif",
        "serif_family": "DejaVu Serif",
        "sans_serif_family": "DejaVu Sans",
        "cursive_family": "DejaVu Sans",
        "fantasy_family": "DejaVu Sans",
        "monospace_family": "DejaVu Sans Mono",
    }
