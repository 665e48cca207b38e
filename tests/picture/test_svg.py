import base64
import gzip
from pathlib import Path

import numpy as np
import pytest
from helpers import SHARED, density_of, distance, drawing, needs_shared, target_of

from mcmc_anim import picture

SHAPES = '<circle cx="30" cy="30" r="20"/><path d="M65 55h45v27H65z"/>'
SPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def svg(size='width="120" height="90"', content=SHAPES):
    return f"<svg {SPACES} {size}>{content}</svg>"


def saved(data):
    Path("logo.svg").write_bytes(data.encode() if isinstance(data, str) else data)
    return "logo.svg"


def declared(encoding):
    body = svg(content="<title>ロゴ</title>" + SHAPES)
    return f'<?xml version="1.0" encoding="{encoding}"?>{body}'.encode(
        encoding, "xmlcharrefreplace"
    )


FORMS = {
    "viewBox alone": svg('viewBox="0,0,120,90"'),
    "percent": svg('width="100%" height="100%" viewBox="0 0 120 90"'),
    "millimetres": svg('width="40mm" height="30mm" viewBox="0 0 120 90"'),
    "points, no viewBox": svg('width="90pt" height="67.5pt"'),
    "one side": svg('height="1em" viewBox="0 0 120 90"'),
    "tiny": svg('width="1.2" height=".9" viewBox="0 0 120 90"'),
    "vast": svg('width="12e6" height="9e6" viewBox="0 0 120 90"'),
    "size in the style": svg('style="width:120px;height:90px" viewBox="0 0 120 90"'),
    "style over attributes": svg('width="1mm" height="1mm" style="width:120px;height:90px"'),
    "no namespace": f'<svg viewBox="0 0 120 90">{SHAPES}</svg>',
    "packed": gzip.compress(svg().encode()),
    "mark and blank lines": b"\xef\xbb\xbf\r\n" + declared("utf-8"),
    "comment first": "<!-- <html> export -->\n" + svg(),
    "entities": '<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]>'
    f'<svg xmlns="&ns;" viewBox="0 0 120 90">{SHAPES}</svg>',
    "hidden link": svg(content='<image href="gone.png" display="none"/>' + SHAPES),
    **{name: declared(name) for name in ("utf-16", "iso-8859-1", "windows-1252", "shift_jis")},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_export_gives_the_same_target(form):
    clean = density_of(saved(svg()))
    assert distance(density_of(saved(FORMS[form])), clean) < 0.01


@pytest.mark.parametrize("page", [(300, 100), (400, 130), (301, 97)])
def test_a_coloured_page_is_paper_to_its_very_edge(page):
    content = '<rect width="100%" height="100%" fill="#123"/>'
    content += '<circle cx="50" cy="50" r="40" fill="white"/>'
    target = target_of(saved(svg('viewBox="0 0 {} {}"'.format(*page), content)))
    assert target.plot.width == pytest.approx(target.plot.height, abs=3)


@pytest.mark.parametrize(
    "paint",
    [
        'style="fill:#639;fill:color(display-p3 0.3737 0.2103 0.5791);"',
        'style="fill:light-dark(rgb(102, 51, 153), rgb(0, 0, 0))"',
        'style="fill:light-dark(var(--unset, #639), #000)"',
        'fill="var(--brand, red)"',
        'class="mark"',
        'fill="rgb(102 51 153 / 100%)"',
        'fill="hsl(270deg 50% 40%)"',
        'fill="oklch(0.4403 0.1603 303.37)"',
        'fill="rebeccapurple"',
    ],
)
def test_modern_css_colours(paint):
    sheet = "<style>:root { --brand: #639 } .mark { fill: var(--brand) }</style>"
    page = picture.load(saved(svg(content=f'{sheet}<rect width="120" height="90" {paint}/>')), 512)
    assert page.image.getpixel((9, 9)) == pytest.approx((102, 51, 153, 255), abs=1)


def test_sizes_are_css_pixels():
    assert picture.load(saved(FORMS["millimetres"]), 512).size == pytest.approx(
        (151.18, 113.39), 1e-3
    )


@pytest.mark.parametrize("size", ['width="900" height="1200"', ""])
def test_a_small_drawing_on_a_large_or_missing_page_keeps_its_detail(size):
    target = target_of(saved(svg(size)))
    assert target.grid.side * target.cell > 300
    assert target.grid.coordinates(np.zeros(2)) == pytest.approx((10, 10), abs=0.5)


def test_lettering_in_an_unknown_font_is_drawn():
    text = '<text x="5" y="60" font-size="40" font-family="No Such Font">Café σ</text>'
    assert (density_of(saved(svg(content=text))) > 0).mean() > 0.05


def test_lettering_that_no_font_has_is_named_and_not_drawn_as_boxes(refused):
    text = '<text y="60">é \U00050000</text>'
    assert "has the SVG's '\\U00050000' (U+50000);" in refused(1, saved(svg(content=text)))


def test_an_embedded_image_is_drawn(logo):
    address = "data:image/png;base64," + base64.b64encode(Path(logo).read_bytes()).decode()
    content = f'<image xlink:href="{address}" width="120" height="90"/>'
    assert distance(density_of(saved(svg(content=content))), density_of(logo)) < 0.06


@pytest.mark.parametrize(
    "element",
    [
        '<image href="{}" width="120" height="90"/>',
        '<image xlink:href="{}" width="120" height="90"/>',
        '<filter id="f"><feImage href="{}"/></filter><circle r="80" filter="url(#f)"/>',
    ],
)
@pytest.mark.parametrize("name", ["secret.png", "data:secret.png", "#secret.png"])
def test_a_linked_image_is_refused_by_name(refused, element, name):
    message = refused(1, saved(svg(content=element.format(name) + SHAPES)))
    assert name in message
    assert "embed" in message


def test_a_link_inside_an_embedded_svg_is_not_followed():
    drawing(paper="red").save("secret.png")
    inner = svg(content=f'<image href="{Path("secret.png").resolve()}" width="120" height="90"/>')
    address = "data:image/svg+xml;base64," + base64.b64encode(inner.encode()).decode()
    nested = density_of(
        saved(svg(content=f'<image href="{address}" width="120" height="90"/>{SHAPES}'))
    )
    assert distance(nested, density_of(saved(svg()))) < 0.01


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (svg()[:-20], "damaged"),
        (gzip.compress(svg().encode())[:-30], "damaged"),
        ("<notes/>", "not SVG"),
        (svg(content=SHAPES + "<foreignObject><p>Name</p></foreignObject>"), "convert it to paths"),
        (
            svg(content=SHAPES + "<flowRoot><flowPara>Name</flowPara></flowRoot>"),
            "convert it to paths",
        ),
        (svg(content=SHAPES + '<use href="other.svg#a"/>'), "other.svg#a"),
        (svg(content='<circle r="0"><animate attributeName="r" to="9"/></circle>'), "animated"),
        (svg(content=""), "blank"),
        (svg('width="1e999" height="1"'), "width"),
        (svg(content="<g>" * 5000 + "</g>" * 5000), "cannot be drawn"),
        (
            '<!DOCTYPE svg [<!ENTITY x SYSTEM "logo.svg">]>' + svg(content="<text>&x;</text>"),
            "damaged",
        ),
        (
            f'<!DOCTYPE svg [<!ENTITY e0 "ha">{BOMB}]>' + svg(content="<text>&e10;</text>"),
            "damaged",
        ),
        (gzip.compress(b"<svg>" + b" " * 51_000_000, 1), "50 MB"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_bad_svg(refused, data, cause):
    assert cause in refused(1, saved(data))


@needs_shared
def test_public_files(refused):
    folder = SHARED / "svg"
    for name in ("millimetres.svg", "packed.svgz", "percent.svg", "tiny-units.svg", "utf-16.svg"):
        assert distance(density_of(folder / name), density_of(folder / "clean.svg")) < 0.01
    assert target_of(folder / "lettering.svg").plot.width > 300
    assert "basn0g08.png" in refused(1, folder / "links-a-local-file.svg")
