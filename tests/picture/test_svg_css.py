"""An SVG that uses a feature is drawn as its twin is, which gets the same effect without it."""

import io
import subprocess
import sys

import numpy as np
import pytest
from helpers import SHARED, needs_shared
from PIL import Image

from mcmc_anim.errors import AnimationError
from mcmc_anim.picture.svg import draw

HTML = 'xmlns="http://www.w3.org/1999/xhtml"'
PAGE = 'viewBox="0 0 200 100"'


def svg(content, root=PAGE):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {root}>{content}</svg>'


def box(attributes="", inside=""):
    return f'<rect x="20" y="20" width="60" height="40" {attributes}>{inside}</rect>'


def styled(css, attributes=""):
    marked = box(f'id="i" class="a b" {attributes}')
    return f"<style><![CDATA[{css}]]></style><g>{marked}</g>"


def drawn(text):
    return np.asarray(draw(io.BytesIO(text.encode()), 200)[0].convert("RGBa"), int)


def assert_alike(text, twin):
    assert drawn(twin).any()
    assert (abs(drawn(text) - drawn(twin)).max(axis=2) > 8).mean() < 0.002


RED = box('fill="red"')
MAKE_RED = [
    "rect:not(.off) { fill: red }",
    ":root { fill: red }",
    "svg > g rect.a.b[x^='2']:nth-child(1) { FILL: RED }",
    "g:has(> .a) { fill: red }",
    "#i { fill: red } .a.b { fill: blue }",
    ":where(#i) { fill: blue } rect { fill: red }",
    "rect { fill: red !important } #i { fill: blue }",
    "rect { fill: red; fill: nonsense; fill: 3px; fill: }",
    "rect { fill: red } rect:hover, rect::before { fill: blue } rect:no-such { fill: blue }",
    "g { fill: red } rect { fill: blue; fill: unset }",
    "g { fill: red } rect { fill: blue; fill: var(--missing) }",
    "@import url(other.css); /* } */ rect { fill: /* blue */ red }",
    "@namespace s url(http://www.w3.org/2000/svg); s|rect { fill: red }",
    "@media (prefers-color-scheme: light) { rect { fill: red } }",
    "rect { fill: red } @media (prefers-color-scheme: dark), print { rect { fill: blue } }",
    "@media only screen and (min-width: 10em) and (orientation: landscape) { g { fill: red } }",
    "@media (100px < width <= 200px) { g { fill: red } }",
    "g { fill: red } @media (max-width: 99px) { g { fill: blue } }",
    "@media not print { @supports (fill: red) and (not (fill: bad)) { g { fill: red } } }",
    "@layer x, y; @layer y { rect { fill: red } } @layer x { #i { fill: blue } }",
    "rect { fill: red } @layer { #i { fill: blue } }",
    "@layer x { rect { fill: red !important } } #i { fill: blue !important }",
    "g { fill: blue; .a { &.b { @media screen { fill: red } } } }",
    "svg { --c: blue } g { --c: red } rect { fill: var(--c) }",
    "svg { --c: red; --d: var(--c) } g { --c: blue } rect { fill: VAR(--d) }",
    "g { --a: var(--b); --b: var(--a); fill: var(--a, var(--none, red)) }",
    "g { --r: 255 0; fill: rgb(var(--r) calc(1 - 1)) }",
    "@property --c { syntax: '<color>'; inherits: true; initial-value: red } g { fill: var(--c) }",
    "g { color: red } rect { color: currentcolor; fill: CURRENTCOLOR }",
    "g { fill: hsl(1turn, 100%, 50%) }",
    "g { fill: light-dark(#F00F, blue) }",
    "g { color-scheme: dark; fill: light-dark(blue, red) }",
    "g { color: red; fill: color-mix(in oklab, currentColor 100%, blue) }",
    "g { fill: url('#gone') red }",
    "g { fill: none; animation: .1s ease-in in forwards } @keyframes in { to { fill: red } }",
    "rect { animation: a .1s reverse both } @keyframes a { from { fill: red } to { fill: blue } }",
    "rect { fill: red; animation: a .1s } @keyframes a { 50% { opacity: 0 } }",
]
SAME_AS = {
    "fill: color-mix(in srgb, red 25%, blue)": 'fill="#4000bf"',
    "fill: color-mix(in srgb, red, transparent)": 'fill="red" opacity=".5"',
    "opacity: 50%": 'opacity=".5"',
    "stroke: red; stroke-width: calc(1rem / 2 + 2px)": 'stroke="red" stroke-width="10"',
    "transform: translate(10%, 1em) rotate(.05turn)": 'transform="translate(20 16) rotate(18)"',
    "transform: rotate(20deg); transform-origin: center": 'transform="rotate(20 100 50)"',
    "transform: rotate(20)": "",
    "transform: skewX(20deg) scaleY(150%)": 'transform="skewX(20) scale(1 1.5)"',
    "transform: rotateY(180deg); transform-origin: top": 'transform="matrix(-1 0 0 1 200 0)"',
    "scale: 2 1; rotate: 9deg; translate: 9px": 'transform="translate(9) rotate(9) scale(2 1)"',
    "rotate:30deg;transform-box:fill-box;transform-origin:50% 50%": 'transform="rotate(30 50 40)"',
    "translate:50%;scale:.5;transform-box:fill-box": 'transform="translate(40 10) scale(.5)"',
    "x: 50px; rx: 1em": 'transform="translate(30)" rx="16"',
    "filter: drop-shadow(1rem 9px 0 hsl(0deg 100% 50%))": 'filter="drop-shadow(16 9 0 red)"',
}
LINE = '<path d="M20 50h160" stroke="red" {}/>'
GRADIENT = '<linearGradient id="{}"><stop stop-color="{}"/></linearGradient>'
WORDS = '<text x="9" y="60" {}>{}</text>'
TWINS = [
    *((styled(css), RED) for css in MAKE_RED),
    *((box(f'style="{css}"'), box(plain)) for css, plain in SAME_AS.items()),
    (styled("rect { fill: red }", 'fill="blue"'), RED),
    (styled("#i { fill: blue }", 'style="fill: red"'), RED),
    (styled("rect { fill: red !important }", 'style="fill: blue"'), RED),
    (styled("rect { transform: none }", 'transform="scale(2)"'), box()),
    (styled("rect { fill: initial }", 'fill="red"'), box()),
    (f'<style media="print">rect {{ fill: blue }}</style>{RED}', RED),
    ('<g fill="red">' + box('fill="bad"') + "</g>", RED),
    (box('fill=" Red "'), RED),
    (box('fill="red" filter="url(#gone)" mask="url(#gone)" clip-path="url(#gone)"'), RED),
    ("<path style=\"d: path('M20 20h60v40H20z')\"/>", box()),
    (
        '<defs><g id="a">' + box('fill="var(--c, tan)"') + '</g><use id="b" href="#a"/></defs>'
        '<use href="#b" style="--c: red"/><use href="#a" x="70" style="--c: blue"/>',
        RED + box('fill="blue" transform="translate(70)"'),
    ),
    (
        '<g style="transform-box: fill-box; transform-origin: right bottom; scale: .5">'
        + box('transform="translate(20)"')
        + "</g>",
        '<rect x="70" y="40" width="30" height="20"/>',
    ),
    (
        WORDS.format(
            'style="font: italic bold 2rem/1 DejaVu Sans; text-transform: uppercase"', "ab"
        ),
        WORDS.format(
            'font-style="italic" font-weight="bold" font-size="32" font-family="DejaVu Sans"', "AB"
        ),
    ),
    (
        LINE.format('stroke-width="9" pathLength="4" stroke-dasharray="1" stroke-dashoffset=".5"'),
        LINE.format('stroke-width="9" stroke-dasharray="40" stroke-dashoffset="20"'),
    ),
    (
        '<g transform="scale(4)" stroke="red" stroke-width="8">'
        '<path d="M5 12.5h40" vector-effect="non-scaling-stroke"/></g>',
        LINE.format('stroke-width="8"'),
    ),
    (
        "<switch>"
        + box('systemLanguage="de"')
        + box('systemLanguage="fr, en-GB" fill="red"')
        + f"{box()}</switch>",
        RED,
    ),
    (
        f'<switch><foreignObject requiredExtensions="urn:ai">Data</foreignObject>{RED}</switch>',
        RED,
    ),
    (f'<switch><g requiredFeatures="urn:any">{RED}</g>{box()}</switch>', RED),
    (box("", '<set attributeName="fill" to="red"/>'), RED),
    (
        box(
            'style="fill: tan"',
            '<animate attributeName="fill" values="tan;red" dur=".1s" fill="freeze"/>',
        ),
        RED,
    ),
    (box('fill="red"', '<set attributeName="fill" to="blue" begin="click"/>'), RED),
    (
        box(
            "",
            '<animateTransform attributeName="transform" type="scale" to="2" '
            'dur=".1s" fill="freeze"/>',
        ),
        box('transform="scale(2)"'),
    ),
    (GRADIENT.format("g", "red") + GRADIENT.format("g", "blue") + box('fill="url(#g)"'), RED),
    (GRADIENT.format("é (1)", "red") + box("fill=\"url('#%C3%A9 (1)')\""), RED),
    ('<g id="a"/>' + box('mask="url(#a)" clip-path="url(#a)" filter="url(#a)"'), box()),
    (
        '<symbol id="s" viewBox="0 0 1 1" width="40" height="40"><rect width="1" height="1"/>'
        '</symbol><use href="#s"/>',
        '<rect width="40" height="40"/>',
    ),
    (
        '<line x1="1.25rem" x2="180" y1="50" y2="50" stroke="red" stroke-width="-5"/>',
        LINE.format(""),
    ),
    (WORDS.format('font-weight="680"', "ab"), WORDS.format('font-weight="bold"', "ab")),
    (
        RED + '<linearGradient id="g" gradientTransform="matrix(0 4 0 1 0 0)">'
        '<stop/><stop offset="1"/></linearGradient>' + box('fill="url(#g)"'),
        RED,
    ),
    # What we cannot draw does no harm where it would not show.
    (
        f'<foreignObject x="30" y="30" width="9" height="9"><p {HTML}>Hi</p></foreignObject>{RED}',
        RED,
    ),
    (f'<foreignObject width="99" height="99"><div {HTML}/></foreignObject>{RED}', RED),
    (f'<g display="none"><use href="b.svg#a"/><g mask="url(a)">{RED}</g></g>{RED}', RED),
]
ROOTS = [
    ('style="background: Navy"', '<rect width="200" height="100" fill="navy"/>' + box()),
    ('transform="scale(-1 1)"', box('transform="matrix(-1 0 0 1 200 0)"')),
    ('width="400" height="200" style="translate: 40px"', box('transform="translate(20)"')),
]


