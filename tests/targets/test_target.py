import numpy as np
import pytest
from helpers import (
    ASSETS,
    BLUE,
    RED,
    cut_out,
    density_of,
    distance,
    drawing,
    input_of,
    paper_of,
)
from PIL import Image, ImageDraw, ImageOps

from mcmc_anim import animate
from mcmc_anim.common.colors import MIDDLE_GRAY, NEAR_BLACK, WHITE, unpack

CLEAN = density_of(drawing("black", "black"))


def tile(paper):
    image = Image.new("RGBA", (120, 120), paper)
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, 119, 119), 26, BLUE)
    pen.ellipse((35, 35, 85, 85), "white")
    return image


def tight_letter():
    image = Image.new("RGB", (90, 120), "black")
    for top in (22, 72):
        ImageDraw.Draw(image).rectangle((24, top, 90, top + 26), "white")
    return image


def test_a_half_clear_edge_row_is_not_ink():
    image = drawing("white", "white", "#123", "RGBA")
    image.paste((17, 34, 51, 90), (0, 89, 120, 90))
    assert distance(density_of(image), CLEAN) < 0.005


def test_on_white_the_weight_is_darkness():
    gray = np.full((40, 300), 255, np.uint8)
    gray[10:30, 20:275] = np.arange(255)
    darkness = 255.0 - gray
    assert density_of(gray, (300, 40)) == pytest.approx(darkness / darkness.sum(), abs=1e-9)
    squared = density_of(gray, (300, 40), gamma=2)
    assert squared == pytest.approx(darkness**2 / (darkness**2).sum(), abs=1e-9)


def test_the_weight_is_distance_from_the_paper():
    density = density_of(drawing((200, 160, 0), (0, 160, 200), (0, 160, 0)))
    assert density[27, 30] / density[68, 87] == pytest.approx(0.299 / 0.114, rel=0.02)


@pytest.mark.parametrize(
    ("image", "paper"),
    [
        (drawing("white", "white", "black"), (0, 0, 0)),
        (drawing("#fffbe0", "#fffbe0"), WHITE),
        (cut_out("black", "black"), WHITE),
        (cut_out("yellow", "yellow"), WHITE),
        (cut_out("white", "white"), NEAR_BLACK),
        (cut_out((0, 0, 0, 60), (0, 0, 0, 60)), WHITE),
    ],
)
def test_any_ink_on_any_paper_gives_the_same_target(image, paper):
    assert paper_of(image) == paper
    assert distance(density_of(image), CLEAN) < 0.02


@pytest.mark.parametrize(
    ("image", "paper"),
    [
        (cut_out(RED, "white"), NEAR_BLACK),
        (cut_out("black", "white"), MIDDLE_GRAY),
        (tile((0, 0, 0, 0)), WHITE),
        (tile("white"), WHITE),
        (tile("black"), (0, 0, 0)),
        (ImageOps.expand(drawing(scale=3), 6, "black"), WHITE),
        (tight_letter(), WHITE),
        (Image.new("RGB", (9, 9), "navy"), WHITE),
        (ASSETS / "dusk.jpg", WHITE),
    ],
)
def test_the_paper_shows_every_piece(image, paper):
    assert paper_of(image) == paper


def test_one_speck_on_a_clear_canvas_is_found():
    image = Image.new("RGBA", (2000, 2000))
    image.putpixel((3, 1001), (255, 255, 255, 255))
    image.putpixel((1993, 7), (255, 255, 255, 255))
    assert paper_of(image) == NEAR_BLACK


@pytest.mark.parametrize("look", [{"background": "black"}, {"size": 900}, {"trim": False}], ids=str)
@pytest.mark.parametrize("name", ["fox.png", "orbit.svg"])
def test_the_canvas_does_not_change_the_target(name, look):
    options = {"sampler": "annealed", "samples": 200, "seed": 1}
    plain, changed = (animate(ASSETS / name, **options, **more).trace for more in ({}, look))
    assert (plain.x == changed.x).all()


@pytest.mark.parametrize("grain", [0, 4])
@pytest.mark.parametrize("resaved", [False, True])
def test_noise_on_the_paper_gets_no_weight(grain, resaved):
    clean = np.asarray(drawing("black", "#c8b890", "#f3ead6", scale=3))
    noise = np.random.default_rng(0).normal(0, grain, (*clean.shape[:2], 1))
    Image.fromarray((clean + noise).clip(0, 255).astype(np.uint8)).save("scan.jpg", quality=70)
    Image.open("scan.jpg").save("scan.png")
    density, truth = density_of("scan.png" if resaved else "scan.jpg"), density_of(clean)
    assert density[truth == 0].sum() < 0.005
    assert distance(density, truth) < 0.03


def test_densities():
    image = drawing("black", "#ccc")
    shape, edges = density_of(image, density="shape"), density_of(image, density="edges")
    assert shape[27, 30] == pytest.approx(shape[68, 87]) != 0
    assert edges[27, 30] == edges[68, 87] == 0 < edges[55, 87] < edges[27, 10]
    darkness = density_of(drawing("white", "white", "black"), density="darkness")
    assert darkness[27, 30] == 0 < darkness[0, 0]


@pytest.mark.parametrize("image", [Image.new("RGB", (9, 9), "white"), Image.new("RGBA", (9, 9))])
def test_blank_pictures(refused, image):
    image.save("blank.png")
    assert "blank.png: the picture is blank" in refused(1, "blank.png")


def test_a_white_logo_has_no_darkness_but_is_not_called_blank(refused):
    cut_out("white", "white").save("white.png")
    assert "darker than white" in refused(1, "white.png", "--density", "darkness")


def test_edge_pixels_have_the_inks_own_opaque_colour():
    _, target, artwork, *_ = input_of(cut_out(RED, BLUE))
    colors = unpack(artwork.ink_colors)[target.grid.pmf > 0].astype(int)
    assert (colors[:, 3] == 255).all()
    assert np.minimum(*(np.abs(colors[:, :3] - ink).max(axis=1) for ink in (RED, BLUE))).max() < 32


@pytest.mark.parametrize("sampler", ["rejection", "mh"])
def test_samples_follow_the_pixels_of_a_picture_larger_than_the_grid(sampler):
    gray = np.full((1500, 2100), 255, np.uint8)
    gray[700, 50:2050], gray[701, 50:2050] = 0, 170
    trace = animate(gray, sampler=sampler, seed=1).trace
    assert set(trace.y.astype(int)) == {700, 701}
    assert (trace.y < 701).mean() == pytest.approx(0.75, abs=0.025)
