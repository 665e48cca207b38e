"""Seeded pictures of a known mark on paper that is not plain."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from mcmc_anim.common.arrays import dilate
from mcmc_anim.picture.paper import separate

SIZES = [(200, 150), (600, 315), (400, 400), (300, 500), (900, 260), (1024, 768)]


def mark(rng, size, room):
    """The coverage of words, a ring or a block, in the middle `room` of the picture."""
    width, height = size
    mask = Image.new("L", (2 * width, 2 * height))
    pen, share = ImageDraw.Draw(mask), room * rng.uniform(0.3, 1)
    radius = share * min(size)
    box = (width - radius, height - radius, width + radius, height + radius)
    shape = rng.integers(4)
    if shape == 0:
        pen.ellipse(box, outline=255, width=int(radius / 3))
    elif shape == 1:
        pen.rectangle(box, 255)
    else:
        font = ImageFont.load_default(share * min(width / 2.6, 1.5 * height))
        pen.text(size, "Otter Lab", 255, font, "mm", stroke_width=int(font.size / 40))
    return mask.reduce(2)


def tones(rng, count):
    """Colours for the paper, all light or all dark, and one for ink that shows on them."""
    light, dark = rng.integers(140, 256, (count + 1, 3)), rng.integers(0, 120, (count + 1, 3))
    return (light[1:], dark[0] // 2) if rng.random() < 0.5 else (dark[1:], 128 + light[0] // 2)


def places(size):
    return np.meshgrid(*(np.linspace(-1, 1, length) for length in size))


def ramp(rng, along, stops):
    colors, ink = tones(rng, stops)
    at = np.linspace(along.min(), along.max(), stops)
    return np.dstack([np.interp(along, at, channel) for channel in colors.T]), ink


def linear(rng, size, stops=2):
    (x, y), angle = places(size), rng.integers(8) * np.pi / 4
    return ramp(rng, x * np.cos(angle) + y * np.sin(angle), stops)


def many_colors(rng, size):
    return linear(rng, size, rng.integers(3, 6))


def radial(rng, size):
    (x, y), center = places(size), rng.uniform(-0.6, 0.6, 2) * rng.integers(2)
    return ramp(rng, np.hypot(x - center[0], y - center[1]).clip(max=rng.choice([1, 2])), 2)


def vignette(rng, size):
    x, y = places(size)
    light = 1 - rng.uniform(0.04, 0.3) * (x**2 + y**2)
    ink = (225, 185, 40) if rng.random() < 0.3 else rng.integers(0, 110, 3)
    return light[..., None] * rng.integers(235, 256, 3), ink


def phone(rng, size):
    (x, y), slopes = places(size), rng.uniform(-0.12, 0.12, 2)
    shadow = rng.uniform(0, 0.12) * np.tanh(4 * (x + y / 2 - rng.uniform(-1, 1)))
    light = 0.75 + slopes[0] * x + slopes[1] * y - 0.06 * (x**2 + y**2) - shadow
    return light[..., None] * rng.integers(225, 250, 3), rng.integers(0, 70, 3)


def checkerboard(rng, size):
    pairs = [(255, 204), (255, 238), (250, 225), (153, 102), (60, 40), (255, 191)]
    first, second = pairs[rng.integers(len(pairs))]
    y, x = (np.indices(size[::-1]) + rng.integers(9)) // rng.choice([4, 8, 10, 16, 25, 32])
    inks = [(0, 128, 128), (250, 210, 0), (10, 10, 10), (220, 30, 40)]
    ink = inks[rng.integers(4)] if first > 200 else (255, 240, rng.integers(256))
    return np.where((x + y) % 2, first, second)[..., None].repeat(3, 2), ink


def on_card(rng, size, page, card, ink):
    image, coverage = Image.new("RGBA", size, page), mark(rng, size, 0.6)
    inset = min(size) * rng.choice([0, 0.1] if card[3] < 255 else [0.05, 0.12])
    box, radius = (inset, inset, size[0] - inset, size[1] - inset), rng.choice([0, min(size) // 7])
    if inset and card[3] == 255 and rng.random() < 0.5:
        shadow = Image.new("RGBA", size)
        ImageDraw.Draw(shadow).rounded_rectangle(box, radius, (0, 0, 0, 90))
        image.alpha_composite(shadow.filter(ImageFilter.GaussianBlur(int(inset / 3))), (0, 3))
    outline = "#bbb" if rng.random() < 0.3 else None
    ImageDraw.Draw(image).rounded_rectangle(box, radius, card, outline, 2)
    layer = Image.new("RGBA", size, ink)
    layer.putalpha(coverage)
    return Image.alpha_composite(image, layer), coverage


def plate(rng, size):
    gray, ink = [(229, "navy"), (0, "white"), (255, "white"), (0, "#d22")][rng.integers(4)]
    return on_card(rng, size, (0, 0, 0, 0), (gray, gray, gray, int(rng.integers(25, 220))), ink)


def card(rng, size, page=(0, 0, 0, 0)):
    white = [(255, 255, 255, 255), (250, 249, 246, 255)][rng.integers(2)]
    return on_card(rng, size, page, white, ["black", "#d22", "#fc0"][rng.integers(3)])


def card_on_page(rng, size):
    page = ["#e8e8ee", "#246", "#3a7"][rng.integers(3)]
    image, coverage = card(rng, size, page)
    margin = int(rng.choice([0, min(size) // 8]))
    return ImageOps.expand(image.convert("RGB"), margin, page), ImageOps.expand(coverage, margin)


PAPERS = [linear, many_colors, radial, vignette, phone, checkerboard]
KINDS = [*PAPERS, plate, card, card_on_page]


def example(kind, seed):
    """A picture of one of the KINDS, and the coverage of its mark."""
    rng = np.random.default_rng(seed)
    size = SIZES[seed % len(SIZES)]
    if kind not in PAPERS:
        return kind(rng, size)
    (paper, ink), coverage = kind(rng, size), mark(rng, size, 0.85)
    pixels = paper + np.asarray(coverage)[..., None] / 255 * (np.array(ink) - paper)
    if kind is phone:
        pixels += rng.normal(0, rng.uniform(2, 8), (*size[::-1], 1))
    image = Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8))
    if rng.random() < 0.4:
        scale = rng.uniform(0.6, 1.5)
        size = (round(size[0] * scale), round(size[1] * scale))
        image, coverage = image.resize(size), coverage.resize(size)
    if kind is phone or rng.random() < 0.4:
        image.save(file := io.BytesIO(), "JPEG", quality=int(rng.integers(60, 92)))
        image = Image.open(file).convert("RGB")
    return image, coverage


def score(image, coverage):
    """The share of weight on the mark, of the mark that has weight, and how far the trim is off."""
    contrast, covered = separate(image).contrast, np.asarray(coverage)
    share = contrast[dilate(covered > 0)].sum() / contrast.sum()
    found = (contrast[covered > 0.8 * covered.max()] > 0).mean()
    slack = np.subtract(Image.fromarray(contrast).getbbox(), coverage.getbbox())
    return share, found, np.abs(slack).max() / max(image.size)
