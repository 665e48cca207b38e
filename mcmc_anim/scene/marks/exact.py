"""The artwork itself, placed on the canvas."""

import math

import numpy as np
from PIL import Image, ImageFilter

from ...common.arrays import Floats, Ints
from ...common.colors import CLEAR, Colors, from_image, mix, over, pack, to_image, unpack
from ...sampling.run import Run
from ...targets.artwork import Artwork
from ...targets.on_page import InOneOfTwoThemes
from ...targets.page_changes import narrower_than
from ..shapes import Bitmap, Source
from ..space.layout import Layout, View

KEYLINE = 2.2  # pixels of the canvas
FINE_STROKE = 6  # pixels of width, below which a full keyline would clog the ink
FINE_KEYLINE = 1.3
KEYLINE_LEVELS = 10, 22  # of the blurred ink, between which the keyline's edge rises


def exact_artwork(run: Run, layout: Layout, view: View) -> list[Bitmap]:
    """From the lowest layer up."""
    artwork = run.artwork.for_ending(layout.look.longer_side)
    if layout.two_themes and layout.tonal and not artwork.is_photo:
        version = layout.version_of(artwork)
        themed = InOneOfTwoThemes(version, layout.paper)
        keyline = _keyline(themed.at_risk, version, layout, view)
        return [keyline, _placed(themed.picture, version.corners, view)]
    return [_picture(artwork, layout, view)]


def _keyline(at_risk: Ints, artwork: Artwork, layout: Layout, view: View) -> Bitmap:
    """In the colour of the page: unseen there, and on the other page it saves ink that is lost."""
    cell = np.ptp(artwork.corners, axis=0) / artwork.image.size
    pixel = 1 / (view.scale * float(cell[0]))  # of the canvas, in those of the picture
    border = math.ceil(2 * KEYLINE * pixel)
    ink = np.pad(at_risk, border)
    corners = artwork.corners + border * np.array([-cell, cell])
    if not ink.any():  # the other theme may have a keyline, and both need the same layers
        return _placed(np.full(ink.shape, CLEAR), corners, view)
    is_fine = narrower_than(FINE_STROKE * pixel, ink > 0)
    shares = np.maximum(
        _widened(np.where(is_fine, ink, 0), FINE_KEYLINE * pixel),
        _widened(np.where(is_fine, 0, ink), KEYLINE * pixel),
    )
    keyline = mix(CLEAR, pack(layout.paper), np.arange(257, dtype=np.uint32))[shares]
    return _placed(keyline, corners, view)


def _widened(alpha: Ints, width: float) -> Ints:
    """Each pixel's share, out of 256, of a shape that has grown by about so many pixels."""
    blurred = np.asarray(Image.fromarray(alpha).filter(ImageFilter.GaussianBlur(width / 1.5)))
    shares: Ints = np.interp(np.arange(256), KEYLINE_LEVELS, (0, 256)).astype(np.uint16)[blurred]
    return shares


def _picture(artwork: Artwork, layout: Layout, view: View) -> Bitmap:
    artwork = layout.version_of(artwork)
    color = layout.look.color
    if isinstance(color, tuple):  # one ink, at the strength of the picture's
        strongest = np.quantile(artwork.contrast[artwork.contrast > 0][::7], 0.9)
        shares = (artwork.contrast * (256 / strongest)).clip(max=256).astype(np.uint32)
        picture = mix(CLEAR, layout.readable(pack(color)), shares)
    else:
        picture = layout.on_page(artwork).picture
    return _placed(picture, artwork.corners, view)


def paper_parts(run: Run, layout: Layout) -> list[Bitmap]:
    """Solid parts in the paper's colour, if they have no samples and the page is another."""
    artwork = layout.version_of(run.artwork)
    same_paper = layout.paper == artwork.paper and not layout.transparent
    if same_paper or not layout.tonal or artwork.fill:
        return []
    parts = layout.on_page(artwork).paper_parts
    if np.count_nonzero(parts) < 0.001 * parts.size:
        return []
    return [_placed(parts, artwork.corners, layout.view(run.input))]


def opaque_colors(bitmap: Bitmap, background: Colors) -> Colors:
    """A fair sample of a bitmap's colours, for a palette."""
    pixels = bitmap.pixels[unpack(bitmap.pixels)[..., 3] > 250]
    return over(pixels[:: 1 + len(pixels) // 10_000], background) | pack((0, 0, 0))


def _placed(picture: Colors, cells: Floats, view: View) -> Bitmap:
    """Scale a picture to the canvas between two corners, to a fraction of a pixel."""
    corners = view(cells)
    size = np.array(picture.shape[::-1])
    per_pixel: Floats = size / (corners[1] - corners[0])
    whole = np.array([np.floor(corners[0]), np.ceil(corners[1])])
    pad = np.ceil(per_pixel).astype(int) + 1
    padded = to_image(np.pad(picture, ((pad[1], pad[1]), (pad[0], pad[0]))))
    box = tuple(((whole - corners[0]) * per_pixel + pad).ravel())
    method = Image.Resampling.HAMMING if per_pixel.min() >= 1 else Image.Resampling.BICUBIC
    scaled = padded.resize(tuple((whole[1] - whole[0]).astype(int)), method, box)
    left, top = whole[0].astype(int).tolist()
    return Bitmap(from_image(scaled), left, top, Source(picture, corners))
