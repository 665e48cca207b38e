"""The images and fonts inside an SVG, and the fonts that it only names."""

import base64
import gzip
import io
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from helpers import SHARED, drawing, needs_shared
from made_fonts import bar_font
from PIL import Image

from mcmc_anim import picture
from mcmc_anim.picture.svg import fonts


def svg(content):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 90">{content}</svg>'


def saved(content):
    Path("logo.svg").write_text(svg(content), "utf-8")
    return "logo.svg"


def loaded(content):
    return picture.load(saved(content), 120)


def box(content):
    """The extent of what is drawn, in the page's units."""
    image = loaded(content).image.getchannel("A").point(lambda alpha: alpha > 127)
    return pytest.approx(np.array(image.getbbox()) * 120 / image.width, abs=1.1)


def address(data, kind="application/octet-stream"):
    data = data.encode() if isinstance(data, str) else data
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def image(address):
    return f'<image href="{address}" width="120" height="90"/>'


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def face(data, more=""):
    return f"<style>@font-face{{font-family:'Our Brand';{more}src:url({address(data)})}}</style>"


LETTER = '<text x="10" y="80" font-size="100" font-family="our brand, serif">A</text>'
BAR = [10, 10, 60, 80]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "BMP", "TIFF", "GIF", "WEBP", "AVIF"])
def test_an_image_is_read_by_its_content(format):
    drawn = loaded(image(address(encoded(drawing(), format), "img/png"))).image
    assert np.abs(np.asarray(drawn.convert("RGB"), int) - drawing()).mean() < 4


def test_an_image_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 3
    drawn = loaded(image(address(encoded(drawing().rotate(180), "JPEG", exif=exif)))).image
    assert np.abs(np.asarray(drawn.convert("RGB"), int) - drawing()).mean() < 4


def test_an_unreadable_image_is_refused_if_it_would_show(refused):
    broken = image(address(b"hello", "image/png"))
    assert "an image in the SVG: not a picture" in refused(1, saved(broken))
    assert loaded(f'<defs>{broken}</defs><circle r="50"/>').image.getbbox()


@pytest.mark.parametrize(
    "embed", [address, lambda s: address(gzip.compress(s.encode())), lambda s: f"data:,{quote(s)}"]
)
def test_an_embedded_svg_is_prepared_like_any_other(embed):
    inner = svg('<rect width="120" height="90" fill="rgb(102 51 153)"/>')
    assert loaded(image(embed(inner))).image.getpixel((9, 9)) == (102, 51, 153, 255)
    assert box(image(embed(svg(face(bar_font()) + LETTER)))) == BAR


def test_no_link_is_followed_from_any_depth():
    drawing(paper="red").save("secret.png")
    content = image(Path("secret.png").resolve()) + '<path d="M10 10h50v70H10z"/>'
    for _ in range(3):
        content = image(address(svg(content)))
        assert box(content) == BAR


def test_svgs_embedded_without_end_name_the_limit(refused):
    content = '<circle r="50"/>'
    for _ in range(9):
        content = image(address(svg(content)))
    assert "limit of 4 levels" in refused(1, saved(content))


@pytest.mark.parametrize("form", ["ttf", "otf", "woff", "woff2"])
def test_an_embedded_font_goes_by_its_css_name(form):
    assert box(face(bar_font(form)) + LETTER) == BAR
    assert not loaded(face(bar_font(form)) + LETTER).notes


def test_the_rule_gives_an_embedded_font_its_weight():
    faces = face(bar_font(width=200)) + face(bar_font(), "font-weight:bold;")
    assert box(f'{faces}<g font-weight="bold">{LETTER}</g>') == BAR
    assert box(faces + LETTER) == [10, 10, 30, 80]


def test_the_subset_that_has_the_letters_is_chosen():
    faces = face(bar_font(width=200), "unicode-range:U+41;")
    faces += face(bar_font(character="\U00050000"), "unicode-range:U+50000;")
    assert box(faces + LETTER.replace(">A<", ">\U00050000<")) == BAR


def test_a_damaged_or_linked_font_gets_a_substitute():
    Path("bar.ttf").write_bytes(bar_font())
    linked = "<style>@font-face{font-family:'Our Brand';src:url(bar.ttf)}</style>"
    for rule in (face(bar_font("woff2")[:90]), linked):
        assert "our brand is not installed" in loaded(rule + LETTER).notes[0]


@pytest.mark.parametrize(
    ("family", "stand_in"),
    [
        ("Arial", "Liberation Sans"),
        ("Helvetica-Bold", "Liberation Sans"),
        ("TimesNewRomanPSMT", "Liberation Serif"),
        ("'Noto Sans', 'Courier New'", "Liberation Mono"),
        ("EB Garamond", "Liberation Serif"),
        ("Fira Code", "DejaVu Sans Mono"),
        ("Unheard Of", "Liberation Sans"),
        ("Unheard Of, serif", "Liberation Serif"),
        ("liberation mono", None),
        ("sans-serif", None),
    ],
)
def test_a_missing_font_falls_to_its_twin_or_class(monkeypatch, family, stand_in):
    present = {"Liberation Sans", "Liberation Serif", "Liberation Mono", "DejaVu Sans Mono"}
    monkeypatch.setattr(fonts, "_installed", lambda names: names & present)
    notes = loaded(f'<g font-family="{family}"><text x="9" y="50">Hi</text></g>').notes
    first = family.split(",")[0].strip("'")
    assert notes == (f"{first} is not installed, so {stand_in} stands in",) * bool(stand_in)


def test_an_installed_font_needs_no_note():
    assert not loaded('<text y="50" font-family="DejaVu Sans">Hi</text>').notes


@pytest.mark.parametrize(
    "place", ['x="5"', 'x="50%" text-anchor="middle"', 'x="115" text-anchor="end"']
)
def test_a_substitute_is_not_cut_off(place):
    text = f'<text {place} y="50" font-family="Unheard Of">HHHHHHH</text>'
    fitted = loaded(f'<g font-size="30">{text}</g>')
    columns = (np.asarray(fitted.image)[..., 3] > 60).sum(axis=0)
    stems = np.diff(columns > columns.max() / 2, prepend=False, append=False).sum() // 2
    assert stems == 14
    assert "smaller" in fitted.notes[1]


@needs_shared
@pytest.mark.parametrize("name", ["embedded-font", "image-bmp", "image-odd-type"])
def test_public_files(name):
    with Image.open(SHARED / "browser" / f"{name}.png") as file:
        browser = file.convert("RGBA")
    ours = picture.load(SHARED / "browser" / f"{name}.svg", browser.width).image
    white = Image.new("RGBA", browser.size, "white")
    ours, browser = (
        Image.alpha_composite(white, each.resize(white.size)) for each in (ours, browser)
    )
    assert np.abs(np.asarray(ours, int) - browser).mean() < 1
