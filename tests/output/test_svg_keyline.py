"""A two-theme SVG ends in full colours, and has an outline on the page that it is not meant for."""

import io
import re
from base64 import b64decode
from pathlib import Path

import numpy as np
import pytest
import resvg_py
from PIL import Image, ImageDraw

from mcmc_anim import animate


def bar(fill, outline=None, width=1):
    picture = Image.new("RGBA", (600, 200))
    ImageDraw.Draw(picture).rectangle((100, 50, 500, 150), fill, outline, width)
    return picture


def banner(picture):
    return animate(picture, preset="banner", background="transparent", frames=10, seed=1)


def markup_of(film):
    return Path(film.save("a.svg").path).read_text()


def finished(markup, page):
    drawn = resvg_py.svg_to_bytes(svg_string=markup, background=page)
    return np.asarray(Image.open(io.BytesIO(bytes(drawn))).convert("L"))


def in_the_dark(markup):
    """As a browser with a dark theme reads it."""
    return re.sub(r"@media \(prefers-color-scheme:dark\)\{(.*?\})\}", r"\1", markup)


def test_either_theme_shows_on_either_page():
    light = markup_of(banner(bar("black")))
    dark = in_the_dark(light)

    def across(markup, page):
        return finished(markup, page)[160, 100:640]

    on_white = across(light, "#ffffff")
    assert on_white[-1] == 0
    assert np.count_nonzero((on_white > 0) & (on_white < 255)) <= 2  # the keyline is unseen
    assert across(dark, "#0d1117")[-1] > 220
    assert 2 <= np.count_nonzero(across(light, "#0d1117") > 200) <= 5
    assert 2 <= np.count_nonzero(across(dark, "#ffffff") < 60) <= 5


def test_ink_that_reads_on_the_other_page_gets_no_keyline():
    light = markup_of(banner(bar("#2e1191")))
    dark = in_the_dark(light)
    assert finished(light, "#0d1117")[160].max() > 200
    lightened = finished(dark, "#ffffff")[160]
    assert lightened.min() == lightened[640]


def test_an_embedded_keyline_leaves_no_fringe_on_its_own_page(monkeypatch):
    monkeypatch.setattr("mcmc_anim.output.formats.svg.artwork.outlines", lambda *_: None)
    picture = Image.new("RGBA", (600, 200))
    ImageDraw.Draw(picture).ellipse((100, 50, 500, 150), "black")
    row = finished(in_the_dark(markup_of(banner(picture))), "#0d1117")[160, :640]
    assert row[-1] > 220
    before_the_ink = row[: np.argmax(row > 200) - 1]
    assert before_the_ink.max() <= row[0] + 2


def test_a_fine_stroke_gets_a_finer_keyline():
    picture = Image.new("RGBA", (1200, 300))
    ImageDraw.Draw(picture).rectangle((100, 20, 103, 280), "black")
    ImageDraw.Draw(picture).rectangle((700, 20, 1100, 280), "black")
    row = finished(markup_of(banner(picture)), "#0d1117")[160] - 17.0
    fine, broad = row[:640].clip(min=0).sum(), row[640:].clip(min=0).sum()
    assert 0.35 * broad < fine < 0.7 * broad


def test_the_keyline_goes_round_all_of_a_shape_of_two_colours():
    picture = Image.new("RGBA", (600, 200))
    ImageDraw.Draw(picture).rectangle((100, 50, 300, 150), "black")
    ImageDraw.Draw(picture).rectangle((300, 50, 500, 150), "#e8452c")
    row = finished(markup_of(banner(picture)), "#0d1117")[160]
    assert row[:640].max() > 200
    assert row[640:].max() > 200


def test_a_nearly_opaque_fill_is_as_bright_in_both_themes():
    light = markup_of(banner(bar((255, 255, 0, 220), "black", 12)))
    dark = in_the_dark(light)
    assert finished(dark, "#0d1117")[160, 640] == finished(light, "#ffffff")[160, 640]


def test_a_richly_shaded_icon_is_small_and_keeps_its_colours_and_its_edge():
    rows, columns = np.mgrid[-1:1:600j, -1:1:600j]
    waves = np.dstack([np.sin(7 * rows * columns), np.cos(5 * rows), np.sin(9 * columns + rows)])
    picture = Image.fromarray((170 + 60 * waves).astype(np.uint8)).convert("RGBA")
    picture.putalpha(Image.fromarray(np.hypot(rows, columns) < 1).convert("L"))
    film = banner(picture)
    markup = markup_of(film)
    assert sum(map(len, re.findall(r'href="data:[^"]*"', markup))) < 45_000
    still = Image.open(film.restyled(theme="light", background="white").save("a.png").path)
    errors = np.abs(finished(markup, "#ffffff") - np.asarray(still.convert("L"), float))
    assert np.quantile(errors[35:285, 515:765], 0.99) < 8


def test_a_shaded_icon_with_a_rim_is_embedded_once_and_then_only_its_rim():
    rows, columns = np.mgrid[0:1:400j, 0:1:400j]
    shaded = np.dstack([20 + 200 * rows * columns, 60 * rows, 40 + 150 * columns])
    picture = Image.new("RGBA", (440, 440))
    picture.paste(Image.fromarray(shaded.astype(np.uint8)), (20, 20))
    light = markup_of(banner(picture))
    dark = in_the_dark(light)
    whole, rim = (
        Image.open(io.BytesIO(b64decode(each))).convert("RGBA")
        for each in re.findall(r'base64,([^"]*)"', light)
    )
    assert np.mean(whole.getchannel("A")) > 240
    assert np.mean(rim.getchannel("A")) < 15
    on_white, on_dark = finished(light, "#ffffff")[80], finished(dark, "#0d1117")[80]
    edge = np.argmax(on_white < 128)
    assert on_dark[edge] > on_white[edge] + 40
    assert np.array_equal(on_dark[edge + 8 : 700], on_white[edge + 8 : 700])


def test_a_shaded_icon_is_embedded_once_and_its_name_is_outlines():
    ramp = np.linspace(0, 1, 300)[:, None, None] * np.ones((1, 300, 1))
    shaded = (240, 120, 20) + ramp * (-20, -80, 140)
    picture = Image.new("RGBA", (900, 320))
    picture.paste(Image.fromarray(shaded.astype(np.uint8)), (10, 10))
    ImageDraw.Draw(picture).rectangle((400, 100, 880, 220), "black")
    markup = markup_of(banner(picture))
    (image,) = re.findall(r'<image [^>]*width="([\d.]+)" height="([\d.]+)"', markup)
    assert image[0] == image[1]  # the square alone
    row = finished(markup, "#ffffff")[160]
    assert np.count_nonzero(row == 0) / np.count_nonzero((row > 0) & (row < 250)) == pytest.approx(
        481 / 300, rel=0.02
    )
