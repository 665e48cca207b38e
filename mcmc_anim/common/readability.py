"""Whether a colour reads on a page, and the nearest one of its hue that does.

Colours are compared in Oklab (Ottosson, 2020), where equal steps look about equal.
"""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats

TO_CONES = np.array(
    [
        (0.4122214708, 0.5363325363, 0.0514459929),
        (0.2119034982, 0.6806995451, 0.1073969566),
        (0.0883024619, 0.2817188376, 0.6299787005),
    ]
)
TO_LAB = np.array(
    [
        (0.2104542553, 0.7936177850, -0.0040720468),
        (1.9779984951, -2.4285922050, 0.4505937099),
        (0.0259040371, 0.7827717662, -0.8086757660),
    ]
)
DARK_PAGE, LIGHT_PAGE = 0.3, 0.6  # in lightness
NEEDED_ON_DARK, NEEDED_ON_LIGHT = 0.4, 0.25  # the distance from such a page at which a colour reads
DARKEST, LIGHTEST = 0.2, 0.95  # that a gray is made
# How far a changed colour goes past just reading, as a share of the change that this took.
REVERSED_LIGHTER, REVERSED_DARKER, REVERSED_STRONG = 1.4, 2, 0.35
RIM_LIGHTER, RIM_DARKER = 0.1, -0.55
WEAK_TO_STRONG = 0.06, 0.13  # in chroma
NEARLY_READING = 0.16, 0.24  # shortfalls, up to which chroma counts for more...
MUTED_GAIN = 2.5  # ...by this factor
TINT_TO_COLOR = 0.04, 0.12
TINT_KEPT = 0.45  # the share of its chroma that a reversed tint keeps
GRAY_TO_TINT = 8, 20  # levels between the highest and the lowest of red, green and blue
LIFT = 50  # levels above the page, for black...
LIFTED_UP_TO = 150  # ...and fewer for a lighter colour, up to this level
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
MID_TONES = 0.16, 0.28  # luminances with a WCAG contrast of over 3:1 on both themes' pages


def shortfall(rgb: ArrayLike, page: ArrayLike) -> Floats:
    """How much further from the page's lightness (..., 3) colours must be to read; 0 if they do."""
    lab = _oklab(rgb)
    page_lab = _oklab(page)
    hue = np.hypot(*np.moveaxis(lab[..., 1:] - page_lab[1:], -1, 0))
    # Hue helps much on a light page, where yellow reads, and little on a dark one.
    needed = np.interp(page_lab[0], (DARK_PAGE, LIGHT_PAGE), (NEEDED_ON_DARK, NEEDED_ON_LIGHT))
    hue_weight = 0.7 + page_lab[0]
    lightness = np.sqrt((needed**2 - (hue_weight * hue) ** 2).clip(min=0))
    missing: Floats = (lightness - np.abs(lab[..., 0] - page_lab[0])).clip(min=0)
    return missing


def made_readable(rgb: ArrayLike, page: ArrayLike, reverse: bool) -> Floats:
    """Lighten or darken (n, 3) colours until they read.

    If `reverse`, they go on by more than they fell short, so that black becomes white.
    """
    lab = _oklab(rgb)
    page_lightness = _oklab(page)[0]
    missing = shortfall(rgb, page)
    away = 1 if page_lightness < LIGHT_PAGE else -1
    just_enough = page_lightness + away * (np.abs(lab[:, 0] - page_lightness) + missing)
    change = just_enough - lab[:, 0]
    # A strong colour cannot be very light, or very dark.
    chroma: Floats = np.hypot(lab[:, 1], lab[:, 2])
    # A muted colour that nearly reads is a brand's too, where a darker one passes for black.
    strength = chroma * np.interp(missing, NEARLY_READING, (MUTED_GAIN, 1))
    if reverse:  # a strong colour is a brand's, and changes little more than it must
        if_weak = REVERSED_LIGHTER if away > 0 else REVERSED_DARKER
        further = np.interp(strength, WEAK_TO_STRONG, (if_weak, REVERSED_STRONG))
    else:
        further = np.full(len(lab), RIM_LIGHTER if away > 0 else RIM_DARKER)
    lab[:, 0] = (just_enough + change * further).clip(DARKEST + chroma, LIGHTEST - chroma)
    if reverse:  # a tint that hardly showed near black or white would be loud
        lab[:, 1:] *= np.interp(strength, TINT_TO_COLOR, (TINT_KEPT, 1))[:, None]
    # Near black, Oklab finds a hue in a few levels that nobody sees.
    lab[:, 1:] *= np.interp(np.ptp(np.asarray(rgb), axis=1), GRAY_TO_TINT, (0, 1))[:, None]
    return np.where(missing[:, None] > 0, _levels(lab), rgb)


def is_dark(page: ArrayLike) -> bool:
    return bool(_oklab(page)[0] <= DARK_PAGE)


def lifted(rgb: ArrayLike, page: ArrayLike) -> Floats:
    """Add gray to (n, 3) colours that would look like holes in a dark page. Shades stay apart."""
    if not is_dark(page):
        return np.asarray(rgb)
    share = 1 - np.asarray(rgb).max(axis=1, keepdims=True) / LIFTED_UP_TO
    lighter: Floats = rgb + np.rint((int(np.asarray(page).max()) + LIFT) * share.clip(min=0))
    return lighter


def mid_tone(rgb: ArrayLike) -> Floats:
    """For (n, 3) colours, the nearest of their hues that read on a light and on a dark page."""
    lab = _oklab(rgb)
    own = _linear(lab) @ LUMINANCE
    wanted = own.clip(*MID_TONES)
    for _ in range(4):  # lightness is the cube root of luminance for a gray, and nearly so for all
        luminance = _linear(_oklab(_levels(lab))) @ LUMINANCE
        lab[:, 0] += np.cbrt(wanted) - np.cbrt(luminance)
    return np.where((wanted == own)[:, None], rgb, _levels(lab))


def _levels(lab: Floats) -> Floats:
    lab = lab.copy()
    for _ in range(10):  # give up chroma, not hue, to stay within sRGB
        lab[np.abs(_linear(lab) - 0.5).max(axis=1) > 0.501, 1:] *= 0.85
    linear = _linear(lab).clip(0, 1)
    levels = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    rounded: Floats = np.rint(255 * levels)
    return rounded


def _oklab(rgb: ArrayLike) -> Floats:
    levels = np.divide(rgb, 255)
    linear = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    lab: Floats = np.cbrt(linear @ TO_CONES.T) @ TO_LAB.T
    return lab


def _linear(lab: Floats) -> Floats:
    linear: Floats = (lab @ np.linalg.inv(TO_LAB).T) ** 3 @ np.linalg.inv(TO_CONES).T
    return linear
