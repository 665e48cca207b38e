"""Replace paper that changes from place to place: gradients, uneven light and checkerboards.

What the border shows is continued under the whole picture. That is the paper if it explains the
border and much of the rest, and all that is left has sharp edges. A photo fails one or the other.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageChops

from ...common.arrays import Bools, Floats, Ints, batches, dilate, erode, pool
from ...common.colors import LUMA, is_dark
from ...options.kinds import RGB
from .contrast import (
    CLEAN,
    FAINT,
    GRAIN_HEIGHT,
    SAME_COLOR,
    Separation,
    border_mask,
    distance,
    lay_on,
    median_color,
    thumbnail,
    without_noise,
)

GRID = 96  # cells a side on which smooth paper is fitted
KNOTS = 16  # of its spline, a side
STIFFNESS = 0.02
MOST_GRAIN = 32
MOST_SWING = 110  # between the tones of a checkerboard; more is a drawing
LEAST_SIDE = 40  # pixels
LEAST_THUMBNAIL_SIDE = 8

# The quick look for plain paper.
QUICK_SIDE = 64  # pixels that it takes along each side
MOST_BORDER_EDGES = 6
UNCHANGING = 0.75  # the share of equal neighbours along a border that has only flat inks
FLAT_LEVELS = 1.5  # the distance within which a pixel has the border's colour
MOSTLY = 0.6  # a share of the border, or of the paper
LEAST_GLOW = 0.03  # as a share of the flat paper

# Checkerboards.
STRIP = 7  # pixels in from each side, in which squares are looked for
REGULAR_SQUARES = 0.7  # the share of a strip that squares of the usual length must fill
SQUARE_RATIO = 1.2  # the most by which their lengths may differ between the sides

# The fit of smooth paper.
BORDER_TOLERANCES = (40, 20, 10)  # levels, in successive fits to the border
GROWTH_STEPS = 16
NEAR_STEPS = 12  # of those, the first ones, which take in only cells nearby
GROWTH_CELLS = 4
LEAST_BEND = 8  # levels of change around a cell that are always allowed
BEND_PER_MISFIT = 6  # and more on noisy paper
BORDER_FITTED = 0.85  # the least share of the border that the surface must explain
PICTURE_FITTED = 0.15  # likewise, of the whole picture
ONE_COLOR = 2  # levels

# The mark that is left.
GRAIN_QUANTILE = 0.8
MARK_SIDE = 384  # cells a side in which its edges are measured
FULL_QUANTILE = 0.75  # of the ink's contrast: its full strength
EDGE_STRENGTH = 0.55  # the share of that which it must reach at its edge
SHARP_OUTLINE = 0.7  # the least share of its outline that is sharp
MOST_ON_BORDER = 0.15  # the share of the border that it may cover
PIXELS_AT_ONCE = 250_000


def on_even_paper(image: Image.Image, small: Ints) -> Separation | None:
    """Move the mark of an RGB picture from uneven paper to flat. `small` is its thumbnail."""
    if min(image.size) < LEAST_SIDE or min(small.shape[:2]) < LEAST_THUMBNAIL_SIDE:
        return None
    found = _two_tones(image)
    if not found and not _is_plain(small):
        found = _smooth(image)
    if not found:
        return None
    paper, color = found
    contrast = _mark(_difference(image, paper))
    return None if contrast is None else _moved(image, paper, contrast, color)


def _is_plain(small: Ints) -> bool:
    """A quick look that spares most logos the fit, since uneven paper changes by small steps."""
    small = small[:: 1 + len(small) // QUICK_SIDE, :: 1 + small.shape[1] // QUICK_SIDE]
    border = np.concatenate([small[0], small[:, -1], small[-1, ::-1], small[::-1, 0]])
    steps = distance(border[1:], border[:-1])
    edges = (steps > 2 * SAME_COLOR).sum()
    # A logo that is cropped tight puts edges on the border.
    if edges > MOST_BORDER_EDGES or (edges and (steps == 0).mean() > UNCHANGING):
        return True
    color = median_color(border)
    if (distance(border, color) <= FLAT_LEVELS).mean() < MOSTLY:
        return False
    # The border is flat, but a glow may lie within it. JPEG ripples are patchy and next to ink.
    off = distance(small, color)
    glow = (erode(off) > 1) & (dilate(off) <= 2 * SAME_COLOR)
    near, further = np.histogram(off[glow], [0, FAINT, SAME_COLOR])[0]
    return bool(min(near, further) <= LEAST_GLOW * (off <= FLAT_LEVELS).sum())


def _two_tones(image: Image.Image) -> tuple[Image.Image, RGB] | None:
    """If two tones alternate along every side, the paper is either, or any mix of them."""
    width, height = image.size
    top = (0, 1, width, STRIP)
    left = (1, 0, STRIP, height)
    bottom = (0, height - STRIP, width, height - 1)
    right = (width - STRIP, 0, width - 1, height)
    sides = []
    squares = []
    for box in (top, left, bottom, right):
        strip = image.crop(box)
        gray = np.asarray(strip.convert("L"))
        lines = gray if box[0] == 0 else gray.T
        low, high = np.sort(lines, axis=None)[[lines.size // 8, -lines.size // 8]].tolist()
        if not CLEAN <= high - low <= MOST_SWING:
            return None
        # Squares are all of one length, unlike the ups and downs of noise.
        line = lines[lines.std(axis=1).argmax()]
        runs = np.diff(np.flatnonzero(np.diff(line > (low + high) / 2)))
        if len(runs) < 2:
            return None
        usual = np.median(runs)
        regular = runs[abs(runs - usual) <= 1 + usual / 8]
        if usual < 2 or regular.sum() < REGULAR_SQUARES * runs.sum():
            return None
        sides.append(np.asarray(strip).reshape(-1, 3))
        squares.append(usual)
    if max(squares) > 1 + SQUARE_RATIO * min(squares):
        return None
    border = np.concatenate(sides)
    border = border[np.argsort(border @ LUMA)]
    dark, light = (np.median(part, axis=0) for part in np.array_split(border, 4)[::3])
    ends = [dark @ LUMA, light @ LUMA]
    mixes = np.concatenate([np.interp(range(256), ends, pair) for pair in np.c_[dark, light]])
    paper = image.convert("L").convert("RGB").point(mixes.round().astype(int).tolist())
    return paper, _rgb(dark if is_dark(dark) else light)


def _smooth(image: Image.Image) -> tuple[Image.Image, RGB] | None:
    """Fit a smooth surface to the border, and grow it inward over the cells that it predicts."""
    cells = np.asarray(image.resize((GRID, GRID), Image.Resampling.BOX)).astype(float)
    border = border_mask(cells.shape, 2)
    known = border
    for tolerance in BORDER_TOLERANCES:  # let go of any ink that reaches the border
        known = border & (distance(cells, _spline(cells, known, 1)) <= tolerance)
        if known.sum() < MOSTLY * border.sum():
            return None
    for step in range(GROWTH_STEPS):
        surface = _spline(cells, known, STIFFNESS)
        off = distance(cells, surface)
        # Cells next to an edge hold a little ink, which would lead the surface into the mark.
        bend = distance(dilate(cells - surface), erode(cells - surface))
        fits = (off <= FAINT) & (bend <= LEAST_BEND + BEND_PER_MISFIT * np.median(off[known]))
        known = fits & dilate(known, GROWTH_CELLS if step < NEAR_STEPS else GRID)
        if not known.any():
            return None
    fits = off <= FAINT
    if fits[border].mean() < BORDER_FITTED or fits.mean() < PICTURE_FITTED or fits.all():
        return None
    # A tile that fills the picture is a logo, and shows the real paper in its corners.
    corners = [image.getpixel((x, y)) for y in (0, image.height - 1) for x in (0, image.width - 1)]
    expected = surface[:: GRID - 1, :: GRID - 1].reshape(4, 3)
    if (distance(np.array(corners), expected) > 1.5 * SAME_COLOR).sum() > 2:
        return None
    # Paper that is mostly one colour is flat, and a shadow on it belongs to the mark.
    border_color = np.median(surface[border], axis=0)
    if (distance(surface[known], border_color) <= ONE_COLOR).mean() > MOSTLY:
        return None
    paper = Image.fromarray(surface.round().clip(0, 255).astype(np.uint8))
    # The colour that the paper has behind the mark.
    color = np.average(surface, axis=(0, 1), weights=np.where(fits, 0, off))
    return paper.resize(image.size, Image.Resampling.BILINEAR), _rgb(color)


def _spline(cells: Floats, known: Bools, stiffness: float) -> Floats:
    """The least-squares cubic spline through the known cells, which bends little elsewhere."""
    gap = np.abs(np.linspace(1, KNOTS - 2, GRID) - np.arange(KNOTS)[:, None])
    basis = ((2 - gap).clip(min=0) ** 3 - 4 * (1 - gap).clip(min=0) ** 3) / 6
    pairs = (basis[:, None] * basis).reshape(KNOTS**2, GRID)
    normal = (pairs @ known @ pairs.T).reshape((KNOTS,) * 4).swapaxes(1, 2).reshape(KNOTS**2, -1)
    sums = basis @ np.where(known, np.moveaxis(cells, -1, 0), 0) @ basis.T
    weights = np.linalg.solve(normal + stiffness * _bending(), sums.reshape(3, -1).T)
    surface: Floats = basis.T @ weights.T.reshape(3, KNOTS, KNOTS) @ basis
    return np.moveaxis(surface, 0, -1)


@cache
def _bending() -> Floats:
    """The energy of a thin plate, as a quadratic form of the spline's weights."""
    steps = (np.diff(np.eye(KNOTS), order, axis=0) for order in range(3))
    level, slope, curve = (each.T @ each for each in steps)
    energy: Floats = np.kron(curve, level) + 2 * np.kron(slope, slope) + np.kron(level, curve)
    return energy


