"""An icon and its name, set as one logo.

Lengths are in units of the icon's optical size, with the origin at its ink's top left corner.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..common.arrays import Ints
from ..common.colors import LUMA, is_dark
from ..common.fonts import visible_characters
from ..common.readability import shortfall
from ..errors import AnimationError
from ..options.kinds import RGB
from . import Picture
from .kerning import kerned
from .paper import Separation, lay_on
from .text import at_size, font_file, lines_of
from .wrapping import in_lines

LEAST_WIDE = 3.5  # the proportions of the band across a wide canvas that a logo should fill
SQUARISH = 1.25  # up to which a canvas gets the name under the icon
MOST_LINES = 3  # that a name is broken into
WORTH_A_LINE = 1.35  # how many times larger the logo must get, for one more line
WORTH_STACKING = 1.2  # likewise, for the name to go under the icon on a wide canvas

CAPITALS_BESIDE = 0.5  # their height, on one line
BLOCK_BESIDE = 0.86  # from the first line's capitals to the last baseline, on several
CAPITALS_UNDER = 0.17, 0.3  # the least and the most
WIDTH_UNDER = 1.7  # of a name under the icon, in the icon's widths, if its capitals allow that
GAP_BESIDE = 0.26
GAP_UNDER = 0.17
SMALL_BODY = 1.1  # heights of an x, that a name without capitals seems to have
LEADING = 1.6  # between baselines, in capitals' heights
WIDE_ICON = 0.3  # the power of its proportions by which a wide icon looks larger than its height
TALL_ICON = 0.25  # and a tall one smaller
TOWARD_MASS = 0.35  # how far the eye's centre lies from the box's toward the ink's
BORDER = 0.03  # of bare paper around it all

MEASURING_SIZE = 256
MOST_AREA = 1.2  # of the picture, in squares of the side that was asked for
LONGEST = 2.4  # in such sides: enough for a banner at twice the pixel density
VISIBLE = 8  # the opacity or contrast from which a pixel counts toward the icon's box
DARK_INK, LIGHT_INK = (24, 27, 33), (248, 249, 251)
ONE_COLOR = 0.93  # the share of an icon's ink that is alike, if it has one colour
DARK_LUMA = 55  # of ink that is dark enough for the name...
DARK_SHARE = 0.1  # ...if there is this much of it
ALIKE = 20  # levels
LEAST_LUMA_GAP = 95  # levels from the paper: yellow reads as a mark, but not as letters


class Icon(NamedTuple):
    """A picture without its padding."""

    image: Image.Image  # RGBA if it is a cut-out, or else RGB on even paper
    box: tuple[int, int, int, int]  # of its ink
    centre: tuple[float, float]  # where the eye puts it, in shares of the box

    @classmethod
    def of(cls, separated: Separation) -> Self:
        if separated.cut_out:
            image = separated.cut_out
            ink = image.getchannel("A")
        else:
            ink = Image.fromarray(separated.contrast)
            image = Image.new("RGB", ink.size, separated.paper)  # without the paper's grain
            image.paste(separated.image, mask=Image.fromarray(separated.contrast > 0))
        levels = np.asarray(ink)
        visible = levels >= min(VISIBLE, levels.max())
        box = left, top, right, bottom = Image.fromarray(visible).getbbox() or (0, 0, *ink.size)
        visible = visible[top:bottom, left:right]
        return cls(image, box, (_centre(visible.sum(axis=0)), _centre(visible.sum(axis=1))))

    @property
    def extent(self) -> tuple[float, float]:
        left, top, right, bottom = self.box
        proportions = (right - left) / (bottom - top)
        height = proportions ** -(WIDE_ICON if proportions > 1 else TALL_ICON)
        return height * proportions, height


class Line(NamedTuple):
    words: str
    x: float
    baseline: float


class Arrangement(NamedTuple):
    icon: tuple[float, float]  # its width and height
    lines: list[Line]
    font_size: float
    corner: tuple[float, float]  # of the whole logo
    extent: tuple[float, float]


def lock_up(
    icon: Separation,
    finer_icon: Callable[[int], Separation] | None,
    name: str,
    font: str | None,
    canvas: float | None,
    side: int,
) -> Picture:
    """`canvas` is the film's width over its height, and `finer_icon` redraws at a longer side."""
    if not visible_characters(name):
        raise AnimationError("it has no visible characters")
    file = font_file(name, font, "Bold")
    trimmed = Icon.of(icon)
    arrangement = _best_arrangement(trimmed, name, at_size(file, MEASURING_SIZE), canvas)
    color = _name_color(icon)
    width, height = arrangement.extent
    usual_scale = side * min(LONGEST / max(width, height), math.sqrt(MOST_AREA / (width * height)))
    size = math.ceil(width * usual_scale), math.ceil(height * usual_scale)

    def draw(longer_side: int) -> Picture:
        zoom = longer_side / max(size)
        scale = usual_scale * zoom
        shown = trimmed
        enlargement = scale * arrangement.icon[1] / (shown.box[3] - shown.box[1])
        if finer_icon and zoom > 1 and enlargement > 1:
            finer = finer_icon(math.ceil(enlargement * max(shown.image.size)))
            if finer.paper == icon.paper:
                shown = Icon.of(finer)
        pixels = max(1, round(size[0] * zoom)), max(1, round(size[1] * zoom))
        image = _painted(arrangement, shown, file, color, icon.paper, pixels, scale)
        separated = lay_on(image, icon.paper)
        if image.mode == "RGBA":
            separated = separated._replace(cut_out=image)
        return Picture(image, size, redraw=draw, separated=separated)

    return draw(max(size))


