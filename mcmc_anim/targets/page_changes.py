"""Which pieces of a picture must change on a page, and how much."""

import numpy as np

from ..common.arrays import Bools, Floats, Ints, dilate, erode
from ..common.colors import Colors, unpack
from ..common.pieces import label
from ..common.readability import is_dark, shortfall
from ..options.kinds import RGB
from .artwork import Artwork

KEPT, LIFTED, RIMMED, REVERSED = range(4)  # what becomes of a piece's colours
# Shares of a piece's outline.
TOUCHING, ENCLOSED, NEARLY_ALL = 0.03, 0.4, 0.85
FAINT_OUTLINE = 0.3  # that must read badly, for a piece to be changed
SLIGHT = 0.09  # a shortfall that needs no rim
DIM = 0.48  # nor does this share of the greatest shortfall, in a piece joined to ink that reads
SOLID = 100  # the opacity above which a pixel is part of a piece
SMOOTH = 16  # levels of change around a pixel within a gradient
LETTERING = 0.15  # the share of an ink that must stand free, for all of it to be reversed
TILE = 0.4  # the share of its ink above which a piece that bears paper is a tile
CARRYING = 0.15  # the share of a body's outline that lies along what it carries, at least
RIM = 0.008  # the width of a piece's rim, as a share of the picture's shorter side
STROKE = 0.02  # of the picture's longer side: a narrower piece has no room for two colours
BORDER = 3  # pixels of page around the picture
SAME_COLOR = 0xFCFCFC  # the bits that tell colours apart
SAME_INK = 0xF0F0F0  # and inks


