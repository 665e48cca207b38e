"""Choose one colour for the paper: the border's, or one on which a cut-out logo shows."""

import numpy as np
from PIL import Image

from ...common.arrays import Bools, Ints, dilate, erode
from ...common.colors import MIDDLE_GRAY, NEAR_BLACK, WHITE, visibility
from ...options.kinds import RGB
from .contrast import (
    CLEAN,
    GRAIN_HEIGHT,
    SAME_COLOR,
    VISIBLE,
    border_mask,
    distance,
    median_color,
    thumbnail,
)

LEAST_CLEAR = 0.003  # the share of a cut-out that is transparent
SOLID = 0.6  # of the picture's highest opacity
MOST_LOST = 0.01  # the share of a logo's outline that may vanish on its paper
# The share of a border that must have one colour, if it is noisy and if it is clean.
NOISY_BORDER = 0.9
CLEAN_BORDER = 0.6
# With more white than either share, the paper is white and the border's colour is the logo's.
WHITE_BORDER = 0.1
WHITE_PICTURE = 0.6
LEAST_TILE = 40  # pixels; a smaller one has no round corners
TILE_EDGE = 0.4  # the share of the top and bottom rows that a rounded tile covers


def is_cut_out(small: Ints) -> bool:
    """Whether the transparency shapes the picture. A stray clear pixel or edge row does not."""
    clear = small[..., 3] < 128
    inner = clear[1:-1, 1:-1] if min(clear.shape) > 16 else clear
    return bool(inner.mean() > LEAST_CLEAR) or _has_round_corners(clear)


def _has_round_corners(clear: Bools) -> bool:
    """As a tile has, however little of the picture they are."""
    tile = clear[~clear.all(axis=1)][:, ~clear.all(axis=0)]
    if min(tile.shape) < LEAST_TILE:
        return False
    # Each corner pixel, and its neighbour in the same row: one alone is a stray.
    return bool(tile[np.ix_([0, -1], [0, 1, -2, -1])].all())


def paper_that_shows(image: Image.Image) -> RGB:
    """Return the first paper on which no piece of a cut-out logo vanishes."""
    rgba = np.asarray(thumbnail(image.crop(image.getbbox())))
    if not rgba[..., 3].any():  # only specks, which the thumbnail missed
        rgba = np.asarray(image)
        rgba = rgba[None, rgba[..., 3] > 0]
    solid = np.pad(rgba[..., 3] > SOLID * rgba[..., 3].max(initial=0), 1)
    outline = solid & ~erode(solid)
    lost = {}
    for paper in (WHITE, NEAR_BLACK, MIDDLE_GRAY):
        shown = np.pad(visibility(rgba[..., :3], paper) > VISIBLE, 1) & solid
        lost[paper] = _lost_outline(shown, solid, outline)
        if lost[paper] <= MOST_LOST * outline.sum():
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
    if (distances <= SAME_COLOR).mean() >= NOISY_BORDER:
        tolerance = SAME_COLOR
    elif (distances <= CLEAN).mean() >= CLEAN_BORDER:
        tolerance = CLEAN
    else:
        return None
    color = _behind_the_logo(small, on_border, color)
    distances = distance(border, color)
    noise = np.sort(distances[distances <= tolerance])
    red, green, blue = color.tolist()
    return (red, green, blue), GRAIN_HEIGHT * float(
        noise[len(noise) * 9 // 10] if len(noise) else 0
    )


def _behind_the_logo(small: Ints, border: Bools, color: Ints) -> Ints:
    """The border's colour, unless it is the logo that owns the border."""
    white = distance(small, np.array(WHITE)) <= CLEAN
    cropped_or_framed = white[border].mean() > WHITE_BORDER or white.mean() > WHITE_PICTURE
    if cropped_or_framed and distance(color, np.array(WHITE)) > SAME_COLOR:
        return np.array(WHITE)
    if min(border.shape) < LEAST_TILE:
        return color
    # A rounded tile leaves the paper only the corners. Two pixels deep, they are not anti-aliasing.
    corners: Ints = small[[0, 1, -2, -1] * 2, [0, 1, 1, 0, -1, -2, -2, -1]]
    apart = distance(corners, corners[0]).max() <= SAME_COLOR < distance(corners[0], color)
    reaches_edge = (distance(small[[0, -1]], color) <= SAME_COLOR).mean() > TILE_EDGE
    return np.asarray(corners[0]) if apart and reaches_edge else color
