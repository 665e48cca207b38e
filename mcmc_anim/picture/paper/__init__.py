"""Tell the ink from the paper that it lies on.

Paper is whatever surrounds a mark and has no detail of its own. `card` and `uneven` replace such
paper with a plain one, and `flat` names the colour of that.
"""

import numpy as np
from PIL import Image

from ...common.colors import WHITE
from ...options.kinds import RGB
from ...options.tables import THEMES
from .card import without_card
from .contrast import (
    SAME_COLOR,
    Separation,
    border_mask,
    distance,
    flatten,
    lay_on,
    median_color,
    thumbnail,
    without_noise,
)
from .flat import WHITE_BORDER, border_paper, is_cut_out, paper_that_shows
from .uneven import on_even_paper

__all__ = ["Separation", "lay_on", "on_dark_paper", "separate"]

PALE_MARGIN = 190  # the least level, in each channel, of a margin that is too pale to be a frame
WIDEST_FRAME = 0.05  # of the shorter side; a wider margin is a page, whatever its colour


def separate(image: Image.Image) -> Separation:
    """Choose the paper of an RGB or RGBA picture, and measure every pixel against it."""
    if image.mode == "RGBA":
        image = without_card(image, None) or image
    if image.mode == "RGBA" and is_cut_out(np.asarray(thumbnail(image))):
        return lay_on(image, paper_that_shows(image))._replace(cut_out=image)

    separated = _opaque(image)
    bare = without_card(separated.image, _page(separated))
    return _opaque(bare) if bare else separated


def _page(separated: Separation) -> RGB:
    """What a card would lie on: the margin, unless that is a line which frames the logo."""
    if separated.paper != WHITE:
        return separated.paper
    small = np.asarray(thumbnail(separated.image))
    red, green, blue = median_color(small[border_mask(small.shape, 1)]).tolist()
    band = small[border_mask(small.shape, max(1, round(WIDEST_FRAME * min(small.shape[:2]))))]
    is_line = (distance(band, np.array(WHITE)) <= SAME_COLOR).mean() > WHITE_BORDER
    if is_line and min(red, green, blue) < PALE_MARGIN:
        return WHITE
    return red, green, blue


def on_dark_paper(separated: Separation) -> Separation:
    """For a picture that was drawn for a dark page. An opaque one has its own paper."""
    if not separated.cut_out:
        return separated
    return lay_on(separated.cut_out, THEMES["dark"])._replace(cut_out=separated.cut_out)


def _opaque(image: Image.Image) -> Separation:
    on_white = flatten(image, WHITE)
    small = np.asarray(thumbnail(on_white))
    if evened := on_even_paper(on_white, small):
        return evened
    if border := border_paper(small):
        paper, grain = border
        separated = lay_on(image, paper)
        contrast = without_noise(separated.contrast, grain)
        if contrast.any():
            return separated._replace(contrast=contrast)
    return lay_on(on_white, WHITE)