@pytest.mark.parametrize(("content", "twin"), TWINS, ids=range(len(TWINS)))
def test_drawn_as_its_plain_twin(content, twin):
    assert_alike(svg(content), svg(twin))


@pytest.mark.parametrize(("root", "twin"), ROOTS)
def test_css_on_the_page_as_a_whole(root, twin):
    assert_alike(svg(box(), f"{PAGE} {root}"), svg(twin))


def test_a_looping_animation_is_drawn_at_rest():
    css = "rect { animation: turn 1s infinite } @keyframes turn { to { rotate: 1turn } }"
    assert_alike(svg(styled(css)), svg(box()))
    assert "drawn at rest" in draw(io.BytesIO(svg(styled(css)).encode()), 64)[2][0]


DOUBLING = "".join(f"--v{n + 1}: var(--v{n}) var(--v{n});" for n in range(40))


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (
            f'<foreignObject width="99" height="99"><div {HTML} '
            'style="height: 100%; background: conic-gradient(red, blue)"/></foreignObject>',
            "angular gradient",
        ),
        (box('style="clip-path: circle(9px)"'), "clip-path: circle"),
        (box('style="mask-image: linear-gradient(red, transparent)"'), "mask: linear-gradient"),
        (box('fill="url(other.svg#paint)"'), "other.svg#paint"),
        (box('fill="rgb(from red b g r)"'), "rgb.from red"),
        (box('style="transform: perspective(9px) rotateX(9deg)"'), "perspective"),
        (box("style=\"offset-path: path('M9 9h9')\""), "offset-path"),
        (WORDS.format('style="text-shadow: 2px 2px red"', "ab"), "text-shadow"),
        (WORDS.format('style="transform-box: fill-box; rotate: 9deg"', "ab"), "transform-box"),
        (
            LINE.format('transform="scale(1 .5)" vector-effect="non-scaling-stroke"'),
            "vector-effect",
        ),
        (box('style="mix-blend-mode: plus-lighter"'), "plus-lighter"),
        (WORDS.format('font-variant="small-caps"', "ab"), "small-caps"),
        (styled("@scope (g) { rect { fill: red } }"), "@scope"),
        (
            styled(
                "g { opacity: 0; animation: a 1s infinite } @keyframes a { 50% { opacity: 1 } }"
            ),
            "animated",
        ),
        (
            box('opacity="0"', '<animate attributeName="opacity" values="0;1;0" dur="1s"/>'),
            "animated",
        ),
        (box("", '<animateMotion path="M0 0h50" dur="1s" fill="freeze"/>'), "animateMotion"),
        (styled(f"g {{ --v0: red; {DOUBLING} }}"), "1,000,000 characters"),
        (styled("g {" * 3000), "too deeply"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_refused_by_name(content, named):
    with pytest.raises(AnimationError, match=named):
        drawn(svg(f'<circle cx="150" cy="50" r="9"/>{content}'))


def test_a_drawing_without_a_page_is_whole_however_far_it_reaches():
    discs = '<circle cx="300" cy="300" r="200"/><circle cx="50000" cy="300" r="200"/>'
    _, (width, _), _ = draw(io.BytesIO(svg(discs, "").encode()), 200)
    assert width == pytest.approx(50200, rel=0.02)


def test_a_plain_svg_does_not_import_the_css_libraries():
    script = (
        "import io, sys; from mcmc_anim.picture.svg import draw;"
        f"draw(io.BytesIO({svg(RED).encode()}), 64);"
        "print({'tinycss2', 'cssselect2', 'coloraide', 'fontTools'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


@needs_shared
def test_public_files_look_as_in_a_browser():
    for path in sorted((SHARED / "browser").glob("*.svg")):
        if "conic" in path.name:
            with pytest.raises(AnimationError, match="angular gradient"):
                drawn(path.read_text())
            continue
        theirs = Image.open(path.with_suffix(".png")).convert("RGBA")
        ours = draw(io.BytesIO(path.read_bytes()), theirs.width)[0]
        a, b = (
            np.asarray(Image.alpha_composite(Image.new("RGBA", each.size, "white"), each), int)
            for each in (ours, theirs)
        )
        assert (abs(a - b).max(axis=2) > 48).mean() < 0.01, path.name
