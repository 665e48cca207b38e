"""SVG files in programs that do not animate: editors, converters and plotters."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from urllib.request import urlopen
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from helpers import ASSETS, decode, drawing, run, still_of
from PIL import Image

from mcmc_anim import animate
from mcmc_anim.common.fonts import bundled_font
from mcmc_anim.output.formats.svg import embedded
from mcmc_anim.output.formats.svg.themes import hex_color

SVG = "{http://www.w3.org/2000/svg}"
OPTIONS = {"samples": 2000, "frames": 10, "size": 160, "seed": 1}


def gradient():
    picture = drawing(scale=2).convert("RGBA")
    pixels = np.array(picture)
    ink = pixels[..., :3].min(axis=-1) < 200
    pixels[..., 1] = np.where(ink, np.linspace(0, 190, picture.width), pixels[..., 1])
    return Image.fromarray(pixels)


def translucent():
    return drawing((220, 30, 40, 140), "black", (0, 0, 0, 0), "RGBA", scale=2)


CASES = {
    "flat": (drawing, {"ending": "logo", "poster": True}),
    "gradient": (gradient, {"ending": "logo", "poster": True, "background": "transparent"}),
    "translucent": (translucent, {"ending": "logo", "background": "transparent", "theme": "light"}),
    "photo": (lambda: ASSETS / "dusk.jpg", {"ending": "logo", "style": "swarm"}),
    "dark still": (drawing, {"frames": 1, "theme": "dark"}),
    "still of beads": (drawing, {"frames": 1, "style": "shimmer"}),
}


@pytest.mark.parametrize("program", ["inkscape", "rsvg-convert"])
@pytest.mark.parametrize("case", CASES)
def test_editors_draw_the_finished_picture(program, case):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    picture, options = CASES[case]
    film = animate(picture(), **OPTIONS | options)
    film.save("film.svg")
    subprocess.run([program, "film.svg", "-o", "drawn.png"], check=True, capture_output=True)
    drawn, expected = decode("drawn.png")[0][0], still_of(film)
    drawn, expected = (each * each[..., 3:] / 255 for each in (drawn, expected))
    assert np.abs(drawn - expected).mean() < 0.15 * np.abs(expected - expected[0, 0]).mean()


@pytest.mark.parametrize(("case", "kind"), [("gradient", "png"), ("photo", "jpeg")])
def test_links_and_pictures_are_of_the_kinds_that_every_program_reads(case, kind):
    picture, options = CASES[case]
    text = Path(animate(picture(), **OPTIONS | options).save("a.svg").path).read_text("utf-8")
    assert " href=" not in text
    assert set(re.findall(r'xlink:href="data:image/(\w+)', text)) == {kind}


@pytest.mark.parametrize(
    ("options", "pens"), [({"sampler": "stipple", "color": "black"}, 1), ({}, 5)], ids=str
)
def test_a_still_has_a_layer_for_each_ink_and_no_border(options, pens):
    film = animate(ASSETS / "fox.png", frames=1, samples=10_000, seed=1, **options)
    root = ElementTree.parse(film.save("plot.svg").path).getroot()
    layers = root.findall(f"{SVG}g")
    colors = [{each.get("class") for each in layer} for layer in layers]
    assert [len(each) for each in colors] == [1] * pens
    assert len(set.union(*colors)) == pens
    assert sum(len(layer.findall(f".//{SVG}circle")) for layer in layers) == 10_000
    assert [each.get("visibility") for each in root.iter(f"{SVG}rect")] == ["hidden"]


def test_a_small_ink_keeps_its_pen():
    picture = drawing(scale=3)
    picture.paste((0, 160, 0), (300, 30, 308, 38))
    film = animate(picture, frames=1, samples=10_000, seed=1)
    assert len(ElementTree.parse(film.save("plot.svg").path).getroot().findall(f"{SVG}g")) == 3


@pytest.mark.parametrize("options", [{}, {"style": "lines"}, {"max_bytes": 40_000}], ids=str)
def test_a_mode_that_the_chains_find_late_has_its_share(options):
    draws = np.random.default_rng(0).normal(size=(2, 30_000, 2))
    draws[:, 15_000:, 0] += 12
    limit = options.get("max_bytes")
    film = animate(draws=draws, style=options.get("style", "dots"), frames=8, size=300)
    film.save("film.svg", max_bytes=limit)
    Path("drawn.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_path="film.svg")))
    colored = np.ptp(decode("drawn.png")[0][0][..., :3], axis=-1) > 40
    early, late = (half.sum() for half in np.array_split(colored, 2, axis=1))
    assert early > 300
    assert late == pytest.approx(early, rel=0.3)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_it_ends_in_a_newline_and_stays_ours_in_git(ending):
    film = animate(drawing(), caption="two\nlines", **OPTIONS)
    written = Path(film.save("a.svg").path).read_bytes()
    assert written.endswith(b"</svg>\n")
    assert written.count(b"\n") == 1
    Path("a.svg").write_bytes(written.replace(b"\n", ending))
    assert Path(film.save("a.svg").path).read_bytes() == written


def test_a_font_with_an_unknown_table_is_embedded_in_silence(logo):
    from fontTools.ttLib import TTFont, newTable

    font = TTFont(bundled_font("DejaVuSerif"))
    font["ZZZZ"] = newTable("ZZZZ")
    font["ZZZZ"].data = b"1234"
    font.save("odd.ttf")
    options = "--caption Hi --font odd.ttf -n 500 --frames 3 --quiet -o a.svg"
    done = run(logo, *options.split())
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("shape", [(2, 900), (900, 2)])
def test_a_thin_rule_keeps_a_row_of_pixels_when_it_is_embedded(shape):
    address = embedded.image(np.full(shape, 0x80000080, np.uint32), 100, loss=0).address
    with urlopen(address) as file:
        assert sorted(Image.open(io.BytesIO(file.read())).size) == [1, 100]


def test_an_ink_may_be_clear_in_one_theme():
    assert hex_color(0) == "#000000"
    assert hex_color(0x33000033) == "#ff0000"
