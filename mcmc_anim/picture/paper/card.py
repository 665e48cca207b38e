"""Take away a white card or a translucent plate that only carries the mark."""

import numpy as np
from PIL import Image, ImageChops

from ...common.arrays import Bools, Ints, dilate, erode, erode_with_zeros
from ...common.colors import from_image, unpack
from ...options.kinds import RGB
from .contrast import CLEAN, JPEG_BLOCK, VISIBLE, thumbnail

PALE = 225  # the least level of a white card, in each channel
OPAQUE = 245
OUTLINE = 0.015  # a line around the card that is wider than this share of it is part of a logo
MOST_KNOCKED_OUT = 0.3  # the share of the mark through which the page may show
LEAST_PALE = 0.03  # the share of the picture that is white or translucent
LEAST_CARD = 0.02  # the share that has the card's own colour
LEAST_SIDE = 12  # of a card, in the thumbnail's pixels
RECTANGULAR = 0.85  # the share of its box that a card fills; a disc fills 0.79
BLANK_MARGIN = 0.98  # the share of a card's rim that has nothing on it


def without_card(image: Image.Image, page: RGB | None) -> Image.Image | None:
    """Return the picture without its card, if it has one. `page` is None if that is clear."""
    around = np.array((*page, 255) if page else (0, 0, 0, 0), np.int16)
    color = _card_color(image, around)
    if color is None:
        return None
    small = np.asarray(thumbnail(image).convert("RGBA")).astype(np.int16)
    small[small[..., 3] == 0] = 0
    translucent = color[3] < OPAQUE
    channels = np.s_[3:] if translucent else np.s_[:]
    off_card = _apart(small[..., channels], color[channels])
    off_page = _apart(small, around)
    face = _face((off_card <= CLEAN) & (off_card < off_page))
    if face is None:
        return None
    # JPEG tints a card's rim with the page's colour.
    rim = dilate(face, JPEG_BLOCK) & (off_card <= VISIBLE) & (off_page > VISIBLE)
    if not _stands_alone(small, face | rim, around):
        return None

    inside = erode_with_zeros(face, 2)
    mark = inside & (off_card > (CLEAN if translucent else VISIBLE))
    # Where the page shows through, the letters are knocked out of a tile, which is the logo.
    knocked_out = small[..., 3] < color[3] - CLEAN if page is None else off_page <= CLEAN
    if not mark.any() or knocked_out[mark].mean() > MOST_KNOCKED_OUT:
        return None

    mask = Image.fromarray(inside).resize(image.size)
    if translucent:
        image = _without_plate(image, color)
        bare = Image.new("RGBA", image.size)
    else:
        bare = Image.new("RGB", image.size, tuple(color[:3].tolist()))
    bare.paste(image, mask=mask)
    return bare


def _without_plate(image: Image.Image, color: Ints) -> Image.Image:
    """Undo laying the mark over a translucent colour, so that its edges keep none of it."""
    plate = int(color[3]) + CLEAN
    levels = [max(0, level - plate) * 255 // (255 - plate) for level in range(256)]
    alpha = image.getchannel("A").point(levels)
    under = Image.new("RGBA", image.size, tuple(color.tolist())).convert("RGBa")
    under.paste((0, 0, 0, 0), mask=alpha)
    mark = ImageChops.subtract(image.convert("RGBa"), under)
    return Image.merge("RGBa", [*mark.split()[:3], alpha]).convert("RGBA")


def _card_color(image: Image.Image, around: Ints) -> Ints | None:
    """The commonest colour that is white or translucent and not the page's, if there is much."""
    pixels = unpack(from_image(thumbnail(image, 48))).reshape(-1, 4)
    alpha = pixels[:, 3]
    pale = np.minimum(np.minimum(pixels[:, 0], pixels[:, 1]), pixels[:, 2]) >= PALE
    pixels = pixels[(pale | (alpha < OPAQUE)) & (alpha > 0) & (_apart(pixels, around) > 2)]
    if len(pixels) < LEAST_PALE * len(alpha):
        return None
    # A plate may change colour and keep its alpha.
    keys = np.where(pixels[:, 3] < OPAQUE, pixels[:, 3], pixels[:, 1].astype(int) + 256)
    common = pixels[keys == np.bincount(keys).argmax()]
    if len(common) <= LEAST_CARD * len(alpha):
        return None
    color: Ints = common[len(common) // 2].astype(np.int16)
    return color


def _face(blank: Bools) -> Bools | None:
    """If the blank pixels are a margin around a rectangle, rounded or not, return all of that."""
    blank = dilate(erode(np.pad(blank, 1)))[1:-1, 1:-1]  # a shadow has thin lines of any tone
    face = np.ones_like(blank)
    for axis in (0, 1):
        face &= np.maximum.accumulate(blank, axis)
        face &= np.flip(np.maximum.accumulate(np.flip(blank, axis), axis), axis)
    height = face.any(axis=1).sum()
    width = face.any(axis=0).sum()
    if min(height, width) < LEAST_SIDE or face.sum() < RECTANGULAR * height * width:
        return None
    margin = face & ~erode_with_zeros(face, 2)
    return face if blank[margin].mean() > BLANK_MARGIN else None


def _stands_alone(small: Ints, face: Bools, around: Ints) -> bool:
    """Whether nothing beyond the card and a thin outline has a sharp edge. A shadow has none."""
    shown = np.empty((len(small) + 2, small.shape[1] + 2, 4), np.float32)
    shown[:] = around
    shown[1:-1, 1:-1] = small
    shown[..., :3] *= shown[..., 3:] / 255
    sharp = _apart(dilate(shown), erode(shown)) > VISIBLE
    length = max(face.any(axis=0).sum(), face.any(axis=1).sum())
    return not (sharp & ~dilate(np.pad(face, 1), 2 + round(OUTLINE * length))).any()


def _apart(first: Ints, second: Ints) -> Ints:
    """The largest difference in any channel."""
    apart: Ints = np.abs(np.moveaxis(first - second, -1, 0), order="C").max(axis=0)
    return apart
