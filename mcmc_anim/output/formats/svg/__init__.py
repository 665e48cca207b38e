"""Animated SVG: the timeline's own shapes, shown and hidden by SMIL.

An <img> runs SMIL and no script. Without animation, the file shows the finished picture.
"""

from pathlib import Path

from ....options.tables import SIGNATURE
from ....scene.timing.timeline import Timeline
from .. import Encoding
from .animation import animated
from .drawing import Drawing, escaped
from .layers import INKSCAPE, in_layers
from .themes import ThemedPalette

# Inkscape knows a link only as xlink:href.
NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
# Elements of class "a" belong to the finished picture, and those of class "b" do not.
REDUCED_MOTION = (
    "@media (prefers-reduced-motion:reduce){.a{display:inline!important}.b{display:none!important}}"
)
# A plotter would draw the page as a border. It obeys the attribute, and viewers obey this rule.
UNPLOTTED_PAGE = 'class="page" visibility="hidden"'
SHOWN_PAGE = "svg>.page{visibility:visible}"


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    layout = timeline.layout
    palette = ThemedPalette(timeline, encoding.loss)
    indexed = palette.indexed_timeline()
    drawing = Drawing(indexed, palette, encoding.loss)
    if timeline.timing.frames == 1:
        namespaces = f'{NAMESPACES} xmlns:inkscape="{INKSCAPE}"'
        body = drawing.background(UNPLOTTED_PAGE) + in_layers(indexed, drawing)
        rules = SHOWN_PAGE
    else:
        namespaces = NAMESPACES
        body = drawing.background() + animated(indexed, drawing)
        rules = REDUCED_MOTION
    body = drawing.deduplicated(body)
    box = f"0 0 {layout.width * drawing.scale} {layout.height * drawing.scale}"
    # One line, so that Git's conversion of line ends touches only the end of the file.
    path.write_text(
        f'<svg {namespaces} width="{layout.width}" height="{layout.height}" '
        f'viewBox="{box}" role="img" fill="none" stroke-linecap="round" stroke-linejoin="round">'
        f"<!--{SIGNATURE}--><title>{escaped(_title(timeline))}</title>"
        f"<style>{drawing.style_sheet()}{rules}</style>"
        f"<defs>{drawing.definitions()}</defs>{body}</svg>\n",
        "utf-8",
        newline="\n",
    )


def _title(timeline: Timeline) -> str:
    runs = [each.run for each in timeline.scene.placements]
    samplers = ", ".join(dict.fromkeys(run.panel.label for run in runs))
    subject = " ".join(timeline.layout.look.caption) or runs[0].input.title
    return f"{subject}, drawn with samples from {samplers}"