def _best_arrangement(
    icon: Icon, name: str, font: ImageFont.FreeTypeFont, canvas: float | None
) -> Arrangement:
    """The one that is largest on the canvas, with a liking for one line beside the icon."""
    canvas = canvas or LEAST_WIDE
    squarish = canvas <= SQUARISH
    room = canvas if squarish else max(canvas, LEAST_WIDE)
    given = [line.strip() for line in lines_of(name.strip())]
    breaks = [given]
    if len(given) == 1:
        breaks += [in_lines(given[0], font.getlength, count) for count in range(2, MOST_LINES + 1)]

    def size(arrangement: Arrangement) -> float:
        width, height = arrangement.extent
        scale = min(room / width, 1 / height)
        # The icon and the letters count equally.
        return scale * math.sqrt(arrangement.font_size)

    def merit(arrangement: Arrangement) -> float:
        return size(arrangement) / math.pow(WORTH_A_LINE, len(arrangement.lines))

    under = max((_under(icon, lines, font) for lines in breaks), key=merit)
    if squarish:
        return under
    beside = max((_beside(icon, lines, font) for lines in breaks), key=merit)
    return under if size(under) > WORTH_STACKING * size(beside) else beside


def _beside(icon: Icon, lines: list[str], font: ImageFont.FreeTypeFont) -> Arrangement:
    width, height = icon.extent
    below_first = LEADING * (len(lines) - 1)
    capitals = min(CAPITALS_BESIDE, BLOCK_BESIDE / (1 + below_first))
    scale = capitals / _height_of("H", font)
    # The eye centres a name without capitals on its small letters, more than on their stems.
    body = capitals
    if lines[0].islower() and len(lines) == 1:
        body = scale * _height_of("x", font) * SMALL_BODY
    first = icon.centre[1] * height + (body - capitals * below_first) / 2
    start = width + GAP_BESIDE - scale * min(_ink_box(line, font)[0] for line in lines)
    placed = [Line(line, start, first + LEADING * capitals * n) for n, line in enumerate(lines)]
    return _arranged(icon, placed, font, scale)


def _under(icon: Icon, lines: list[str], font: ImageFont.FreeTypeFont) -> Arrangement:
    width, height = icon.extent
    boxes = [_ink_box(line, font) for line in lines]
    widest = max(1, *(right - left for left, _, right, _ in boxes))
    fitting = WIDTH_UNDER * max(width, 1) * _height_of("H", font) / widest
    capitals = float(np.clip(fitting, *CAPITALS_UNDER))
    scale = capitals / _height_of("H", font)
    first = height + GAP_UNDER - scale * boxes[0][1]
    placed = [
        Line(line, (width - scale * (box[0] + box[2])) / 2, first + LEADING * capitals * n)
        for n, (line, box) in enumerate(zip(lines, boxes, strict=True))
    ]
    return _arranged(icon, placed, font, scale)


