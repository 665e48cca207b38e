from pathlib import Path

import numpy as np
import pytest
from helpers import QUICKLY
from made_fonts import variable_bar_font
from PIL import features

from mcmc_anim import picture
from mcmc_anim.common.fonts import bundled_font


def drawn(text, font=None):
    return picture.lettering(text, font, 512).image


def aspect(text):
    left, top, right, bottom = drawn(text).getbbox()
    return (right - left) / (bottom - top)


def test_text_is_literal_and_may_have_lines():
    assert aspect("$x^2$") > 1.5 * aspect("x2")
    assert aspect("HH\nHH") < aspect("HH") / 2 < aspect(r"HH\nHH")
    assert drawn("a\r\nb") == drawn("a\nb")
    assert drawn("e\u0301") == drawn("é")


def test_another_font():
    assert drawn("Hi", str(bundled_font("DejaVuSerif"))) != drawn("Hi")


def test_the_default_name(cli):
    assert cli("--text", "σ ∑ Привет", *QUICKLY)[0] == 0
    assert Path("text-mh.gif").exists()


def test_missing_characters_are_named(refused):
    message = refused(1, "--text", "ab漢c字")
    assert "'漢' (U+6F22), '字' (U+5B57)" in message


@pytest.mark.parametrize(
    ("font", "cause"), [("logo.png", "not a scalable"), ("gone.ttf", "No such")]
)
def test_bad_fonts(refused, logo, font, cause):
    assert cause in refused(1, "--text", "a", "--font", font)


@pytest.mark.parametrize("words", ["שלום", "سلام", "नमस्ते"])
def test_a_script_that_cannot_be_shaped_is_refused(refused, monkeypatch, words):
    monkeypatch.setattr(features, "check", lambda feature: False)
    assert "cannot shape" in refused(1, "--text", words)
    assert drawn("σ Привет é").getbbox()


def test_a_variable_font_opens_at_its_regular_weight():
    Path("thin.ttf").write_bytes(variable_bar_font())
    left, top, right, bottom = drawn("A", "thin.ttf").getbbox()
    assert (right - left) / (bottom - top) == pytest.approx(310 / 700, abs=0.01)


def test_long_text_gives_a_small_picture():
    for text in ("a\n" * 1000, "a" * 2000):
        assert max(drawn(text).size) < 2048
        assert np.asarray(drawn(text)).any()
