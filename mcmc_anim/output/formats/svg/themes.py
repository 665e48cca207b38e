"""The film's palette, in which each entry has one colour for a light page and one for a dark.

The rest of the writer walks one timeline, whose shapes hold entries in place of colours. An entry
is a pair, so black lettering can turn white in the dark while black eyes stay black.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....common.colors import Colors, unpack
from ....scene.scene import Frame
from ....scene.shapes import (
    Bitmap,
    Discs,
    Dots,
    Flight,
    Group,
    Growth,
    Lines,
    Mask,
    Particles,
    Shape,
    Source,
    Swelling,
    Text,
    Uncovered,
)
from ....scene.streaks import Gust, Streaks
from ....scene.timing.ending import Ending
from ....scene.timing.timeline import Timeline
from ...palette import choose_inks, nearest_among
from .pens import pens

INK_TOLERANCE = 22  # the distance at which two inks count as one
MOST_INKS = 14
MOST_INKS_BEFORE_ARTWORK = 8  # which soon hides them
MOST_PHOTO_INKS = 40
FEWER_INKS = 1.5  # the factor for each step of loss
ONLY_IN_THE_LIGHT = 'class="l"'
ONLY_IN_THE_DARK = 'class="d" display="none"'


class ThemedPalette:
    """In its methods, `versions` are one thing as each theme draws it, the light one first."""

    def __init__(self, timeline: Timeline, loss: float) -> None:
        self._themes = [timeline]
        if timeline.in_the_dark:
            self._themes.append(timeline.in_the_dark)
        self._inks = [np.unique(_inks(theme, loss)) for theme in self._themes]
        self._entries: dict[tuple[int, ...], int] = {}
        # A flight or a mask stays one object, by which the writer follows it from frame to frame.
        self._flights: dict[Flight, Flight] = {}
        self._gusts: dict[Gust, Gust] = {}
        self._growths: dict[Growth, Growth] = {}
        self._masks: dict[Mask, Mask] = {}
        self._pictures: dict[int, list[Colors]] = {}  # by the id of the light one, which it keeps

    def indexed_timeline(self) -> Timeline:
        """The film with entries for colours. The palette grows as it is played."""
        light = self._themes[0]

        def play() -> Iterator[Frame]:
            for versions in zip(*(theme.scene.play() for theme in self._themes), strict=True):
                yield Frame._make(map(self._shapes, zip(*versions, strict=True)))

        endings = zip(*(theme.endings for theme in self._themes), strict=True)
        leaving = light.scene.leaving
        if leaving:
            over = (theme.scene.leaving.over for theme in self._themes if theme.scene.leaving)
            leaving = leaving._replace(over=list(map(self._shapes, zip(*over, strict=True))))
        return Timeline(
            light.scene._replace(play=play, leaving=leaving),
            [self._ending(versions) for versions in endings],
            light.layout,
            light.timing,
        )

    def entry(self, versions: Iterable[Any]) -> int:
        """The entry that has exactly these colours."""
        return self._entries.setdefault(tuple(map(int, versions)), len(self._entries))

    def name(self, entry: int) -> str:
        """Its colour on a light page."""
        return hex_color(list(self._entries)[entry][0])

    def pictures(self, source: Source) -> list[Colors]:
        """The versions of a bitmap of the timeline."""
        return self._pictures[id(source.pixels)]

    def style_sheet(self) -> str:
        """Class `c3` strokes with entry 3, and `f3` fills with it."""
        light = "".join(_rules(entry, colors[0]) for colors, entry in self._entries.items())
        if len(self._themes) == 1:
            return light
        dark = "".join(
            _rules(entry, colors[-1])
            for colors, entry in self._entries.items()
            if colors[-1] != colors[0]
        )
        dark += ".l{display:none}.d{display:inline}"
        return f"{light}@media (prefers-color-scheme:dark){{{dark}}}"

    def _ending(self, versions: Sequence[Ending]) -> Ending:
        """Its mask shows the artwork, so this takes note of the artwork's versions too."""
        return versions[0]._replace(mask=self._mask([each.mask for each in versions]))

    def _shapes(self, versions: Iterable[Iterable[Shape]]) -> list[Shape]:
        return [self._shape(each) for each in zip(*versions, strict=True)]

    def _shape(self, versions: Sequence[Any]) -> Shape:
        shape: Shape = versions[0]
        match shape:
            case Group():
                return shape._replace(shapes=self._shapes(each.shapes for each in versions))
            case Discs():
                return self._dots(versions)
            case Dots():
                # Dots of the background only set others off, and a vector film does without them.
                visible = (shape.colors != self._themes[0].layout.background) & (shape.radii > 0)
                return self._dots([each.select(np.flatnonzero(visible)) for each in versions])
            case Lines():
                return shape._replace(colors=self._nearest([each.colors for each in versions]))
            case Text():
                entry = self.entry(each.color for each in versions)
                return shape._replace(color=np.array(entry, np.uint32))
            case Particles() if self._themes[0].timing.frames == 1:
                return self._shape([each.flight.at(each.time) for each in versions])
            case Particles():
                return shape._replace(flight=self._flight([each.flight for each in versions]))
            case Streaks():
                return shape._replace(gust=self._gust([each.gust for each in versions]))
            case Swelling():
                return shape._replace(growth=self._growth([each.growth for each in versions]))
            case Uncovered():
                return shape._replace(mask=self._mask([each.mask for each in versions]))
            case Bitmap(source=Source() as source):
                self._pictures[id(source.pixels)] = [each.source.pixels for each in versions]
        return shape

    def _dots(self, versions: Sequence[Dots]) -> Dots:
        return versions[0]._replace(colors=self._nearest([each.colors for each in versions]))

    def _flight(self, versions: Sequence[Flight]) -> Flight:
        light = versions[0]
        if light not in self._flights:
            poses = zip(*(each.poses for each in versions), strict=True)
            self._flights[light] = replace(light, poses=[self._dots(each) for each in poses])
        return self._flights[light]

    def _gust(self, versions: Sequence[Gust]) -> Gust:
        light = versions[0]
        if light not in self._gusts:
            colors = self._nearest([each.colors for each in versions])
            self._gusts[light] = replace(light, colors=colors)
        return self._gusts[light]

    def _growth(self, versions: Sequence[Growth]) -> Growth:
        light = versions[0]
        if light not in self._growths:
            discs = self._dots([each.discs for each in versions])
            self._growths[light] = replace(light, discs=discs)
        return self._growths[light]

    def _mask(self, versions: Sequence[Mask]) -> Mask:
        light = versions[0]
        if light not in self._masks:
            picture = self._shapes(each.picture for each in versions)
            self._masks[light] = replace(light, picture=picture)
        return self._masks[light]

    def _nearest(self, versions: Sequence[Colors]) -> Colors:
        """For each colour, the entry of the inks that are nearest to it in every theme."""
        choices = [
            nearest_among(inks)(colors) for colors, inks in zip(versions, self._inks, strict=True)
        ]
        sizes = [len(inks) for inks in self._inks]
        combinations, which = np.unique(np.ravel_multi_index(choices, sizes), return_inverse=True)
        entries = [
            self.entry(inks[index] for inks, index in zip(self._inks, chosen, strict=True))
            for chosen in zip(*np.unravel_index(combinations, sizes), strict=True)
        ]
        return np.array(entries, np.uint32)[which]