def _arranged(
    icon: Icon, lines: list[Line], font: ImageFont.FreeTypeFont, scale: float
) -> Arrangement:
    """`scale` is the length of one of the font's pixels."""
    corners = [np.array([(0, 0), icon.extent])]
    for words, x, baseline in lines:
        corners.append(scale * np.reshape(_ink_box(words, font), (2, 2)) + (x, baseline))
    left, top = np.vstack(corners).min(axis=0) - BORDER
    right, bottom = np.vstack(corners).max(axis=0) + BORDER
    extent = right - left, bottom - top
    return Arrangement(icon.extent, lines, scale * font.size, (left, top), extent)


def _painted(
    arrangement: Arrangement,
    icon: Icon,
    file: str,
    color: RGB,
    paper: RGB,
    size: tuple[int, int],
    scale: float,
) -> Image.Image:
    left, top = arrangement.corner
    ink = Image.new("L", size)
    font = at_size(file, max(1, arrangement.font_size * scale))
    for words, x, baseline in arrangement.lines:
        for run, start in kerned(words, font):
            place = (x - left) * scale + start, (baseline - top) * scale
            ImageDraw.Draw(ink).text(place, run, 255, font, "ls")

    if icon.image.mode == "RGBA":
        image = Image.new("RGBA", size, color)
        image.putalpha(ink)
    else:
        image = Image.new("RGB", size, paper)
        image.paste(color, mask=ink)
    width, height = (max(1, round(each * scale)) for each in arrangement.icon)
    # Bicubic, since Lanczos would leave faint rings that get samples.
    mark = icon.image.crop(icon.box).resize((width, height), Image.Resampling.BICUBIC)
    image.paste(mark, (round(-left * scale), round(-top * scale)))
    return image


def _name_color(icon: Separation) -> RGB:
    """The icon's own colour, if it has only one and that reads; or its dark ink; or plain ink."""
    step = 1 + max(icon.contrast.shape) // MEASURING_SIZE
    contrast = icon.contrast[::step, ::step]
    ink = np.asarray(icon.image)[::step, ::step][contrast > contrast.max() // 3, :3]
    if len(ink):
        usual = np.median(ink, axis=0)
        alike = np.abs(ink - usual).max(axis=1) < ALIKE
        luma_gap = abs((usual - icon.paper) @ LUMA)
        reads = luma_gap > LEAST_LUMA_GAP and not shortfall(usual, icon.paper)
        if reads and alike.mean() > ONE_COLOR:
            red, green, blue = usual.astype(int).tolist()
            return red, green, blue
        dark = ink[ink @ LUMA < DARK_LUMA]
        if len(dark) > DARK_SHARE * len(ink) and not is_dark(icon.paper):
            red, green, blue = dark[(dark @ LUMA).argsort()[len(dark) // 2]].tolist()
            return red, green, blue
    return LIGHT_INK if is_dark(icon.paper) else DARK_INK


def _centre(counts: Ints) -> float:
    mass = np.average(np.arange(len(counts)) + 0.5, weights=counts) / len(counts)
    return float(0.5 + TOWARD_MASS * (mass - 0.5))


def _ink_box(words: str, font: ImageFont.FreeTypeFont) -> tuple[float, float, float, float]:
    """From the start of the baseline."""
    left, top, _, bottom = font.getbbox(words, anchor="ls")
    last_run, start = kerned(words, font)[-1]
    return left, top, start + font.getbbox(last_run, anchor="ls")[2], bottom


def _height_of(letter: str, font: ImageFont.FreeTypeFont) -> float:
    """Half the font's size at least, since a font of another script may lack the letter."""
    return max(-_ink_box(letter, font)[1], font.size / 2)
