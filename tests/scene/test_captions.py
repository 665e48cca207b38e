"""Captions have a title and smaller lines, wrap, and stay on the canvas."""

import pytest
from PIL import Image

from mcmc_anim.options.settings import Settings
from mcmc_anim.options.stages import LookOptions
from mcmc_anim.picture.wrapping import wrapped
from mcmc_anim.raster.text import font_of
from mcmc_anim.reading import read_inputs
from mcmc_anim.scene.space.page import Page
from mcmc_anim.targets.showing import Showing

LONG = "A sampler finds the logo one step at a time, and the film shows every step of its way"


def page(caption, **options):
    settings = Settings.choose({"caption": caption, **options})
    logo = Image.new("RGB", (60, 30), "white")
    logo.paste("navy", (5, 5, 55, 25))
    (inputs,) = read_inputs([logo], settings, None, Showing())
    return Page.of(inputs, 1, settings.only(LookOptions))


def test_later_captions_are_smaller_and_softer():
    title, second, third = page(["Heron", "Wades", "Waits"], preset="card").caption
    assert title.size > 1.3 * second.size
    assert second.size == third.size
    assert int(second.color) & 255 > int(title.color) & 255


def test_the_lines_of_one_caption_are_alike():
    first, second = page("Heron\nWades").caption
    assert (first.words, second.words, first.size) == ("Heron", "Wades", second.size)


@pytest.mark.parametrize(
    "look", [{}, {"size": 64}, {"margin": 0.2}, {"preset": "banner"}, {"size": "100x400"}]
)
@pytest.mark.parametrize("caption", [[LONG], ["Title", LONG, LONG], ["W" * 300], ["a\n" * 40]])
def test_captions_stay_whole_under_the_logo_and_on_the_canvas(caption, look):
    laid_out = page(caption, **look)
    lines = laid_out.caption
    assert "".join(each.words for each in lines).replace(" ", "") == "".join(
        "".join(caption).split()
    )
    assert lines[0].y >= laid_out.offset[1] + laid_out.content.height - 1
    assert lines[-1].y + 1.2 * lines[-1].size <= laid_out.size[1]
    assert laid_out.content.height > 0.08 * min(laid_out.size)
    for each in lines:
        length = font_of(100, False, each.font).getlength(each.words) * each.size / 100
        assert length <= laid_out.size[0]


@pytest.mark.parametrize(
    ("line", "width", "lines"),
    [
        ("aaa bbb ccc ddd", 12, ["aaa bbb", "ccc ddd"]),
        ("abcdefghij", 8, ["abcde", "fghij"]),
        ("see example.org/heron", 20, ["see", "example.org/heron"]),
        ("example.org/heron", 14, ["example.org/", "heron"]),
        ("青鷺です。川にいる", 7, ["青鷺です。", "川にいる"]),
        ("青鷺。川辺", 2, ["青", "鷺。", "川辺"]),
    ],
)
def test_lines_are_balanced(line, width, lines):
    assert wrapped(line, len, width) == lines
