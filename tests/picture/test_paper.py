import tracemalloc

import numpy as np
import papers
import pytest
from helpers import ASSETS, BLUE, RED, SHARED, drawing, input_of, needs_shared
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from mcmc_anim import picture
from mcmc_anim.common.colors import NEAR_BLACK, WHITE
from mcmc_anim.picture.paper import lay_on, separate, uneven

CLEAR = (0, 0, 0, 0)


def tile(page, fill, glyph, outline=None, margin=20):
    image = Image.new("RGBA", (200, 200), page)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((margin, margin, 199 - margin, 199 - margin), 30, fill, outline, 12)
    pen.ellipse((70, 70, 130, 130), glyph)
    return image


def gradient(size=(200, 200)):
    return ImageOps.colorize(Image.linear_gradient("L").resize(size), RED, BLUE)


def gradient_tile(margin):
    image = Image.new("RGB", (200, 200), "white")
    image.paste(gradient(), mask=tile(CLEAR, "black", CLEAR, margin=margin))
    return image


def is_untouched(image, paper):
    sheet = separate(image)
    return sheet.paper == paper and sheet.image.tobytes() == lay_on(image, paper).image.tobytes()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", papers.KINDS)
def test_the_weight_is_on_the_whole_mark_and_the_trim_fits_it(kind, seed):
    share, found, slack = papers.score(*papers.example(kind, seed))
    assert share >= 0.95
    assert found >= 0.95
    assert slack < 0.04


@pytest.mark.parametrize("name", ["card.png", "card.jpg"])
@pytest.mark.parametrize("page", ["#246", "#f60", "#70d"])
def test_a_white_card_that_nearly_fills_a_strong_page(page, name):
    image = Image.new("RGB", (240, 180), page)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((11, 11, 228, 168), 14, "white")
    pen.ellipse((90, 60, 150, 120), "black")
    image.save(name, quality=85)
    contrast = separate(Image.open(name).convert("RGB")).contrast
    assert contrast[58:123, 88:153].sum() > 0.97 * contrast.sum()


def test_the_mark_keeps_its_colour_and_an_even_weight_on_one_flat_paper():
    image = gradient()
    image.paste("white", (80, 20, 120, 180))
    sheet = separate(image)
    assert {color for _, color in sheet.image.getcolors()} == {WHITE, sheet.paper}
    assert len(np.unique(sheet.contrast[20:180, 80:120])) == 1


def test_a_mark_may_be_much_stronger_inside_than_at_its_edge():
    image = ImageOps.colorize(Image.linear_gradient("L"), "#bbb", "white")
    image.paste("#e84", (60, 60, 200, 200))
    image.paste("black", (75, 75, 185, 185))
    assert Image.fromarray(separate(image).contrast).getbbox() == (60, 60, 200, 200)


def test_a_white_mark_keeps_no_dark_edge_from_its_plate():
    plate, mark = (Image.new("RGBA", (200, 200), color) for color in ((0, 0, 0, 128), "white"))
    mark.putalpha(tile(CLEAR, CLEAR, "white").getchannel("A").filter(ImageFilter.BoxBlur(1)))
    sheet = separate(Image.alpha_composite(plate, mark))
    assert sheet.paper == NEAR_BLACK
    assert np.abs(sheet.contrast.astype(int) - separate(mark).contrast).max() < 16


@pytest.mark.parametrize(
    ("image", "paper"),
    [
        (tile(CLEAR, BLUE, "white"), WHITE),
        (tile(CLEAR, "white", CLEAR), NEAR_BLACK),
        (tile(CLEAR, "white", "white"), NEAR_BLACK),
        (tile(CLEAR, "white", RED, "black"), WHITE),
        (tile(CLEAR, (0, 0, 0, 120), CLEAR), WHITE),
        (tile(BLUE, "white", BLUE, margin=40), BLUE),
        (ImageOps.expand(drawing(scale=3), 12, "black"), WHITE),
        (gradient_tile(0), WHITE),
        (gradient_tile(20), WHITE),
        (gradient(), WHITE),
        (drawing(scale=3).filter(ImageFilter.GaussianBlur(12)), WHITE),
    ],
)
def test_tiles_frames_and_soft_shapes_are_ink(image, paper):
    assert is_untouched(image, paper)


@pytest.mark.parametrize("path", [ASSETS / "dusk.jpg", *sorted(ASSETS.glob("targets/*.png"))])
def test_photos_and_densities_stay_whole(path):
    assert is_untouched(picture.load(path, 512).image, WHITE)


def test_a_plain_logo_is_spared_the_fit(monkeypatch):
    monkeypatch.delattr(uneven, "_spline")
    assert is_untouched(drawing(paper="tan", scale=3), (210, 180, 140))


@pytest.mark.parametrize("size", [(300_000, 3), (3, 300_000), (2000, 1500)])
def test_memory_is_in_proportion(size):
    image = gradient(size)
    image.paste("white", (size[0] // 3, size[1] // 3, size[0] * 2 // 3, size[1] * 2 // 3))
    tracemalloc.start()
    separate(image)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 * size[0] * size[1]


@needs_shared
@pytest.mark.parametrize(
    "name",
    ["checkerboard.png", "uneven-paper.png", "translucent-plate.svg", "white-on-gradient.png"],
)
def test_shared_papers_are_trimmed_to_the_mark(name):
    read = input_of(SHARED / "papers" / name)
    width, height = np.ptp(read.target.grid.coordinates(read.artwork.corners), axis=0)
    assert width < 125
    assert height < 45