def hex_color(color: int) -> str:
    """Of a premultiplied colour, without its opacity."""
    *rgb, alpha = unpack(np.array(color, np.uint32)).tolist()
    alpha = max(alpha, 1)  # a faint ink of one theme may be clear in the other
    return "#" + bytes(min(255, round(each * 255 / alpha)) for each in rgb).hex()


def _inks(timeline: Timeline, loss: float) -> Colors:
    """The few colours that stand for all those of one theme's dots and lines."""
    if timeline.timing.frames == 1:
        return pens(timeline)
    most = MOST_INKS
    if timeline.scene.placements[0].run.artwork.is_photo:
        most = MOST_PHOTO_INKS
    elif timeline.layout.ends_on_artwork and len(timeline.endings) == 1:
        most = MOST_INKS_BEFORE_ARTWORK
    most = round(most / FEWER_INKS**loss)
    use = timeline.scene.colors
    return np.append(choose_inks(use.inks, INK_TOLERANCE, most), np.array(use.marks, np.uint32))


def _rules(entry: int, color: int) -> str:
    return f".c{entry}{{{_paint('stroke', color)}}}.f{entry}{{{_paint('fill', color)}}}"


def _paint(property: str, color: int) -> str:
    """The opacity stands apart, since Inkscape reads no colour of eight digits."""
    alpha = color >> 24
    if alpha == 255:
        return f"{property}:{hex_color(color)}"
    return f"{property}:{hex_color(color)};{property}-opacity:{alpha / 255:.3f}"
