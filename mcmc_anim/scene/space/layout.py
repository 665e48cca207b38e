"""The canvas, and where a target lies on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ...common.arrays import Floats, Ints, Points
from ...common.colors import CLEAR, NEAR_BLACK, WHITE, Colors, is_dark, mix, pack, unpack
from ...common.readability import mid_tone, shortfall
from ...options.kinds import RGB
from ...options.stages import LookOptions
from ...options.tables import STYLES, THEMES
from ...targets.artwork import Artwork
from ...targets.input import Input
from ...targets.on_page import OnPage, on_page
from .axis_labels import axes_room

WORDS_ROOM = 0.17  # under the picture, for a style that has words
MARGIN = 0.06  # around a trimmed logo, as a share of its longer side
RIM_MARGIN = 0.008


class View(NamedTuple):
    """From a target's cells to the canvas's pixels."""

    scale: float
    shift: Floats
    stretch: float = 1  # along x. Only a graph, whose axes have different units, may have any.

    def __call__(self, points: Points) -> Points:
        placed: Points = points * (self.scale * self.stretch, self.scale) + self.shift
        return placed

    @classmethod
    def fitting(cls, framing: Floats, corner: ArrayLike, extent: ArrayLike) -> Self:
        """Centre two corners' rectangle in one of the canvas, as large as fits."""
        scale = float((extent / (framing[1] - framing[0])).min())
        return cls(scale, np.add(corner, np.divide(extent, 2)) - framing.mean(axis=0) * scale)


@dataclass(frozen=True)
class Layout:
    """The room that a style has, in pixels and in frames."""

    width: int
    height: int
    unit: float  # the size of marks: 1 on a canvas of about the default size
    paper: RGB  # what marks must show on: the background, or the page behind a transparent one
    look: LookOptions
    frames: int = 1
    loop: bool = True
    poster: bool = False  # whether the first frames follow the finished picture
    ends_on_artwork: bool = False  # whether that takes the samples' place in every panel
    particles: float = 1  # the share of the usual number that may be in flight
    erasing_is_costly: bool = False  # whether a frame that takes ink away must repeat all the rest
    plain: bool = False  # whether a dot stands for a sample and nothing else, as for comparing
    in_step: bool = False  # whether other panels must show as many samples in each frame
    waits: bool = False  # whether one of those has something to explain before its first sample
    beside_a_chain: bool = False  # whether one has a trace, so that all leave room and match
    either_page: bool = False  # whether it must also read on the page of the other theme
    around: tuple[int, int, int, int] = (0, 0, 0, 0)  # more canvas: left, above, right and below

    @property
    def canvas(self) -> Ints:
        """The corners of the room and all around it. Only pointers may go outside the room."""
        left, above, right, below = self.around
        return np.array([(-left, -above), (self.width + right, self.height + below)])

    @property
    def transparent(self) -> bool:
        return self.look.transparent

    @property
    def two_themes(self) -> bool:
        """Whether it has a twin for the other theme's page, so that it is seldom seen there."""
        return self.either_page and bool(self.look.theme)

    @property
    def background(self) -> Colors:
        return CLEAR if self.look.transparent else pack(self.paper)

    @property
    def text_color(self) -> Colors:
        return self.readable(pack(WHITE if is_dark(self.paper) else NEAR_BLACK))

    def readable(self, color: Colors) -> Colors:
        """One colour that is not the artwork's, changed if a page that it may be on hides it."""
        rgb = unpack(color)[None, :3]
        if self.either_page and any(shortfall(rgb, page).any() for page in THEMES.values()):
            return pack(mid_tone(rgb)[0])
        return color

    def version_of(self, artwork: Artwork) -> Artwork:
        return artwork.for_page(self.look.page)

    def on_page(self, artwork: Artwork) -> OnPage:
        """The artwork's colours in this film. Every style takes them from here."""
        return on_page(artwork, self.paper, self.either_page)

    @property
    def tonal(self) -> bool:
        """Whether dots wear the picture's tones, in sizes to suit. If not, all are alike."""
        color = self.look.color
        return not (self.plain or color == "chains" or isinstance(color, tuple))

    def tint(self, share: ArrayLike) -> Colors:
        """From the paper's colour at 0 to the text's at 256."""
        return mix(pack(self.paper), self.text_color, np.asarray(share).astype(np.uint32))

    def on_canvas(self, centres: Points, corners: Ints | None = None) -> Points:
        """A sample beyond the canvas, or beyond the given corners, shows at their edge."""
        return centres.clip(*([0, (self.width, self.height)] if corners is None else corners))

    def view(self, input: Input) -> View:
        before, after = self.unit * axes_room(input)
        extent = np.maximum((self.width, self.height) - before - after, 1)
        return View.fitting(framing(input, self.look), before, extent)


def unit_of(width: float, height: float) -> float:
    return max(0.5, min(max(width, height), 1.5 * float(np.sqrt(width * height))) / 512)


def framing(input: Input, look: LookOptions) -> Floats:
    """The corners of what the film shows, in cells."""
    corners = input.artwork.frame
    # The page keeps a margin that was asked for, and then only the dots' rims need room here.
    margin = (MARGIN if look.margin is None else RIM_MARGIN) * np.ptp(corners, axis=0).max()
    if input.axes:  # their labels have room of their own
        margin /= 2
    trimmed: Floats = corners + np.array([[-margin], [margin]])
    return trimmed if look.trim else input.artwork.page


def proportions(inputs: Sequence[Input], look: LookOptions) -> Floats:
    """The width and height that hold every input's framing, with the longer one as 1."""
    extents = [np.ptp(framing(input, look), axis=0) for input in inputs]
    shape: Floats = np.max([extent / extent.max() for extent in extents], axis=0)
    style = STYLES[look.style]
    shape = shape.clip(min=style.squareness)
    if style.fills_canvas:
        shape[1] += WORDS_ROOM
    return shape
