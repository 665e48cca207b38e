"""A picture's ink becomes probability."""

import numpy as np
from PIL import Image

from ..common.arrays import Ints, dilate, erode
from ..common.colors import WHITE, from_image, to_image, unpack
from ..errors import AnimationError
from ..options.kinds import RGB
from ..options.stages import TargetOptions
from ..picture import Picture
from ..picture.paper import Separation, lay_on, separate
from .artwork import Artwork
from .input import Input
from .on_page import on_page
from .pixels import PixelTarget
from .target import GRID_SIDE

Box = tuple[int, int, int, int]  # left, top, right, bottom


def whole_picture(
    picture: Picture,
    name: str,
    options: TargetOptions,
    page: RGB | None = None,
    tiles: bool = False,
) -> Input:
    """With `tiles`, the strongly coloured paper of a square picture stays part of its artwork."""
    separated, box = _ink_on_paper(picture, options)
    if tiles and abs(picture.size[0] / picture.size[1] - 1) < 0.02 and np.ptp(separated.paper) > 60:
        separated = separated._replace(cut_out=picture.image.convert("RGBA"))
    if page and page != separated.paper and _hides_parts(separated):
        separated, box = _moved(separated, box, page)
    target = _target(separated, box, picture.size, options)
    artwork = Artwork(separated, target.cells([(0, 0), picture.size]))
    return Input(name, target, target, artwork, notes=picture.notes, words=options.text)


def color_channels(
    picture: Picture, name: str, options: TargetOptions, page: RGB | None
) -> list[Input]:
    """An input for each channel that has ink: the paper, with only that channel changed."""
    whole, box = _ink_on_paper(picture, options)
    if page and page != whole.paper:  # the inks must add up to the picture on that page
        whole, box = _moved(whole, box, page)
    inputs = []
    for channel, band in enumerate(whole.image.split()):
        distances = [abs(level - whole.paper[channel]) for level in range(256)]
        contrast = np.asarray(band.point(distances)) * (whole.contrast > 0)
        if amount := float(contrast.sum()):
            bands = [Image.new("L", band.size, level) for level in whole.paper]
            bands[channel] = band
            separated = Separation(Image.merge("RGB", bands), whole.paper, contrast)
            target = _target(separated, box, picture.size, options)
            artwork = Artwork(separated, target.cells([(0, 0), picture.size]), channel)
            artwork.fuller = Artwork(whole, artwork.page)
            label = f"{name}, {('red', 'green', 'blue')[channel]} channel"
            inputs.append(Input(label, target, target, artwork, amount, picture.notes))
    if not inputs:
        raise AnimationError("nothing on it differs from the background")
    total = sum(each.share for each in inputs)
    return [each._replace(share=each.share / total) for each in inputs]


def _hides_parts(separated: Separation) -> bool:
    """Whether solid parts of a cut-out are so like its paper that they would get few samples."""
    if not separated.cut_out:
        return False
    solid = np.asarray(separated.cut_out.getchannel("A")) == 255
    return bool(np.count_nonzero(solid & (separated.contrast < 30)) > 0.02 * solid.sum())


def _moved(separated: Separation, box: Box, page: RGB) -> tuple[Separation, Box]:
    """The picture as it looks on a page, measured against that page."""
    own = Artwork(separated, np.array([(0, 0), separated.image.size]))
    cut_out = Image.new("RGBA", separated.image.size)
    corner = tuple(np.rint(own.corners[0]).astype(int))
    cut_out.paste(to_image(on_page(own, page).picture).convert("RGBA"), corner)
    moved = lay_on(cut_out, page)._replace(cut_out=cut_out)
    found = Image.fromarray(moved.contrast).getbbox()
    return (moved, found) if found else (separated, box)


def _ink_on_paper(picture: Picture, options: TargetOptions) -> tuple[Separation, Box]:
    on_white = options.density == "darkness"
    separated = lay_on(picture.image, WHITE) if on_white else separate(picture.image)
    if box := Image.fromarray(separated.contrast).getbbox():
        return separated, box
    raise AnimationError(
        "nothing on it is darker than white; try without --density darkness"
        if on_white
        else "the picture is blank: nothing on it differs from white paper"
    )


def _target(
    separated: Separation, box: Box, source_size: tuple[float, float], options: TargetOptions
) -> PixelTarget:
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
        bands = [contrast, *np.moveaxis(unpack(from_image(separated.image)), -1, 0)[:3]]
        # Ink that runs off the picture has an outline there too.
        bands = [
            np.pad(band, 1, "edge" if index else "constant") for index, band in enumerate(bands)
        ]
        change = np.max([dilate(band, reach) - erode(band, reach) for band in bands], axis=0)
        change = change[1:-1, 1:-1] * (contrast > 0)
        edges: Ints = change * (change > change.max() // 8)
        return edges
    return contrast
