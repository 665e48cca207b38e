"""A film of one frame, with a layer for each colour, which a plotter draws with one pen."""

from collections import defaultdict

from ....scene.shapes import Bitmap, Dots, Lines
from ....scene.timing.timeline import Timeline
from ....scene.window import Window
from .drawing import Drawing
from .leaves import leaves, still

INKSCAPE = "http://www.inkscape.org/namespaces/inkscape"


def in_layers(timeline: Timeline, drawing: Drawing) -> str:
    layout = timeline.layout
    scene = timeline.scene
    canvas = Window.whole(layout.width, layout.height)
    finished = still(leaves([timeline.finished], canvas))
    if scene.placements[0].run.artwork.is_photo and layout.tonal and not scene.even:
        # A photo is painted with fine dots over coarse ones, so their order must stay.
        return "".join(map(drawing.markup, finished))

    under = []
    over = []
    by_color: dict[int, list[str]] = defaultdict(list)
    for leaf in finished:
        if isinstance(leaf.shape, Dots | Lines):
            for color, markup in drawing.marks(leaf.shape, leaf.window):
                by_color[color].append(drawing.within(leaf.window, markup))
        elif isinstance(leaf.shape, Bitmap):
            under.append(drawing.markup(leaf))
        else:
            over.append(drawing.markup(leaf))
    # Plotting programs take a layer's number from the start of its label.
    layers = [
        f'<g inkscape:groupmode="layer" inkscape:label="{number} {drawing.palette.name(color)}">'
        f"{''.join(marks)}</g>"
        for number, (color, marks) in enumerate(by_color.items(), 1)
    ]
    return "".join([*under, *layers, *over])
