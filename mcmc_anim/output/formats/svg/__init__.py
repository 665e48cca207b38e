"""Animated SVG: the timeline's own shapes, shown and hidden by SMIL.

An <img> runs SMIL and no script. Without animation, the file shows the finished picture.
"""

from pathlib import Path

from ....options.tables import SIGNATURE
from ....scene.timeline import Timeline
from .. import Encoding
from .animation import animated
from .drawing import Drawing, escaped

# Elements of class "a" belong to the finished picture, and those of class "b" do not.
REDUCED_MOTION = (
    "@media (prefers-reduced-motion:reduce){.a{display:inline!important}.b{display:none!important}}"
)


def write(timeline: Timeline, path: Path, encoding: Encoding) -> None:
    themes = [timeline, timeline.in_the_dark] if timeline.in_the_dark else [timeline]
    layout, drawing = timeline.layout, Drawing(themes, encoding.loss)
    body = drawing.background() + drawing.deduplicated(animated(themes, drawing))
    box = f"0 0 {layout.width * drawing.scale} {layout.height * drawing.scale}"
    # One line, so that Git's conversion of line ends cannot make it look edited.
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{layout.width}" height="{layout.height}" '
        f'viewBox="{box}" role="img" fill="none" stroke-linecap="round" stroke-linejoin="round">'
        f"<!--{SIGNATURE}--><title>{escaped(_title(timeline))}</title>"
        f"<style>{drawing.style_sheet()}{REDUCED_MOTION * (timeline.timing.frames > 1)}</style>"
        f"<defs>{drawing.definitions()}</defs>{body}</svg>",
        "utf-8",
    )


def _title(timeline: Timeline) -> str:
    runs = [each.run for each in timeline.scene.placements]
    samplers = ", ".join(dict.fromkeys(run.panel.label for run in runs))
    return (
        f"{timeline.layout.look.caption or runs[0].input.title}, drawn with samples from {samplers}"
    )
