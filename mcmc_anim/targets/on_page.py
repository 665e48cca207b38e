"""Artwork as it should look on a page of another colour than its own paper."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial

import numpy as np

from ..common.arrays import Array, Bools, Floats, Ints, Points, dilate, erode_with_zeros
from ..common.colors import CLEAR, Colors, from_image, mix, pack, to_image, unpack
from ..common.readability import lifted, made_readable, mid_tone, shortfall
from ..options.kinds import RGB
from ..options.tables import THEMES
from ..picture.paper import lay_on
from .artwork import Artwork
from .page_changes import KEPT, LIFTED, REVERSED, RIMMED, SLIGHT, changes_on, counters, whole_shapes

PAPER_COLORED = 10  # the contrast below which a solid part of a picture gets next to no samples
STRONG_COLOR = 60  # levels between the highest and the lowest of red, green and blue
GRAYISH = 24  # likewise
NEARLY_OPAQUE = 160  # of 255; through fainter ink, such as a shadow, the page shows

type LookUp = Callable[[Array], Array]


class OnPage:
    """Pieces that would not read there are lightened or darkened. All other colours stay exact."""

    def __init__(self, artwork: Artwork, page: RGB) -> None:
        self._artwork = artwork
        self._page = page

    def ink(self, colors: Colors, points: Points) -> Colors:
        """The colours on the page of samples that have these on the paper."""
        artwork = self._artwork
        if self._is_unchanged:
            return colors
        look_up = partial(artwork.at, points=points)
        # Ink that is translucent, such as a shadow, shows the page through it instead.
        alpha = artwork.at(self._ink_alpha, points)[:, None] / 255
        rgb = (unpack(colors)[:, :3] - (1 - alpha) * artwork.paper) / alpha
        own = self._adapted(pack(np.rint(rgb).clip(0, 255)), look_up)
        alpha[look_up(self._counters)] = 0
        return pack(np.rint(alpha * unpack(own)[:, :3] + (1 - alpha) * self._page))

    @property
    def _is_unchanged(self) -> bool:
        return self._page == self._artwork.paper

    @cached_property
    def picture(self) -> Colors:
        """Clear where the page shows."""
        colors, alpha = self._cut_out
        # Around counters, and along an edge that was cut hard, reversed ink is mixed with paper.
        near = dilate(self._counters, 2)
        if np.isin(alpha, (0, 255)).all():
            near |= ~erode_with_zeros(alpha > 0, 2) & self._reversed
        if near.any():
            ink, share = self._off_the_paper()
            colors = np.where(near, ink, colors)
            alpha = np.where(near, np.minimum(share, alpha), alpha)
            alpha[self._counters] = 0
        if not self._is_unchanged:
            colors = self._adapted(colors, lambda grid: grid)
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
            colors = pack(rgba[..., :3])
            alpha = rgba[..., 3]
            if self._is_unchanged:
                return colors, alpha
            # A fill that is nearly opaque keeps the colour that it has on its paper.
            fill = erode_with_zeros(alpha > NEARLY_OPAQUE, 1) & (alpha < 255)
            colors = np.where(fill, from_image(artwork.image), colors)
            return colors, np.where(fill, np.uint8(255), alpha)
        if artwork.is_photo:
            return from_image(artwork.image), np.full(artwork.contrast.shape, 255, np.uint8)
        return self._off_the_paper()

    def _off_the_paper(self) -> tuple[Colors, Ints]:
        artwork = self._artwork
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
        if self._artwork.is_photo or self._page == self._artwork.paper:
            return np.full(self._artwork.contrast.shape, KEPT, np.uint8)
        colors, alpha = self._cut_out
        return changes_on(self._page, self._artwork, colors, alpha, self._paper_colored)

    @cached_property
    def _reversed(self) -> Bools:
        found: Bools = self._changes == REVERSED
        return found

    @cached_property
    def _counters(self) -> Bools:
        """Holes in reversed letters that were filled with the paper's colour."""
        return counters(self._reversed, self._paper_colored)

    def _adapted(self, colors: Colors, look_up: LookUp) -> Colors:
        """`look_up` takes a grid of the picture's pixels to a value for each of the colours."""
        changes = look_up(self._changes)
        adapted = colors.copy()
        if self._lends_its_paper:
            plain = (changes == REVERSED) & (np.ptp(unpack(colors)[..., :3], axis=-1) < GRAYISH)
            adapted[plain] = pack(self._artwork.paper)
            changes = np.where(plain, KEPT, changes)
        adapted[changes == LIFTED] = _mapped(
            partial(lifted, page=self._page), colors[changes == LIFTED]
        )
        for change in (RIMMED, REVERSED):
            readable = partial(made_readable, page=self._page, reverse=change == REVERSED)
            adapted[changes == change] = _mapped(readable, colors[changes == change])
        return adapted

    @property
    def _lends_its_paper(self) -> bool:
        """Whether the brand's colour was the paper's, so that plain lettering takes it over."""
        paper = self._artwork.paper
        return bool(np.ptp(paper) > STRONG_COLOR and not shortfall(paper, self._page))


class InOneOfTwoThemes(OnPage):
    """Both themes share their outlines, so its opacity is the same even on its own paper."""

    @property
    def _is_unchanged(self) -> bool:
        return False

    @property
    def at_risk(self) -> Ints:
        """The opacity of the shapes that the other theme's page would hide, wholly or in part."""
        (other,) = (page for page in THEMES.values() if page != self._page)
        colors, alpha = self._cut_out
        changed = (self._changes != KEPT) | (OnPage(self._artwork, other)._changes != KEPT)
        shown = self._adapted(colors, lambda grid: grid)[changed]
        distinct, index = np.unique(shown, return_inverse=True)
        lost = np.zeros_like(changed)
        lost[changed] = (shortfall(unpack(distinct)[:, :3], other) > SLIGHT)[index]
        return np.where(whole_shapes(lost, alpha) & ~self._counters, alpha, np.uint8(0))


class OnEitherPage(InOneOfTwoThemes):
    """Meant for one page, and may be seen on the other. What either would reverse is a mid-tone."""

    @cached_property
    def _themes(self) -> list[OnPage]:
        return [OnPage(self._artwork, page) for page in THEMES.values()]

    @cached_property
    def _reversed(self) -> Bools:
        light, dark = self._themes
        return light._reversed | dark._reversed

    def _adapted(self, colors: Colors, look_up: LookUp) -> Colors:
        adapted = colors.copy()
        for theme in self._themes:
            changes = look_up(theme._changes)
            for_theme = theme._adapted(colors, look_up)
            changed = for_theme != colors
            adapted[changed] = for_theme[changed]
            # Of the mid-tones, it takes the one that is better on the page that it is meant for.
            meant = theme._page == self._page or theme._lends_its_paper
            reverses = changed & (changes == REVERSED)
            own = colors[reverses]
            reads = _mapped(mid_tone, own) == own
            start = np.where(reads, own, for_theme[reverses]) if meant else own
            adapted[reverses] = _mapped(mid_tone, start)
        return adapted


def _mapped(change: Callable[[Ints], Floats], colors: Colors) -> Colors:
    """Change each distinct colour once."""
    distinct, index = np.unique(colors, return_inverse=True)
    changed: Colors = pack(change(unpack(distinct)[:, :3]))[index]
    return changed


@lru_cache(maxsize=2)
def on_page(artwork: Artwork, page: RGB, either_page: bool = False) -> OnPage:
    return OnEitherPage(artwork, page) if either_page else OnPage(artwork, page)