def _mark(off: Ints) -> Ints | None:
    """Clear the noise from each pixel's distance to the paper. Return it if a mark is left."""
    small = np.asarray(thumbnail(Image.fromarray(off)))
    border = border_mask(small.shape)
    grain = GRAIN_HEIGHT * np.quantile(small[border], GRAIN_QUANTILE)
    if grain > MOST_GRAIN:
        return None
    contrast = without_noise(off, max(grain, FAINT))
    # The fit misses a little where a gradient turns. Unlike ink, that has no edge.
    cell = -(-max(off.shape) // MARK_SIDE)
    reduced = np.asarray(Image.fromarray(off).reduce(cell))
    steep = dilate(reduced, 2) - erode(reduced, 2)
    strongest = int(reduced.max())
    ink = pool(contrast, cell, np.maximum) > 0
    sharp = (steep > max(1.5 * FAINT, grain, strongest / 8)) & (erode(reduced, 2) < steep // 2)
    kept = ink & sharp
    while (more := dilate(kept) & ink & ~kept).any():
        kept |= more
    outline = kept & ~erode(kept)
    if not outline.any():
        return None
    # Ink reaches its full strength at its edge, and stands well clear of the noise.
    full_step = min(EDGE_STRENGTH * np.quantile(reduced[kept], FULL_QUANTILE), 2 * SAME_COLOR)
    least_step = max(full_step, 3 * grain, 2 * FAINT)
    if np.median(steep[outline]) < least_step or sharp[outline].mean() < SHARP_OUTLINE:
        return None
    if kept[border_mask(kept.shape, 2)].mean() > MOST_ON_BORDER:
        return None
    kept_pixels = kept.repeat(cell, 0).repeat(cell, 1)[: len(off), : off.shape[1]]
    return np.where(kept_pixels, contrast, 0)


def _moved(image: Image.Image, paper: Image.Image, contrast: Ints, color: RGB) -> Separation:
    """Swap the paper for a colour, also in the share of an edge pixel that the ink leaves bare."""
    full = dilate(contrast, 2).clip(min=1)
    moved = Image.new("RGB", image.size, color)
    for rows in batches(image.height, PIXELS_AT_ONCE // image.width):
        if (ink := contrast[rows] > 0).any():
            box = (0, rows.start, image.width, rows.stop)
            pixels = np.array(image.crop(box))
            under = np.asarray(paper.crop(box))
            bare = 1 - contrast[rows][ink] / full[rows][ink]
            change = bare[:, None] * np.subtract(color, under[ink])
            pixels[ink] = (pixels[ink] + change).round().clip(0, 255)
            moved.paste(Image.fromarray(pixels), box, Image.fromarray(ink))
    return lay_on(moved, color)


def _difference(image: Image.Image, paper: Image.Image) -> Ints:
    return np.asarray(ImageChops.difference(image, paper).convert("L"))


def _rgb(color: Floats) -> RGB:
    red, green, blue = color.round().clip(0, 255).astype(int).tolist()
    return red, green, blue
