"""Tell the ink from the paper that it lies on.

Paper is whatever surrounds a mark and has no detail of its own. `card` and `uneven` replace such
paper with a plain one, and `flat` names the colour of that.
"""

import numpy as np
from PIL import Image

from ...common.colors import WHITE
from .card import without_card
from .contrast import Separation, flatten, lay_on, thumbnail, without_noise
from .flat import border_paper, is_cut_out, paper_that_shows
from .uneven import on_even_paper

__all__ = ["Separation", "lay_on", "separate"]

PALE_MARGIN = 190  # the least level of a page around a card, in each of red, green and blue


def separate(image: Image.Image) -> Separation:
    """Choose the paper of an RGB or RGBA picture, and measure every pixel against it."""
    if image.mode == "RGBA":
        image = without_card(image, None) or image
    if image.mode == "RGBA" and is_cut_out(np.asarray(thumbnail(image))):
        return lay_on(image, paper_that_shows(image))._replace(cut_out=image)

    separated = _opaque(image)
    # Around a large card, a pale margin is the page. A strong one may be the logo's own frame.
    red, green, blue = np.asarray(separated.image.crop((0, 0, 1, 1)))[0, 0].tolist()
    pale_margin = separated.paper == WHITE and min(red, green, blue) >= PALE_MARGIN
    bare = without_card(separated.image, (red, green, blue) if pale_margin else separated.paper)
    return _opaque(bare) if bare else separated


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
