"""The markup for each kind of shape, and the styles and definitions that they share."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

import numpy as np

from ....common.arrays import Array, Floats, Ints, Points
from ....common.colors import Colors, unpack
from ....scene.shapes import Bitmap, Dots, Lines, Text
from ....scene.timing.timeline import Timeline
from ....scene.window import Window
from ...palette import choose_inks, nearest
from . import embedded
from .leaves import Leaf
from .outlines import outlines
from .paths import dots_path, lines_path, number, ring_path
from .pens import pens

SHARED = re.compile("\0(.*?)\0")  # marks markup that is worth defining once, if it comes twice
FINE = 8  # an outline's steps in each unit


class Drawing:
    def __init__(self, themes: Sequence[Timeline], loss: float) -> None:
        self._layout, self._still, self._loss = themes[0].layout, themes[0].timing.frames == 1, loss
        is_photo = themes[0].scene.placements[0].run.artwork.is_photo
        # Units in a pixel. Even points would look uneven if they were rounded as much as others.
        even = themes[0].scene.even
        self.scale = -(-(3000 if even else 1000) // max(self._layout.width, self._layout.height))
        most = round((40 if is_photo else 14) / 1.5**loss)
        if self._still:
            self._inks = [pens(theme) for theme in themes]
        else:
            self._inks = [
                np.append(choose_inks(use.inks, 22, most), np.array(use.marks, np.uint32))
                for use in (theme.scene.colors for theme in themes)
            ]
        self._classes: dict[tuple[int, ...], int] = {}
        self._definitions: dict[tuple[str, str], str] = {}
        self._texts: dict[str, set[str]] = {}  # by font file
        self._bitmaps: dict[int, str] = {}

    def markup(self, leaf: Leaf) -> str:
        shape = leaf.shape
        match shape:
            case Dots() | Lines():
                markup = "".join(each for _, each in self.marks(leaf))
            case Text():
                markup = self._text(shape, leaf)
            case Bitmap():
                if id(shape) not in self._bitmaps:
                    self._bitmaps[id(shape)] = self._artwork(leaf)
                markup = self._bitmaps[id(shape)]
            case _:
                raise TypeError(f"SVG has no {type(shape).__name__}")
        markup = self.within(leaf.window, markup)
        return f"\0{markup}\0" if len(markup) > 60 else markup

    def marks(self, leaf: Leaf) -> Iterator[tuple[int, str]]:
        """Yield dots or lines in batches of one colour, each with its colour's class."""
        return self._dots(leaf) if isinstance(leaf.shape, Dots) else self._lines(leaf)

    def color_name(self, color_class: int) -> str:
        return _hex([*self._classes][color_class][0])

    def background(self, attributes: str = "") -> str:
        if self._layout.transparent:
            return ""
        page = f'width="100%" height="100%" fill="{_hex(int(self._layout.background))}"'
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
        """Class `c3` strokes with a colour, and `f3` fills with it."""
        rules: list[list[str]] = [[], []]
        for colors, index in self._classes.items():
            for theme, color in enumerate(colors[: 1 + (colors[0] != colors[-1])]):
                stroke, fill = _paint("stroke", color), _paint("fill", color)
                rules[theme].append(f".c{index}{{{stroke}}}.f{index}{{{fill}}}")
        fonts = [embedded.font_face(f"f{n}", *each) for n, each in enumerate(self._texts.items())]
        dark = "".join(rules[1]) + ".l{display:none}.d{display:inline}"
        dark = f"@media (prefers-color-scheme:dark){{{dark}}}"
        return "".join([*fonts, *rules[0], dark * (len(self._inks) > 1)])

    def placed(self, points: Points, window: Window) -> Points:
        placed: Points = (points + window.offset) * self.scale
        return placed

    def color_classes(self, themes: Sequence[Colors]) -> Ints:
        """The class of the ink that is nearest to each colour, in every theme."""
        near = [
            inks[nearest(colors, inks)] for colors, inks in zip(themes, self._inks, strict=True)
        ]
        classes = np.empty(len(near[0]), int)
        for colors, members in self.alike(*near):
            classes[members] = self._class(colors)
        return classes

    def widths(self, pixels: Floats, step: float = 1.3) -> Floats:
        """In units, and rounded to a few sizes so that many shapes can share a path."""
        largest, step = pixels.max(), step + self._loss / 6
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

    def _class(self, colors: Sequence[float]) -> int:
        return self._classes.setdefault(tuple(map(int, colors)), len(self._classes))

    def _dots(self, leaf: Leaf) -> Iterator[tuple[int, str]]:
        # Dots of the background only set others off, and a vector film does without them.
        first = leaf.themes[0]
        shown = np.flatnonzero((first.colors != self._layout.background) & (first.radii > 0))
        if not len(shown):
            return
        dots, classes = (
            first.select(shown),
            self.color_classes([each.colors[shown] for each in leaf.themes]),
        )
        points = self.placed(dots.centres, leaf.window)
        if self._still:  # true circles, which plotters and editors understand
            circles = np.column_stack([points, dots.radii * self.scale])
            for (color,), members in self.alike(classes):
                each = (
                    '<circle cx="{}" cy="{}" r="{}"/>'.format(*map(number, row))
                    for row in circles[members].tolist()
                )
                yield int(color), f'<g class="f{color}">{"".join(each)}</g>'
            return
        for (width, color), members in self.alike(-self.widths(2 * dots.radii), classes):
            data = dots_path(points[members[self.in_reading_order(points[members])]])
            yield int(color), f'<path class="c{color:.0f}" stroke-width="{-width:.2g}" d="{data}"/>'

    def _lines(self, leaf: Leaf) -> Iterator[tuple[int, str]]:
        lines = leaf.themes[0]
        if not len(lines.widths):
            return
        starts, ends = (self.placed(each, leaf.window) for each in (lines.starts, lines.ends))
        # Tails taper and fade by many small steps, which would each need a path of their own.
        opacities = self.widths(lines.opacities.clip(min=0.01), step=5) / self.scale
        classes = self.color_classes([each.colors for each in leaf.themes])
        for (width, color, opacity), members in self.alike(
            self.widths(lines.widths, 5), classes, opacities
        ):
            look = f'class="c{color:.0f}" stroke-width="{width:.2g}"'
            if opacity < 0.99:
                look += f' stroke-opacity="{opacity:.2g}"'
            yield int(color), f'<path {look} d="{lines_path(starts[members], ends[members])}"/>'

    def _text(self, text: Text, leaf: Leaf) -> str:
        family = "DejaVu Sans,Verdana,sans-serif"
        if text.font:
            self._texts.setdefault(text.font, set()).update(text.words)
            family = f"f{[*self._texts].index(text.font)},{family}"
        ascent, length = embedded.text_metrics(text)
        x, y = self.placed(np.array([text.x - text.align * length, text.y + ascent]), leaf.window)
        return (
            f'<text class="f{self._class([each.color for each in leaf.themes])}" x="{number(x)}" '
            f'y="{number(y)}" font-family="{family}" font-size="{number(text.size * self.scale)}" '
            + 'font-weight="bold" ' * text.bold
            + f'textLength="{number(length * self.scale)}" xml:space="preserve">'
            + f"{escaped(text.words)}</text>"
        )

    def _artwork(self, leaf: Leaf) -> str:
        pictures = [each.source.pixels for each in leaf.themes]
        corner, far = self.placed(leaf.themes[0].source.corners, leaf.window)
        size = (far - corner) / pictures[0].shape[::-1]  # of one of its pixels, in units
        if layers := outlines(
            pictures, tolerance=(0.12 + 0.1 * self._loss) * self.scale / size.max()
        ):
            paths = (
                f'<path class="f{self._class(colors)}" d="'
                + "".join(ring_path((corner + ring * size) * FINE) for ring in rings)
                + '"/>'
                for rings, colors in layers
            )
            return f'<g transform="scale({1 / FINE})" fill-rule="evenodd">{"".join(paths)}</g>'
        place = 'x="{}" y="{}" width="{}" height="{}"'.format(
            *map(number, (*corner, *(far - corner)))
        )
        side = round((2.4 - self._loss / 2) * (far - corner).max() / self.scale)
        same = np.array_equal(pictures[0], pictures[-1])
        return "".join(
            f'<image {theme}{place} preserveAspectRatio="none" '
            f'xlink:href="{embedded.image(picture, side, self._loss)}"/>'
            for theme, picture in zip(
                [""] if same else ['class="l" ', 'class="d" display="none" '],
                pictures,
                strict=False,
            )
        )


def escaped(text: str) -> str:
    """XML cannot hold control characters at all."""
    return escape("".join(each if each.isprintable() else " " for each in text))


def _paint(property: str, color: int) -> str:
    """The opacity stands apart, since Inkscape reads no colour of eight digits."""
    alpha = color >> 24
    if alpha == 255:
        return f"{property}:{_hex(color)}"
    return f"{property}:{_hex(color)};{property}-opacity:{alpha / 255:.3f}"


def _hex(color: int) -> str:
    """Of a premultiplied colour, without its opacity."""
    *rgb, alpha = unpack(np.array(color, np.uint32)).tolist()
    return "#" + bytes(min(255, round(each * 255 / alpha)) for each in rgb).hex()
