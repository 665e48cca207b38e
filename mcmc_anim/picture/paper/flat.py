"""Choose one colour for the paper: the border's, or one on which a cut-out logo shows."""

import numpy as np
from PIL import Image

from ...common.arrays import Bools, Ints, dilate, erode
from ...common.colors import MIDDLE_GRAY, NEAR_BLACK, WHITE, visibility
from ...options.kinds import RGB
from .contrast import CLEAN, SAME_COLOR, VISIBLE, border_mask, distance, median_color, thumbnail


def is_cut_out(small: Ints) -> bool:
    """Whether the transparency shapes the picture. A stray clear pixel or edge row does not."""
    clear = small[..., 3] < 128
    return bool((clear[1:-1, 1:-1] if min(clear.shape) > 16 else clear).mean() > 0.003)


def paper_that_shows(image: Image.Image) -> RGB:
    """Return the first paper on which no piece of a cut-out logo vanishes."""
    rgba = np.asarray(thumbnail(image.crop(image.getbbox())))
    if not rgba[..., 3].any():  # only specks, which the thumbnail missed
        rgba = np.asarray(image)
        rgba = rgba[None, rgba[..., 3] > 0]
    solid = np.pad(rgba[..., 3] > 0.6 * rgba[..., 3].max(initial=0), 1)
    outline = solid & ~erode(solid)
    lost = {}
    for paper in (WHITE, NEAR_BLACK, MIDDLE_GRAY):
        shown = np.pad(visibility(rgba[..., :3], paper) > VISIBLE, 1) & solid
        lost[paper] = _lost_outline(shown, solid, outline)
        if lost[paper] <= 0.01 * outline.sum():
            return paper
    return min(lost, key=lambda paper: lost[paper])


def _lost_outline(shown: Bools, solid: Bools, outline: Bools) -> int:
    """Count the outline's pixels that neither show nor hang on to nearby ink that does.

    So a white highlight or a glyph inside a tile is not lost on white, but white lettering is.
    """
    for _ in range(max(solid.shape) // 10):
        if not (outline & ~shown).any():
            break
        shown = dilate(shown) & solid
    return int((outline & ~shown).sum())


def border_paper(small: Ints) -> tuple[RGB, float] | None:
    """If the border is mostly one colour, return that colour and the height of its noise."""
    on_border = border_mask(small.shape)
    border = small[on_border]
    color = median_color(border)
    distances = distance(border, color)
    # Ink may reach a clean border, and a scan's may be noisy. A border that is both is a photo's.
    if (distances <= SAME_COLOR).mean() >= 0.9:
        tolerance = SAME_COLOR
    elif (distances <= CLEAN).mean() >= 0.6:
        tolerance = CLEAN
    else:
        return None
    color = _behind_the_logo(small, on_border, color)
    distances = distance(border, color)
    noise = np.sort(distances[distances <= tolerance])
    red, green, blue = color.tolist()
    return (red, green, blue), 2.5 * float(noise[len(noise) * 9 // 10] if len(noise) else 0)


def _behind_the_logo(small: Ints, border: Bools, color: Ints) -> Ints:
    """The border's colour, unless it is the logo that owns the border."""
    white = distance(small, np.array(WHITE)) <= CLEAN
    cropped_or_framed = white[border].mean() > 0.1 or white.mean() > 0.6
    if cropped_or_framed and distance(color, np.array(WHITE)) > SAME_COLOR:
        return np.array(WHITE)
    if min(border.shape) < 40:  # too small to have round corners
        return color
    # A rounded tile leaves the paper only the corners. Two pixels deep, they are not anti-aliasing.
    corners: Ints = small[[0, 1, -2, -1] * 2, [0, 1, 1, 0, -1, -2, -2, -1]]
    apart = distance(corners, corners[0]).max() <= SAME_COLOR < distance(corners[0], color)
    reaches_edge = (distance(small[[0, -1]], color) <= SAME_COLOR).mean() > 0.4
    return np.asarray(corners[0]) if apart and reaches_edge else color
