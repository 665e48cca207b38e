"""Tell the ink from the paper that it lies on."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from .arrays import Bools, Floats, Ints, shrink, spread
from .colors import LUMA, MIDDLE_GRAY, NEAR_BLACK, WHITE, visibility
from .options import RGB

SAME_COLOR = 20  # levels of contrast within which the border counts as one colour
CLEAN = 5
VISIBLE = 44  # the least `visibility` at which a piece of a logo reads well
FAINT = 10  # contrast that might be noise


class Sheet(NamedTuple):
    image: Image.Image  # RGB: the picture as it looks on its paper
    paper: RGB
    contrast: Ints  # (height, width) distance from the paper's colour, 0 to 255


def separate(image: Image.Image, background: RGB | None) -> Sheet:
    """Choose the paper of an RGB or RGBA picture, and measure every pixel against it."""
    if image.mode == "RGBA" and _is_cut_out(image):
        if background:
            sheet = lay_on(image, background)
            # A black logo on a black background is still a logo; its dots get another colour.
            if sheet.contrast.max() > SAME_COLOR:
                return sheet
        return lay_on(image, _paper_that_shows(image))

    on_white = _flatten(image, WHITE)
    if border := _border_paper(on_white):
        paper, grain = border
        sheet = lay_on(image, paper)
        contrast = _without_noise(sheet.contrast, grain)
        if contrast.any():
            return sheet._replace(contrast=contrast)
    return lay_on(on_white, WHITE)


def lay_on(image: Image.Image, paper: RGB) -> Sheet:
    flat = _flatten(image, paper)
    return Sheet(flat, paper, _contrast(flat, paper))


def _flatten(image: Image.Image, paper: RGB) -> Image.Image:
    if image.mode == "RGB":
        return image
    flat = Image.new("RGB", image.size, paper)
    flat.paste(image, mask=image)
    return flat


def _contrast(image: Image.Image, paper: RGB) -> Ints:
    """0.299 |ΔR| + 0.587 |ΔG| + 0.114 |ΔB|, which is how Pillow makes gray."""
    differences = [abs(level - channel) for channel in paper for level in range(256)]
    return np.asarray(image.point(differences).convert("L"))


def _is_cut_out(image: Image.Image) -> bool:
    """Whether the transparency shapes the picture. A stray clear pixel or edge row does not."""
    clear = np.asarray(_thumbnail(image).getchannel("A")) < 128
    return bool((clear[1:-1, 1:-1] if min(clear.shape) > 16 else clear).mean() > 0.003)


def _thumbnail(image: Image.Image) -> Image.Image:
    """Nearest neighbours keep each ink's colour unmixed."""
    scale = min(1, 256 / max(image.size))
    width, height = (max(1, round(side * scale)) for side in image.size)
    return image.resize((width, height), Image.Resampling.NEAREST)


def _paper_that_shows(image: Image.Image) -> RGB:
    """Return the first paper on which no piece of a cut-out logo vanishes."""
    rgba = np.asarray(_thumbnail(image.crop(image.getbbox())))
    if not rgba[..., 3].any():  # only specks, which the thumbnail missed
        rgba = np.asarray(image)
        rgba = rgba[None, rgba[..., 3] > 0]
    solid = np.pad(rgba[..., 3] > 0.6 * rgba[..., 3].max(initial=0), 1)
    outline = solid & ~shrink(solid)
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
        shown = spread(shown) & solid
    return int((outline & ~shown).sum())


def _border_paper(image: Image.Image) -> tuple[RGB, float] | None:
    """If the border is mostly one colour, return that colour and the height of its noise."""
    small = np.asarray(_thumbnail(image))
    band = 1 + min(small.shape[:2]) // 40  # wide enough to outvote a screenshot's thin frame
    inner = np.zeros(small.shape[:2], bool)
    inner[band:-band, band:-band] = True
    border = small[~inner]
    color = np.sort(border, axis=0)[len(border) // 2]
    distances = _distance(border, color)
    # Ink may reach a clean border, and a scan's may be noisy. A border that is both is a photo's.
    if (distances <= SAME_COLOR).mean() >= 0.9:
        tolerance = SAME_COLOR
    elif (distances <= CLEAN).mean() >= 0.6:
        tolerance = CLEAN
    else:
        return None
    color = _behind_the_logo(small, ~inner, color)
    distances = _distance(border, color)
    noise = np.sort(distances[distances <= tolerance])
    red, green, blue = color.tolist()
    return (red, green, blue), 2.5 * float(noise[len(noise) * 9 // 10] if len(noise) else 0)


def _behind_the_logo(small: Ints, border: Bools, color: Ints) -> Ints:
    """The border's colour, unless it is the logo that owns the border."""
    white = _distance(small, np.array(WHITE)) <= CLEAN
    cropped_or_framed = white[border].mean() > 0.1 or white.mean() > 0.6
    if cropped_or_framed and _distance(color, np.array(WHITE)) > SAME_COLOR:
        return np.array(WHITE)
    if min(border.shape) < 40:  # too small to have round corners
        return color
    # A rounded tile leaves the paper only the corners. Two pixels deep, they are not anti-aliasing.
    corners: Ints = small[[0, 1, -2, -1] * 2, [0, 1, 1, 0, -1, -2, -2, -1]]
    apart = _distance(corners, corners[0]).max() <= SAME_COLOR < _distance(corners[0], color)
    reaches_edge = (_distance(small[[0, -1]], color) <= SAME_COLOR).mean() > 0.4
    return np.asarray(corners[0]) if apart and reaches_edge else color


def _distance(rgb: Ints, color: Ints) -> Floats:
    distance: Floats = (np.abs(rgb.astype(np.float32) - color) * LUMA).sum(axis=-1)
    return distance


def _without_noise(contrast: Ints, grain: float) -> Ints:
    """Clear the grain of a scan and the ripples that JPEG leaves around ink."""
    strongest = int(contrast.max())
    faint = min(FAINT, strongest // 4)
    if not grain and not _is_speckled(contrast, faint):
        return contrast
    floor = min(max(round(grain), faint // 2), strongest // 3)
    # Ripples stay within one 8-pixel block of their edge, and are much weaker than it.
    strong = (contrast > min(2 * floor, strongest // 2)) & (contrast > spread(contrast, 8) // 4)
    # Pale ink is weak too, but it is weak evenly.
    even = spread(shrink(contrast, 2) > floor, 2)
    cleaned: Ints = contrast * (spread(strong | even) & (contrast > floor))
    return cleaned


def _is_speckled(contrast: Ints, faint: int) -> bool:
    """Whether there are faint bumps, which neither clean edges nor smooth shadows have."""
    left, middle, right = contrast[:, :-2], contrast[:, 1:-1], contrast[:, 2:]
    bumps = (middle > left) & (middle > right) & (spread(contrast) <= faint)[:, 1:-1]
    return bool(np.count_nonzero(bumps) > 8)