class _Pieces:
    """The connected parts of a mask. Number 0 is all the rest."""

    def __init__(self, mask: Bools, gap: int = 0) -> None:
        """Parts that are no more than `gap` apart are one piece."""
        self.numbers = np.where(mask, label(dilate(mask, gap // 2)) + 1, 0)
        self.areas = np.bincount(self.numbers[mask], minlength=1)
        self._outline = mask & ~erode(mask)
        self._outline_lengths = self._count(self._outline).clip(min=1)

    @property
    def widths(self) -> Floats:
        """Each one's mean width, which is twice its area over its outline."""
        widths: Floats = 2 * self.areas / self._outline_lengths
        return widths

    def share_of_outline(self, near: Bools) -> Floats:
        share: Floats = self._count(self._outline & near) / self._outline_lengths
        return share

    def _count(self, pixels: Bools) -> Ints:
        return np.bincount(self.numbers[pixels], minlength=len(self.areas))

    def commonest(self, values: Ints) -> Ints:
        """For each piece, the 32-bit value that most of its pixels have."""
        inside = self.numbers > 0
        pairs, counts = np.unique(
            self.numbers[inside].astype(np.int64) << 32 | values[inside], return_counts=True
        )
        pairs = pairs[counts.argsort()]
        found = np.zeros(len(self.areas), np.int64)
        found[pairs >> 32] = pairs & 0xFFFFFFFF  # the last one stays
        return found


def changes_on(page: RGB, artwork: Artwork, colors: Colors, alpha: Ints, on_paper: Bools) -> Ints:
    """Dark lettering on a dark page is reversed, and dark eyes in a light face are kept.

    `on_paper` marks the solid parts that have the paper's colour.
    """
    colors, alpha, on_paper, contrast = (
        np.pad(each, BORDER) for each in (colors, alpha, on_paper, artwork.contrast)
    )
    distinct, index = np.unique(colors & SAME_COLOR, return_inverse=True)
    index = index.reshape(colors.shape)
    rgb = unpack(distinct)[:, :3]
    missing = shortfall(rgb, page)
    solid = alpha > SOLID
    hidden = (missing > shortfall(rgb, artwork.paper))[index] & solid
    pieces = _Pieces(hidden)

    page_near = dilate(~solid, 2)
    paper_near = dilate(on_paper, 3)
    exposed = pieces.share_of_outline(page_near) > ENCLOSED
    beside_ink = pieces.share_of_outline(dilate(solid & ~hidden, 2))
    allowed = np.where(beside_ink > TOUCHING, DIM * shortfall(page, page), SLIGHT)
    too_faint = hidden & (missing[index] > allowed[pieces.numbers])
    faint = pieces.share_of_outline(dilate(too_faint, 2)) > FAINT_OUTLINE
    # Reversing part of a gradient would turn it back on itself.
    smooth = (dilate(contrast) - erode(contrast) < SMOOTH) & erode(solid, 2)
    flat = pieces.share_of_outline(smooth) <= TOUCHING

    # One colour stays one colour: all the pieces of an ink that meet the page change alike.
    _, ink = np.unique(pieces.commonest(colors & SAME_INK), return_inverse=True)
    exposed_area = np.bincount(ink, np.where(exposed, pieces.areas, 0))
    # A tile cannot take the colour of the letters on it. Unlike a letter, it is much of its ink.
    is_large = pieces.areas > TILE * exposed_area[ink]
    is_tile = is_large & (pieces.share_of_outline(paper_near) > TOUCHING)
    # A body carries ink that reads on it. Paper within a small piece is only a letter's counter.
    carried = _inland(solid & ~hidden, page_near)
    carries = pieces.share_of_outline(dilate(carried, 2)) > CARRYING
    carries_color = pieces.share_of_outline(dilate(carried & ~paper_near, 4)) > CARRYING
    is_body = flat & (carries_color | (carries & is_large))

    may_reverse = exposed & flat & ~is_body
    free = may_reverse & ~is_tile
    free &= pieces.share_of_outline(page_near | paper_near) > NEARLY_ALL
    free_area = np.bincount(ink, np.where(free, pieces.areas, 0))
    other_area = np.bincount(ink, np.where(may_reverse, pieces.areas, 0))
    reverses = (free_area > LETTERING * other_area)[ink] & may_reverse
    meets_page = pieces.share_of_outline(page_near) > CARRYING
    change = np.select([reverses, meets_page & faint], [REVERSED, RIMMED], KEPT)
    # A frame round a larger area of paper would merge with it, and the paper shows the shape.
    is_frame = is_large & (pieces.share_of_outline(paper_near) > ENCLOSED)
    change[is_frame & (pieces.areas < np.count_nonzero(on_paper))] = KEPT
    # A light letter on a reversed tile turns dark, so the hole in it must turn with the tile.
    is_hole = ~exposed & (pieces.share_of_outline(paper_near) > NEARLY_ALL)
    if is_hole[1:].any() and reverses.any():
        letters = _Pieces(on_paper)
        on_tile = letters.share_of_outline(dilate(reverses[pieces.numbers], 3)) > ENCLOSED
        in_letter = dilate(on_tile[letters.numbers], 3)
        change[is_hole & (pieces.share_of_outline(in_letter) > NEARLY_ALL)] = REVERSED
    changes = change.astype(np.uint8)[pieces.numbers]

    # Lightening all of a piece would flatten its shading, and muddy the lines within it.
    rim = dilate(~solid, max(1, round(RIM * min(solid.shape))))
    is_stroke = ~is_body & (pieces.widths < STROKE * max(solid.shape))
    inside = np.select([is_stroke, flat & ~is_body], [RIMMED, LIFTED], KEPT)
    # On a dark page a lifted facet can be seen, and a rim on it alone would look like a halo.
    is_facet = (inside == LIFTED) & (beside_ink > CARRYING) & is_dark(page)
    within_rim = (changes == RIMMED) & (~rim | is_facet[pieces.numbers])
    changes[within_rim] = inside[pieces.numbers[within_rim]]
    changes[~hidden] = KEPT
    return dilate(changes, 2)[BORDER:-BORDER, BORDER:-BORDER]


def _inland(mask: Bools, page_near: Bools) -> Bools:
    """The connected parts of a mask that do not meet the page."""
    pieces = _Pieces(mask)
    found: Bools = mask & (pieces.share_of_outline(page_near) <= TOUCHING)[pieces.numbers]
    return found


def narrower_than(width: float, mask: Bools) -> Bools:
    """The parts of a mask whose mean width is less. A word's letters go together."""
    pieces = _Pieces(mask, gap=round(width))
    found: Bools = mask & (pieces.widths < width)[pieces.numbers]
    return found


def whole_shapes(changed: Bools, alpha: Ints) -> Bools:
    """The changed ink, with the rest of each shape whose outline is partly changed."""
    shapes = _Pieces(np.pad(alpha > SOLID, 1))
    partly_changed = shapes.share_of_outline(np.pad(changed, 1)) > TOUCHING
    found: Bools = changed | partly_changed[shapes.numbers[1:-1, 1:-1]]
    return found


def counters(reversed_ink: Bools, on_paper: Bools) -> Bools:
    """Parts in the paper's colour that lie within reversed ink, and would merge with it."""
    if not on_paper.any() or not reversed_ink.any():
        return np.zeros_like(on_paper)
    pieces = _Pieces(on_paper)
    within = pieces.share_of_outline(dilate(reversed_ink)) > NEARLY_ALL
    found: Bools = within[pieces.numbers]
    return found
