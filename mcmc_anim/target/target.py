"""The distribution to sample: a probability for every pixel of ink."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..common.arrays import Field, Floats, Ints, Points, at, batches, dilate, erode, pool
from ..common.colors import WHITE, Colors, from_image, to_image, unpack
from ..errors import AnimationError
from ..options.kinds import RGB
from ..options.settings import Settings
from ..picture import Picture
from ..picture.paper import Separation, lay_on, separate

GRID_SIDE = 512
MARGIN = 0.06  # around a trimmed logo, as a share of its longer side

Box = tuple[int, int, int, int]  # left, top, right, bottom


class Target:
    """A probability mass function on a grid that just covers the ink.

    A cell of the grid is one pixel, or a square of pixels if the ink is over GRID_SIDE long.
    Samplers see only the grid; `sharpen` then finds each point's pixel inside its cell, so the
    samples follow the picture at its full resolution.
    """

    pmf: Floats  # (height, width), summing to 1
    density: Field  # the pmf under each (x, y) point, and 0 off the grid
    gray: Ints  # (height, width) the picture's lightness
    ink_colors: Colors  # `cell` times as many a side: one for each pixel
    frame: Floats  # what the film shows, in cells: [[left, top], [right, bottom]]

    def __init__(
        self, sheet: Separation, box: Box, source_size: tuple[float, float], settings: Settings
    ) -> None:
        left, top, right, bottom = box
        self.cell = math.ceil(max(right - left, bottom - top) / GRID_SIDE)
        self.width, self.height = -((left - right) // self.cell), -((top - bottom) // self.cell)
        self.side = max(self.width, self.height)
        # Ink that is thinner than a cell is not padded out to one, which could take gigabytes.
        self._pixels = across, down = min(self.cell, right - left), min(self.cell, bottom - top)
        self.corners = np.array([(0, 0), (self.width, self.height)])
        self.paper = sheet.paper
        self._origin = np.array([left, top])
        self._source_scale = np.divide(source_size, sheet.image.size)

        # Whole cells, with bare paper where they reach past the ink.
        extra = (
            (0, self.height * down + top - bottom),
            (0, self.width * across + left - right),
        )
        inside = np.s_[top:bottom, left:right]
        self._contrast = np.pad(sheet.contrast[inside], extra)
        self._ink = np.pad(_ink(sheet, settings.density)[inside], extra)
        image = Image.new("RGB", self._ink.shape[::-1], sheet.paper)
        image.paste(sheet.image, (-left, -top))
        self.gray = np.asarray(image.convert("L").reduce(self._pixels))
        self.ink_colors = _ink_colors(image, self._contrast)
        del image  # large; let the next picture-sized step reuse its memory

        self._weights = (np.arange(256) / self._ink.max()).clip(max=1) ** settings.gamma
        weights = Image.fromarray(self._ink).point(self._weights.tolist(), "F").reduce(self._pixels)
        self.pmf = np.array(weights, dtype=float)
        self.pmf /= self.pmf.sum()
        self.density = Field(self.pmf)

        margin = MARGIN * max(right - left, bottom - top)
        trimmed = [(left - margin, top - margin), (right + margin, bottom + margin)]
        corners = np.array(trimmed if settings.trim else [(0, 0), sheet.image.size])
        self.frame = (corners - self._origin) / self.cell

    def sharpen(self, points: Points) -> Points:
        """Move points within their cells, from evenly spread to spread as the pixels' weights are.

        This is inverse-CDF sampling of a row, then a column, with the point's own place in its
        cell as the random numbers. So a repeated point stays a repeat.
        """
        if self.cell == 1:
            return points
        squares = self._ink.reshape(self.height, self._pixels[1], self.width, self._pixels[0])
        uneven = pool(self._ink, self.cell, np.maximum) != pool(self._ink, self.cell, np.minimum)
        todo = np.flatnonzero(Field(uneven)(points))
        sharp = points.copy()
        for batch in batches(len(todo), 1_000_000 // math.prod(self._pixels)):
            within, cells = np.modf(points[todo[batch]])
            column, row = cells.astype(np.intp).T
            weights = self._weights[squares[row, :, column, :]]
            y = _inverse_cdf(weights.sum(axis=2), within[:, 1])
            x = _inverse_cdf(weights[np.arange(len(y)), y.astype(np.intp)], within[:, 0])
            sharp[todo[batch]] = cells + np.column_stack([x, y]) / self._pixels
        return sharp

    def to_source(self, points: Points) -> Points:
        """From cells to the pixels of the upright source picture."""
        in_source: Points = (points * self._pixels + self._origin) * self._source_scale
        return in_source

    def color_at(self, points: Points) -> Colors:
        return at(self.ink_colors, points * self._pixels)

    def coverage(self) -> Floats:
        """The share of each pixel of `ink_colors` that is covered by that ink."""
        full = lay_on(to_image(self.ink_colors).convert("RGBA"), self.paper).contrast
        covered: Floats = (self._ink > 0) * (self._contrast / full.clip(min=1)).clip(max=1)
        return covered


class Layer(NamedTuple):
    target: Target
    share: float = 1  # of the picture's ink
    channel: int | None = None


class Subject(NamedTuple):
    name: str
    paper: RGB
    layers: list[Layer]  # the picture's one target, or a gray one for each channel that has ink
    notes: tuple[str, ...]


def make_subject(picture: Picture, name: str, settings: Settings) -> Subject:
    whole = _sheet(picture, settings)
    box, layers = _ink_box(whole), []
    if settings.color != "channels":
        return Subject(
            name, whole.paper, [Layer(Target(whole, box, picture.size, settings))], picture.notes
        )
    for channel, band in enumerate(whole.image.split()):
        level = whole.paper[channel]
        sheet = lay_on(band.convert("RGB"), (level, level, level))
        sheet = sheet._replace(contrast=sheet.contrast * (whole.contrast > 0))
        if amount := float(sheet.contrast.sum()):
            layers.append(Layer(Target(sheet, box, picture.size, settings), amount, channel))
    total = sum(layer.share for layer in layers)
    return Subject(
        name,
        whole.paper,
        [each._replace(share=each.share / total) for each in layers],
        picture.notes,
    )


def _sheet(picture: Picture, settings: Settings) -> Separation:
    if settings.density == "darkness":
        sheet = lay_on(picture.image, WHITE)
        if not sheet.contrast.any():
            raise AnimationError(
                "nothing on it is darker than white; try without --density darkness"
            )
        return sheet
    background = settings.background
    return separate(picture.image, background if isinstance(background, tuple) else None)


def _ink_box(sheet: Separation) -> Box:
    box = Image.fromarray(sheet.contrast).getbbox()
    if box is None:
        raise AnimationError("the picture is blank: nothing on it differs from white paper")
    return box


def _ink(sheet: Separation, density: str) -> Ints:
    """Each pixel's weight from 0 to 255, before gamma. Bare paper has none."""
    contrast = sheet.contrast
    if density == "shape":
        fringe = (contrast < dilate(contrast) // 2) & (erode(contrast) == 0)
        return np.array((contrast > 0) & ~fringe, np.uint8)
    if density == "edges":
        reach = 1 + max(contrast.shape) // GRID_SIDE
        bands = [contrast, *np.moveaxis(unpack(from_image(sheet.image)), -1, 0)[:3]]
        # Ink that runs off the picture has an outline there too.
        bands = [
            np.pad(band, 1, "edge" if index else "constant") for index, band in enumerate(bands)
        ]
        change = np.max([dilate(band, reach) - erode(band, reach) for band in bands], axis=0)
        change = change[1:-1, 1:-1] * (contrast > 0)
        edges: Ints = change * (change > change.max() // 8)
        return edges
    return contrast


def _ink_colors(image: Image.Image, contrast: Ints) -> Colors:
    """The picture, with the ink's own colour where anti-aliasing mixed it with the paper."""
    height, width = contrast.shape
    colors = np.empty((height, width), np.uint32)
    for rows in batches(height, 128):  # all at once would take three more copies
        colors[rows] = from_image(image.crop((0, rows.start, width, rows.stop)))

    peak = dilate(contrast, 2)
    near_paper = erode(np.pad(contrast, 1), 2)[1:-1, 1:-1] <= peak // 16
    fringe = np.flatnonzero(near_paper & (contrast < peak - peak // 8))
    # Climb to the strongest ink nearby, on a grid with a border so that no row wraps around.
    bordered, stride = np.pad(contrast, 1), width + 2
    neighbours = np.add.outer([0, -stride, stride], [0, -1, 1]).ravel()
    origin = (fringe // width + 1) * stride + fringe % width + 1
    for _ in range(2):
        origin += neighbours[bordered.take(origin[:, None] + neighbours).argmax(axis=1)]
    colors.put(fringe, colors[origin // stride - 1, origin % stride - 1])
    return colors


def _inverse_cdf(weights: Floats, quantile: Floats) -> Floats:
    """For each row of a histogram, the place that has this share of its mass before it."""
    cumulative = weights.cumsum(axis=1)
    mass = quantile.clip(1e-9, 1 - 1e-9) * cumulative[:, -1]
    rows, bins = np.arange(len(mass)), (cumulative < mass[:, None]).sum(axis=1)
    short = (cumulative[rows, bins] - mass) / weights[rows, bins]
    place: Floats = bins + (1 - short).clip(1e-6, 1 - 1e-6)
    return place
