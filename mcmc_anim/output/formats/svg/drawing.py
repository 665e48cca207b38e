"""The markup for each kind of shape, and the styles and definitions that they share."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from xml.sax.saxutils import escape

import numpy as np

from ....common.arrays import Array, Floats, Ints, Points
from ....scene.shapes import Bitmap, Discs, Dots, Lines, Source, Text
from ....scene.timing.timeline import Timeline
from ....scene.window import Window
from . import embedded
from .artwork import ArtworkWriter
from .leaves import Leaf
from .paths import dots_path, lines_path, number
from .themes import ThemedPalette, hex_color

SHARED = re.compile("\0(.*?)\0")  # marks markup that is worth defining once, if it comes twice
LEAST_SHARED = 60  # characters, up to which markup is as short as a reference to it
UNITS = 1000  # along the canvas's longer side, at least
EVEN_UNITS = 3000  # even points would look uneven if they were rounded as much as others
DISC_STEPS = 5  # in each unit, to which the places of discs are rounded
WIDTH_STEP = 1.3  # the ratio between neighbouring widths of dots
WIDTH_STEP_BEFORE_ARTWORK = 1.7  # which soon hides them
WIDTH_STEP_PER_LOSS = 1 / 6
TAIL_STEP = 5  # the same ratio for the widths and opacities of lines


class Drawing:
    """It draws an indexed timeline, whose colours are entries of the palette."""

    def __init__(self, timeline: Timeline, palette: ThemedPalette, loss: float) -> None:
        self.palette = palette
        self._layout = timeline.layout
        self._still = timeline.timing.frames == 1
        self._loss = loss
        units = EVEN_UNITS if timeline.scene.even else UNITS
        self.scale = math.ceil(units / max(self._layout.width, self._layout.height))  # to a pixel
        self._definitions: dict[tuple[str, str], str] = {}
        self._texts: dict[str, set[str]] = {}  # by font file
        self._bitmaps: dict[int, str] = {}

    def markup(self, leaf: Leaf) -> str:
        shape, window = leaf
        match shape:
            case Discs() if not self._still:
                markup = "".join(
                    f'<use xlink:href="#{name}" stroke-width="{number(width)}"/>'
                    for name, width in self.discs(shape, window)
                )
            case Dots() if not self._still:
                markup = self.dots(shape, window)
            case Dots() | Lines():
                markup = "".join(each for _, each in self.marks(shape, window))
            case Text():
                markup = self._text(shape, window)
            case Bitmap(source=Source() as source):
                if id(shape) not in self._bitmaps:
                    self._bitmaps[id(shape)] = self._artwork(source, window)
                markup = self._bitmaps[id(shape)]
            case _:
                raise TypeError(f"SVG has no {type(shape).__name__}")
        markup = self.within(window, markup)
        return f"\0{markup}\0" if len(markup) > LEAST_SHARED else markup

    def marks(self, shape: Dots | Lines, window: Window) -> Iterator[tuple[int, str]]:
        """Yield lines or a still's dots in batches of one colour, each with its entry."""
        if not len(shape.colors):
            return
        if isinstance(shape, Lines):
            yield from self._lines(shape, window)
        else:
            yield from self._circles(shape, window)

    def discs(self, discs: Dots, window: Window) -> Iterator[tuple[str, float]]:
        """Define the discs of each size, with no width. Yield that name and their diameter."""
        if not len(discs.radii):
            return
        points = DISC_STEPS * self.placed(discs.centres, window)
        for (radius,), members in self.alike(discs.radii):
            paths = self._dot_paths(points[members], discs.colors[members])
            name = self.define("g", f'<g transform="scale({1 / DISC_STEPS})">{paths}</g>')
            yield name, 2 * radius * DISC_STEPS * self.scale

    def background(self, attributes: str = "") -> str:
        if self._layout.transparent:
            return ""
        page = f'width="100%" height="100%" fill="{hex_color(int(self._layout.background))}"'
        return f"<rect {page} {attributes}/>"

    def within(self, window: Window, markup: str) -> str:
        """Only a photo's edge cuts anything off that would be seen."""
        if not markup or not window.cuts:
            return markup
        (left, top), (right, bottom) = (window.clip * self.scale).tolist()
        box = f'<path d="M{left} {top}H{right}V{bottom}H{left}z"/>'
        return f'<g clip-path="url(#{self.define("clipPath", box)})">{markup}</g>'

    def define(self, tag: str, content: str) -> str:
        return self._definitions.setdefault((tag, content), f"d{len(self._definitions)}")

    def deduplicated(self, markup: str) -> str:
        counts = Counter(SHARED.findall(markup))
        return SHARED.sub(
            lambda found: (
                f'<use xlink:href="#{self.define("g", found[1])}"/>'
                if counts[found[1]] > 1
                else found[1]
            ),
            markup,
        )

    def definitions(self) -> str:
        whole = {"mask": ' maskUnits="userSpaceOnUse" x="0" y="0" width="100%" height="100%"'}
        return "".join(
            f'<{tag} id="{name}"{whole.get(tag, "")}>{content}</{tag}>'
            for (tag, content), name in self._definitions.items()
        )

    def style_sheet(self) -> str:
        fonts = [embedded.font_face(f"f{n}", *each) for n, each in enumerate(self._texts.items())]
        return "".join(fonts) + self.palette.style_sheet()

    def placed(self, points: Points, window: Window) -> Points:
        placed: Points = (points + window.offset) * self.scale
        return placed

    def widths(self, pixels: Floats, step: float = WIDTH_STEP) -> Floats:
        """In units, and rounded to a few sizes so that many shapes can share a path."""
        largest = pixels.max()
        step += WIDTH_STEP_PER_LOSS * self._loss
        rounded: Floats = largest * step ** np.rint(np.log(pixels / largest) / np.log(step))
        return rounded * self.scale

    @staticmethod
    def alike(*columns: Array) -> Iterator[tuple[list[float], Ints]]:
        """Yield each distinct row of these columns, and where it comes, in order."""
        order = np.lexsort(columns[::-1])
        rows = np.column_stack(columns)[order]
        starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
        return zip(rows[starts].tolist(), np.split(order, starts[1:]), strict=True)

    @staticmethod
    def in_reading_order(points: Points) -> Ints:
        """Along bands, so that the steps from dot to dot are short numbers."""
        band = np.sqrt(np.ptp(points, axis=0).prod() / len(points)).clip(9, 99)
        return np.lexsort((points[:, 0], points[:, 1] // band))

    def _circles(self, dots: Dots, window: Window) -> Iterator[tuple[int, str]]:
        """True circles, which plotters and editors understand."""
        circles = np.column_stack([self.placed(dots.centres, window), dots.radii * self.scale])
        for (color,), members in self.alike(dots.colors):
            each = (
                '<circle cx="{}" cy="{}" r="{}"/>'.format(*map(number, row))
                for row in circles[members].tolist()
            )
            yield int(color), f'<g class="f{color}">{"".join(each)}</g>'

    def dots(self, dots: Dots, window: Window) -> str:
        if not len(dots.radii):
            return ""
        points = self.placed(dots.centres, window)
        step = WIDTH_STEP_BEFORE_ARTWORK if self._layout.ends_on_artwork else WIDTH_STEP
        groups = []
        for (width,), members in self.alike(-self.widths(2 * dots.radii, step)):
            paths = self._dot_paths(points[members], dots.colors[members])
            groups.append(f'<g stroke-width="{-width:.2g}">{paths}</g>')
        return "".join(groups)

    def _dot_paths(self, points: Points, colors: Ints) -> str:
        """One for each colour."""
        order = self.in_reading_order(points)
        return "".join(
            f'<path class="c{color}" d="{dots_path(points[order[some]])}"/>'
            for (color,), some in self.alike(colors[order])
        )

    def _lines(self, lines: Lines, window: Window) -> Iterator[tuple[int, str]]:
        starts = self.placed(lines.starts, window)
        ends = self.placed(lines.ends, window)
        # Tails taper and fade by many small steps, which would each need a path of their own.
        widths = self.widths(lines.widths, TAIL_STEP)
        opacities = self.widths(lines.opacities.clip(min=0.01), TAIL_STEP) / self.scale
        for (width, color, opacity), members in self.alike(widths, lines.colors, opacities):
            look = f'class="c{color:.0f}" stroke-width="{width:.2g}"'
            if opacity < 0.99:
                look += f' stroke-opacity="{opacity:.2g}"'
            yield int(color), f'<path {look} d="{lines_path(starts[members], ends[members])}"/>'

    def _text(self, text: Text, window: Window) -> str:
        family = "DejaVu Sans,Verdana,sans-serif"
        if text.font:
            self._texts.setdefault(text.font, set()).update(text.words)
            # Editors ignore an embedded font, and these are nearer to ours in width.
            family = f"f{[*self._texts].index(text.font)},Source Sans Pro,Arial,sans-serif"
        ascent, length = embedded.text_metrics(text)
        x, y = self.placed(np.array([text.x - text.align * length, text.y + ascent]), window)
        weight = 'font-weight="bold" ' if text.bold else ""
        return (
            f'<text class="f{int(text.color)}" x="{number(x)}" y="{number(y)}" '
            f'font-family="{family}" font-size="{number(text.size * self.scale)}" {weight}'
            f'textLength="{number(length * self.scale)}" xml:space="preserve">'
            f"{escaped(text.words)}</text>"
        )

    def _artwork(self, source: Source, window: Window) -> str:
        corner, far = self.placed(source.corners, window)
        pixel = (far - corner) / source.pixels.shape[::-1]
        writer = ArtworkWriter(self.palette, self.define, self.scale, self._loss)
        return writer.markup(self.palette.pictures(source), corner, pixel)


def escaped(text: str) -> str:
    """XML cannot hold control characters at all."""
    return escape("".join(each if each.isprintable() else " " for each in text))
