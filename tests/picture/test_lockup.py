"""An icon and its name become one logo."""

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from mcmc_anim import AnimationError, animate
from mcmc_anim.common.fonts import display_font
from mcmc_anim.options.settings import Settings
from mcmc_anim.picture.kerning import kerned
from mcmc_anim.picture.lockup import DARK_INK, LIGHT_INK
from mcmc_anim.reading import read_inputs
from mcmc_anim.targets.showing import Showing

RED, BLUE = (200, 30, 30), (20, 60, 200)


def icon(left=RED, right=BLUE, paper=(0, 0, 0, 0), padding=20):
    image = Image.new("RGBA", (200 + 2 * padding, 200 + 2 * padding), paper)
    box = padding, padding, padding + 199, padding + 199
    ImageDraw.Draw(image).pieslice(box, 90, 270, left)
    ImageDraw.Draw(image).pieslice(box, -90, 90, right)
    return image


def artwork(source, text="HEH", **options):
    settings = Settings.choose({"text": text, **options})
    return read_inputs([source], settings, None, Showing.of(settings))[0][0].artwork


def box_of(art, *colors):
    pixels = np.asarray(art.image)[..., :3]
    found = np.any([(pixels == color).all(axis=-1) for color in colors], axis=0)
    return np.reshape(Image.fromarray(found).getbbox(), (2, 2))


@pytest.mark.parametrize("size", ["1280x320", "1920x1080", None])
def test_the_name_is_centred_beside_the_icon_at_half_its_height(size):
    art = artwork(icon(), size=size)
    mark, name = box_of(art, RED, BLUE), box_of(art, DARK_INK)
    side = np.ptp(mark[:, 1])
    assert (name[0, 0] - mark[1, 0]) / side == pytest.approx(0.26, abs=0.06)
    assert np.ptp(name[:, 1]) / side == pytest.approx(0.5, abs=0.02)
    assert abs(name[:, 1].mean() - mark[:, 1].mean()) < 0.01 * side


@pytest.mark.parametrize("size", ["128x128", "300x600"])
def test_the_name_is_centred_under_the_icon_on_a_square_or_tall_canvas(size):
    art = artwork(icon(), size=size)
    mark, name = box_of(art, RED, BLUE), box_of(art, DARK_INK)
    assert name[0, 1] > mark[1, 1]
    assert abs(name[:, 0].mean() - mark[:, 0].mean()) < 0.01 * np.ptp(mark[:, 0])


@pytest.mark.parametrize("paper", [(0, 0, 0, 0), "white", "wheat"])
def test_the_icons_padding_does_not_count(paper):
    tight, loose = (artwork(icon(paper=paper, padding=each)) for each in (20, 300))
    assert box_of(loose, DARK_INK) == pytest.approx(box_of(tight, DARK_INK), abs=4)


@pytest.mark.parametrize(
    ("source", "ink"),
    [
        (icon(BLUE, BLUE), BLUE),
        (icon("gold", "gold"), DARK_INK),
        (icon("gold", "cyan", "black"), LIGHT_INK),
    ],
)
def test_the_name_takes_a_colour_that_reads(source, ink):
    art = artwork(source)
    assert box_of(art, ink)[1, 0] >= art.image.width - 2


def test_a_long_name_takes_two_lines():
    art = artwork(icon(), "THE HERON FOUNDATION FOR TIDAL RESEARCH", preset="banner")
    assert np.ptp(box_of(art, DARK_INK)[:, 1]) > 0.8 * np.ptp(box_of(art, RED)[:, 1])


def test_a_large_ending_draws_the_icon_and_the_name_again(tmp_path):
    path = tmp_path / "icon.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">'
        '<circle cx="5" cy="5" r="4"/></svg>'
    )
    art = artwork(path, size="500x500")
    finer = art.for_ending(3000)
    assert finer.image.height > 2500
    assert finer.corners == pytest.approx(art.corners, abs=1)
    middle = finer.contrast[finer.image.height // 3]
    assert np.count_nonzero((middle > 0) & (middle < middle.max())) <= 8  # two sharp edges


def test_both_parts_are_sampled_by_their_ink():
    art = artwork(icon())
    film = animate(icon(), text="HEH", sampler="rejection", samples=4000, seed=1)
    split = box_of(art, BLUE)[1, 0] + 10
    expected = art.contrast[:, split:].sum() / art.contrast.sum()
    on_name = np.maximum(film.trace.r, film.trace.b) < 100
    assert on_name.mean() == pytest.approx(expected, abs=0.03)


def test_a_morph_of_lockups_can_be_restyled_to_another_size(tmp_path):
    film = animate([icon(), icon(BLUE, RED)], text="Heron", morph=True, samples=500, frames=8)
    film.restyled(size="90x120").save(tmp_path / "tall.gif")
    with Image.open(tmp_path / "tall.gif") as saved:
        assert saved.size == (90, 120)


def test_a_name_falls_back_on_dejavu_and_then_is_refused():
    assert box_of(artwork(icon(), "snow ☃"), DARK_INK).any()
    with pytest.raises(AnimationError, match=r"has no '鷺'.*--font"):
        artwork(icon(), "鷺")


@pytest.mark.parametrize("name", ["AVATAR", "Terser", "Yew, Tokyo"])
def test_a_name_is_kerned_without_raqm(name):
    basic = ImageFont.truetype(display_font("Bold"), 1000, layout_engine=ImageFont.Layout.BASIC)
    last_run, start = kerned(name, basic)[-1]
    length = start + basic.getlength(last_run)
    assert length < basic.getlength(name) - 40
    usual = ImageFont.truetype(display_font("Bold"), 1000)
    if usual.layout_engine == ImageFont.Layout.RAQM:
        assert length == pytest.approx(usual.getlength(name), abs=2)


def test_two_short_words_stay_on_one_line():
    art = artwork(icon(), "THE HERON HUT", preset="banner")
    assert np.ptp(box_of(art, DARK_INK)[:, 1]) < 0.6 * np.ptp(box_of(art, RED)[:, 1])
