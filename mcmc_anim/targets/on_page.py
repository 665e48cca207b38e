"""Artwork as it should look on a page of another colour than its own paper."""

from functools import cached_property, lru_cache

import numpy as np

from ..common.arrays import Bools, Ints, Points, dilate, erode
from ..common.colors import CLEAR, Colors, from_image, mix, pack, to_image, unpack
from ..common.pieces import label
from ..common.readability import made_readable, shortfall
from ..options.kinds import RGB
from ..picture.paper import lay_on
from .artwork import Artwork

KEPT, JUST_READABLE, REVERSED = range(3)  # what becomes of a piece's colours
# Shares of a piece's outline that lie against the page.
ENCLOSED, FREE_STANDING = 0.4, 0.85
SLIGHT = 0.09  # a shortfall that a piece makes up for by touching ink that reads
PAPER_COLORED = 10  # the contrast below which a solid part of a picture gets next to no samples
SOLID = 100  # the opacity above which a pixel is part of a piece
SMOOTH = 16  # levels of change around a pixel within a gradient
TOUCHING = 0.03  # the share of a piece's outline at which it touches something
FAINT_OUTLINE = 0.3  # the share of its outline that must read badly, for a piece to be changed
STRONG_COLOR = 60  # levels between the highest and the lowest of red, green and blue
GRAYISH = 24  # likewise


