"""The artwork: outlines where it is made of flat inks, and embedded pictures where it is not."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ....common.arrays import Points
from ....common.colors import CLEAR, LUMA, Colors, unpack
from . import embedded
from .outlines import outlines
from .paths import number, ring_path
from .themes import ONLY_IN_THE_DARK, ONLY_IN_THE_LIGHT, ThemedPalette

FINE = 8  # an outline's steps in each unit
OUTLINE_TOLERANCE = 0.12  # pixels
OUTLINE_TOLERANCE_PER_LOSS = 0.1
IMAGE_DENSITY = 2  # an embedded picture's pixels to one of the canvas
IMAGE_DENSITY_PER_LOSS = 0.37
MOST_CUTS = 2  # one after another, that part a shaded mark from its flat lettering
HALF_OPAQUE = 128
UNSEEN_FRINGE = 12  # levels
LEAST_GAP = 4  # clear pixels, through which a cut may go

type Define = Callable[
    [str, str], str
]  # from a tag and its content to the name of their definition


class ArtworkWriter:
    """`pictures` are one bitmap in each theme. `corner` and `pixel` are its place and scale."""

    def __init__(
        self, palette: ThemedPalette, define: Define, units_in_a_pixel: int, loss: float
    ) -> None:
        self._define = define
        self._palette = palette
        self._scale = units_in_a_pixel
        self._loss = loss

    def markup(
        self, pictures: Sequence[Colors], corner: Points, pixel: Points, cuts: int = MOST_CUTS
    ) -> str:
        if not np.any(pictures):
            return ""
        if not _same_shapes(pictures):
            return self._in_turn(pictures, corner, pixel, cuts)
        if traced := self._outlines(pictures, corner, pixel):
            return traced
        parts = list(_parts(pictures)) if cuts else []
        if parts:
            return "".join(
                self.markup(part, corner + at * pixel, pixel, cuts - 1) for part, at in parts
            )
        if np.array_equal(pictures[0], pictures[-1]):
            return self._image(pictures[0], corner, pixel)
        if _darkens_an_edge(*pictures):
            return self._in_turn(pictures, corner, pixel, 0)
        # What the dark theme changes is often little, and can lie over the light one.
        changes = np.where(pictures[0] != pictures[1], pictures[1], CLEAR)
        light, dark = (self._alone(each, corner, pixel, 0) for each in (pictures[0], changes))
        return f"{light}<g {ONLY_IN_THE_DARK}>{dark}</g>"

    def _in_turn(self, pictures: Sequence[Colors], corner: Points, pixel: Points, cuts: int) -> str:
        light, dark = (self._alone(each, corner, pixel, cuts) for each in pictures)
        return f"<g {ONLY_IN_THE_LIGHT}>{light}</g><g {ONLY_IN_THE_DARK}>{dark}</g>"

    def _alone(self, picture: Colors, corner: Points, pixel: Points, cuts: int) -> str:
        """One theme's picture, whose colours do not follow the theme."""
        return self.markup([picture, picture], corner, pixel, cuts)

    def _outlines(self, pictures: Sequence[Colors], corner: Points, pixel: Points) -> str:
        tolerance = OUTLINE_TOLERANCE + OUTLINE_TOLERANCE_PER_LOSS * self._loss
        layers = outlines(pictures, tolerance * self._scale / pixel.max())
        if not layers:
            return ""
        paths = []
        for rings, colors in layers:
            data = "".join(ring_path((corner + ring * pixel) * FINE) for ring in rings)
            paths.append(f'<path class="f{self._palette.entry(colors)}" d="{data}"/>')
        return f'<g transform="scale({1 / FINE})" fill-rule="evenodd">{"".join(paths)}</g>'

    def _image(self, picture: Colors, corner: Points, pixel: Points) -> str:
        extent = pixel * picture.shape[::-1]
        place = 'x="{}" y="{}" width="{}" height="{}"'.format(*map(number, (*corner, *extent)))
        density = IMAGE_DENSITY - IMAGE_DENSITY_PER_LOSS * self._loss
        side = round(density * extent.max() / self._scale)
        address, mask = embedded.image(picture, side, self._loss)
        start = f'<image {place} preserveAspectRatio="none"'
        if not mask:
            return f'{start} xlink:href="{address}"/>'
        name = self._define("mask", f'{start} xlink:href="{mask}"/>')
        return f'{start} mask="url(#{name})" xlink:href="{address}"/>'


def _same_shapes(pictures: Sequence[Colors]) -> bool:
    """Their opacities may differ by as much as anti-aliasing does."""
    light, dark = ((each >> 24).astype(np.int16) for each in (pictures[0], pictures[-1]))
    return bool(np.abs(light - dark).max() < HALF_OPAQUE)


def _darkens_an_edge(light: Colors, dark: Colors) -> bool:
    """Then the light picture would show round the dark one, as a fringe on the dark page."""
    edge = dark >> 24 < 255
    darkening = unpack(light[edge])[:, :3] @ LUMA - unpack(dark[edge])[:, :3] @ LUMA
    return bool(darkening.max(initial=0) > UNSEEN_FRINGE)


def _parts(pictures: Sequence[Colors]) -> Iterator[tuple[list[Colors], Points]]:
    """The two sides of the widest clear band, each trimmed, with its corner. None without one."""
    inked = np.any([picture >> 24 for picture in pictures], axis=0)
    gaps = []
    for axis in (0, 1):
        lines = np.flatnonzero(inked.any(axis=1 - axis))
        if len(lines) > 1:
            widest = int(np.diff(lines).argmax())
            gaps.append((lines[widest + 1] - lines[widest], axis, lines[widest] + 1))
    if not gaps or max(gaps)[0] <= LEAST_GAP:
        return
    _, axis, cut = max(gaps)
    before = np.indices(inked.shape, sparse=True)[axis] < cut
    for side in (inked & before, inked & ~before):
        rows, columns = (np.flatnonzero(side.any(axis=other)) for other in (1, 0))
        box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
        yield [picture[box] for picture in pictures], np.array([columns[0], rows[0]])
