"""A picture's ink becomes probability."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

import numpy as np
from PIL import Image

from ..common.arrays import Ints, dilate, erode
from ..common.colors import WHITE, from_image, unpack
from ..errors import AnimationError, errors_named
from ..options.stages import TargetOptions
from ..picture import Picture
from ..picture.paper import Separation, lay_on, on_dark_paper, separate
from .artwork import PALE, Artwork
from .grid import GRID_SIDE
from .input import Input
from .on_page import STRONG_COLOR
from .pixels import PixelTarget
from .showing import Showing

OWN_PAPER = Showing()
SQUARE = 0.02  # the share by which a tile's sides may differ
MOSTLY_INK = 0.5  # the share of a tile that has ink, at least
FEW_PIXELS = 0.001  # of a cut-out: pale parts smaller than this are not worth a change of target
LEAST_FILL = 64  # the weight of solid parts, if the other ink is pale too
EDGE_RANGE = 8  # times as sharp as the faintest edge that counts, the sharpest one is


class Reading(NamedTuple):
    """A picture with its ink told from its paper. It is the same however the film will look."""

    name: str
    picture: Picture
    separated: Separation

    @classmethod
    def of(cls, picture: Picture, name: str, options: TargetOptions) -> Self:
        if picture.separated:
            return cls(name, picture, picture.separated)
        if options.density == "darkness":
            separated = lay_on(picture.image, WHITE)
            problem = "nothing on it is darker than white; try without --density darkness"
        else:
            separated = separate(picture.image)
            problem = "the picture is blank: nothing on it differs from white paper"
        if not separated.contrast.any():
            raise AnimationError(problem)
        return cls(name, picture, separated)


def whole_picture(reading: Reading, options: TargetOptions, showing: Showing = OWN_PAPER) -> Input:
    separated = _as_shown(reading, showing)
    fill = _fill(separated) if showing.fills else 0
    input = make_input(reading._replace(separated=separated), options, fill)
    if redraw := reading.picture.redraw:
        input.artwork.redraw = partial(_redrawn, redraw, reading.name, options, showing)
    if draw_dark := reading.picture.draw_dark:
        input.artwork.draw_dark = partial(_in_the_dark, draw_dark, reading.name, options, showing)
    return input._replace(words=options.text)


def make_input(reading: Reading, options: TargetOptions, fill: int = 0) -> Input:
    """`fill` is the least weight of a cut-out's solid parts, whatever their colour."""
    name, picture, separated = reading
    target = _target(_filled(separated, fill), picture.size, options)
    artwork = Artwork(separated, target.grid.cells([(0, 0), picture.size]), fill=fill)
    return Input(name, target, artwork, notes=picture.notes)


def with_name(
    icon: Reading, options: TargetOptions, showing: Showing, canvas: float | None, side: int
) -> Reading:
    """The picture and the words of `text` as one logo, arranged for a canvas's proportions."""
    from ..picture.lockup import lock_up

    def locked_up(shown: Separation, finer: Callable[[int], Separation] | None) -> Picture:
        with errors_named("--text"):
            return lock_up(shown, finer, options.text or "", options.font, canvas, side)

    finer = None
    if redraw := icon.picture.redraw:
        finer = partial(_redrawn, redraw, icon.name, options, showing)
    picture = locked_up(_as_shown(icon, showing), finer)
    if draw_dark := icon.picture.draw_dark:
        dark_icon = partial(_in_the_dark, draw_dark, icon.name, options, showing)

        def dark_logo(longer_side: int) -> Picture:
            logo = locked_up(dark_icon(max(icon.picture.image.size)), dark_icon)
            return logo.redraw(longer_side) if logo.redraw else logo

        picture = picture._replace(draw_dark=dark_logo)
    return Reading.of(picture._replace(notes=icon.picture.notes), icon.name, options)


def _as_shown(reading: Reading, showing: Showing) -> Separation:
    """A tile is a cut-out that fills its picture."""
    _, picture, separated = reading
    width, height = picture.size
    is_tile = abs(width / height - 1) < SQUARE and np.ptp(separated.paper) > STRONG_COLOR
    keeps_tile = (showing.keeps_tiles and is_tile) or (showing.fills and _is_rounded_tile(reading))
    if keeps_tile and not picture.separated:
        return separated._replace(cut_out=picture.image.convert("RGBA"))
    return separated


def _is_rounded_tile(reading: Reading) -> bool:
    """Only its corners are clear, so that it was not read as a cut-out."""
    image = reading.picture.image
    if reading.separated.cut_out or image.mode != "RGBA":
        return False
    corners = np.asarray(image.getchannel("A"))[np.ix_([0, -1], [0, -1])]
    return not corners.any() and bool((reading.separated.contrast >= PALE).mean() > MOSTLY_INK)


def _redrawn(
    redraw: Callable[[int], Picture], name: str, options: TargetOptions, showing: Showing, side: int
) -> Separation:
    with errors_named(name):
        return _as_shown(Reading.of(redraw(side), name, options), showing)


def _in_the_dark(
    draw: Callable[[int], Picture], name: str, options: TargetOptions, showing: Showing, side: int
) -> Separation:
    return on_dark_paper(_redrawn(draw, name, options, showing, side))


def _fill(separated: Separation) -> int:
    """The weight of typical ink, if a cut-out has solid parts that would get few samples; or 0."""
    if not separated.cut_out:
        return 0
    solid = separated.contrast[np.asarray(separated.cut_out.getchannel("A")) == 255]
    if np.count_nonzero(solid < PALE) <= FEW_PIXELS * len(solid):
        return 0
    ink = solid[solid >= PALE]
    return max(LEAST_FILL, int(np.median(ink))) if len(ink) else LEAST_FILL


def _filled(separated: Separation, fill: int) -> Separation:
    if not fill or not separated.cut_out:
        return separated
    least = separated.cut_out.getchannel("A").point([fill * alpha // 255 for alpha in range(256)])
    return separated._replace(contrast=np.maximum(separated.contrast, np.asarray(least)))


def _target(
    separated: Separation, source_size: tuple[float, float], options: TargetOptions
) -> PixelTarget:
    box = Image.fromarray(separated.contrast).getbbox()
    assert box, "a blank picture has been refused"
    left, top, right, bottom = box
    weights = _weights(separated, options.density)[top:bottom, left:right]
    if options.gamma != 1:
        powers = (np.arange(256, dtype=np.float32) / weights.max()).clip(max=1) ** options.gamma
        weights = powers[weights]
    pixel_size = np.divide(source_size, separated.image.size)
    return PixelTarget(weights, pixel_size * (left, top), pixel_size)


def _weights(separated: Separation, density: str) -> Ints:
    """Each pixel's weight from 0 to 255, before gamma. Bare paper has none."""
    contrast = separated.contrast
    if density == "shape":
        fringe = (contrast < dilate(contrast) // 2) & (erode(contrast) == 0)
        return np.array((contrast > 0) & ~fringe, np.uint8)
    if density == "edges":
        reach = 1 + max(contrast.shape) // GRID_SIDE
        channels = np.moveaxis(unpack(from_image(separated.image)), -1, 0)[:3]
        # Ink that runs off the picture has an outline there too.
        bands = [np.pad(contrast, 1), *(np.pad(each, 1, "edge") for each in channels)]
        change = np.max([dilate(band, reach) - erode(band, reach) for band in bands], axis=0)
        change = np.where(contrast > 0, change[1:-1, 1:-1], 0)
        return np.where(change > change.max() // EDGE_RANGE, change, 0)
    return contrast