class OnPage:
    """Pieces that would not read there are lightened or darkened. All other colours stay exact."""

    def __init__(self, artwork: Artwork, page: RGB) -> None:
        self._artwork = artwork
        self._page = page

    def ink(self, colors: Colors, points: Points) -> Colors:
        """The colours on the page of samples that have these on the paper."""
        artwork = self._artwork
        if self._page == artwork.paper:
            return colors
        # Ink that is translucent, such as a shadow, shows the page through it instead.
        alpha = artwork.at(self._ink_alpha, points)[:, None] / 255
        rgb = (unpack(colors)[:, :3] - (1 - alpha) * artwork.paper) / alpha
        own = self._adapted(pack(np.rint(rgb).clip(0, 255)), artwork.at(self._changes, points))
        return pack(np.rint(alpha * unpack(own)[:, :3] + (1 - alpha) * self._page))

    @cached_property
    def picture(self) -> Colors:
        """Clear where the page shows."""
        colors, alpha = self._cut_out
        if self._page != self._artwork.paper:
            colors = self._adapted(colors, self._changes)
        return mix(CLEAR, colors, alpha.astype(np.uint32) + (alpha >> 7))

    @cached_property
    def paper_parts(self) -> Colors:
        """Solid parts in the colour of the paper, such as the whites of eyes; elsewhere clear."""
        if self._cut_out[1].min() == 255:  # a tile or a photo has its paper under all its ink
            return np.where(self._paper_colored, self.picture, pack(self._artwork.paper))
        # They reach a pixel under the ink, to leave no seam, but show none of it.
        rim = mix(CLEAR, pack(self._artwork.paper), 256 * (self.picture >> 24) // 255)
        return np.where(
            self._paper_colored, self.picture, np.where(dilate(self._paper_colored), rim, CLEAR)
        )

    @cached_property
    def _cut_out(self) -> tuple[Colors, Ints]:
        """Each pixel's own colour and its opacity."""
        artwork = self._artwork
        if artwork.cut_out is not None:
            rgba = np.asarray(artwork.cut_out)
            return pack(rgba[..., :3]), rgba[..., 3]
        if artwork.is_photo:
            return from_image(artwork.image), np.full(artwork.contrast.shape, 255, np.uint8)
        full = lay_on(to_image(artwork.ink_colors).convert("RGBA"), artwork.paper).contrast
        alpha = (artwork.contrast / full.clip(min=1)).clip(max=1)
        return artwork.ink_colors, np.rint(255 * alpha).astype(np.uint8)

    @cached_property
    def _ink_alpha(self) -> Ints:
        """The opacity of the ink nearby, so that anti-aliasing does not count as translucence."""
        alpha = dilate(self._cut_out[1], 2)
        return np.where(alpha > 0, alpha, np.uint8(255))

    @cached_property
    def _paper_colored(self) -> Bools:
        found: Bools = (self._cut_out[1] == 255) & (self._artwork.contrast < PAPER_COLORED)
        return found

    @cached_property
    def _changes(self) -> Ints:
        """Dark lettering on a dark page is reversed, and dark eyes in a light face are kept."""
        (colors, alpha) = self._cut_out
        artwork = self._artwork
        if artwork.is_photo:
            return np.full(colors.shape, KEPT, np.uint8)
        distinct, index = np.unique(colors & 0xFCFCFC, return_inverse=True)
        rgb = unpack(distinct)[:, :3]
        missing = shortfall(rgb, self._page)
        lost = missing > shortfall(rgb, artwork.paper)
        solid = np.pad(alpha > SOLID, 3)
        hidden = np.pad(lost[index].reshape(colors.shape), 3) & solid
        pieces = label(hidden)
        core = erode(hidden)
        outline = hidden & ~core

        def share_of_outline(near: Bools) -> Ints:
            total = np.bincount(pieces[outline], minlength=pieces.max() + 1).clip(min=1)
            share: Ints = np.bincount(pieces[outline & near], minlength=len(total)) / total
            return share

        exposed = share_of_outline(dilate(~solid, 2))
        # A tile cannot take the colour of the letters on it.
        bears_paper = share_of_outline(dilate(np.pad(self._paper_colored, 3), 3)) > TOUCHING
        contrast = np.pad(artwork.contrast, 3)
        smooth = (dilate(contrast) - erode(contrast) < SMOOTH) & erode(solid, 2)
        # Reversing part of a gradient would turn it back on itself.
        in_a_gradient = share_of_outline(smooth) > TOUCHING
        reverses = (exposed > FREE_STANDING) & ~bears_paper & ~in_a_gradient
        # A letter that touches the mark goes with the other letters of its colour.
        ink = np.zeros(len(exposed), np.uint32)
        ink[pieces[core]] = np.pad(colors, 3)[core] & 0xF0F0F0
        alike = (ink[:, None] == np.unique(ink[reverses], return_counts=True)[0]).any(axis=1)
        reverses |= alike & (exposed > ENCLOSED) & ~bears_paper & ~in_a_gradient
        faint = share_of_outline(
            dilate(np.pad((missing > SLIGHT)[index].reshape(colors.shape), 3), 2)
        )
        change = np.select(
            [reverses, (exposed > ENCLOSED) & (faint > FAINT_OUTLINE)],
            [REVERSED, JUST_READABLE],
            KEPT,
        )
        changes = np.where(hidden, change.astype(np.uint8)[pieces], KEPT)
        return dilate(changes, 2)[3:-3, 3:-3]

    def _adapted(self, colors: Colors, changes: Ints) -> Colors:
        adapted = colors.copy()
        paper = self._artwork.paper
        if np.ptp(paper) > STRONG_COLOR and not shortfall(paper, self._page):
            # The brand's colour was the paper's, so plain lettering takes it over.
            plain = (changes == REVERSED) & (np.ptp(unpack(colors)[..., :3], axis=-1) < GRAYISH)
            adapted[plain] = pack(paper)
            changes = np.where(plain, KEPT, changes)
        for change in (JUST_READABLE, REVERSED):
            distinct, index = np.unique(colors[changes == change], return_inverse=True)
            readable = made_readable(unpack(distinct)[:, :3], self._page, change == REVERSED)
            adapted[changes == change] = pack(readable)[index]
        return adapted


@lru_cache(maxsize=2)
def on_page(artwork: Artwork, page: RGB) -> OnPage:
    return OnPage(artwork, page)
