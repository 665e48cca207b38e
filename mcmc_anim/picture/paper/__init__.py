"""Tell the ink from the paper that it lies on.

Paper is whatever surrounds a mark and has no detail of its own. `card` and `uneven` replace such
paper with a plain one, and `flat` names the colour of that.
"""

import numpy as np
from PIL import Image

from ...common.colors import WHITE
from ...options.kinds import RGB
from .card import without_card
from .flat import border_paper, is_cut_out, paper_that_shows
from .sheet import SAME_COLOR, Sheet, flatten, lay_on, thumbnail, without_noise
from .uneven import on_even_paper

__all__ = ["Sheet", "lay_on", "separate"]


def separate(image: Image.Image, background: RGB | None) -> Sheet:
    """Choose the paper of an RGB or RGBA picture, and measure every pixel against it."""
    if image.mode == "RGBA":
        image = without_card(image, None) or image
    if image.mode == "RGBA" and is_cut_out(np.asarray(thumbnail(image))):
        if background:
            sheet = lay_on(image, background)
            # A black logo on a black background is still a logo; its dots get another colour.
            if sheet.contrast.max() > SAME_COLOR:
                return sheet
        return lay_on(image, paper_that_shows(image))

    sheet = _opaque(image)
    # Around a large card, a pale margin is the page. A strong one may be the logo's own frame.
    red, green, blue = np.asarray(sheet.image.crop((0, 0, 1, 1)))[0, 0].tolist()
    pale_margin = sheet.paper == WHITE and min(red, green, blue) >= 190
    bare = without_card(sheet.image, (red, green, blue) if pale_margin else sheet.paper)
    return _opaque(bare) if bare else sheet


def _opaque(image: Image.Image) -> Sheet:
    on_white = flatten(image, WHITE)
    small = np.asarray(thumbnail(on_white))
    if evened := on_even_paper(on_white, small):
        return evened
    if border := border_paper(small):
        paper, grain = border
        sheet = lay_on(image, paper)
        contrast = without_noise(sheet.contrast, grain)
        if contrast.any():
            return sheet._replace(contrast=contrast)
    return lay_on(on_white, WHITE)
