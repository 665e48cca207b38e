"""SVG films, played in a real browser beside the raster films."""

import io
import shutil
from base64 import b64encode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from helpers import ASSETS, BLUE, QUICKLY, RED, decode, drawing, still_of
from PIL import Image
from scipy import ndimage

from mcmc_anim import animate, animate_many
from mcmc_anim.common.fonts import bundled_font

SVG = "{http://www.w3.org/2000/svg}"
PAGES = {"light": "#ffffff", "dark": "#0d1117"}
OPTIONS = {"samples": 1000, "frames": 40, "fps": 20, "hold": 1, "size": "320x200", "seed": 1}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    # By default Chromium repaints only what changed, and smooths a dot that the repainted area cuts
    # a little differently. A screenshot would then depend on which frames were shown before it.
    repeatable = ["--disable-partial-raster"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=quiet + repeatable)
        yield launched
        launched.close()


def opened(browser, body, theme="light", **options):
    viewport = {"width": 320, "height": 200}
    page = browser.new_page(viewport=viewport, color_scheme=theme, offline=True, **options)
    page.set_content(
        f'<body style="margin:0;color-scheme:{theme};background:{PAGES[theme]}">{body}'
    )
    return page


def screenshot(page):
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).astype(int)


def at_seconds(browser, path, seconds, theme="light", **options):
    page, shots = opened(browser, Path(path).read_text("utf-8"), theme, **options), []
    for time in seconds:
        page.evaluate(
            "t => { s = document.querySelector('svg'); s.pauseAnimations(); s.setCurrentTime(t) }",
            time,
        )
        shots.append(screenshot(page))
    page.close()
    return shots


def difference(first, second):
    """Between blurred pictures, as a share of the ink in them."""
    first, second = (
        ndimage.gaussian_filter(each[..., :3] - each[0, 0, :3], (2, 2, 0), output=float)
        for each in (first, second)
    )
    return np.abs(first - second).sum() / (np.abs(first).sum() + np.abs(second).sum() + 1)


@pytest.mark.parametrize("theme", PAGES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sampler": "rejection", "ending": "logo", "poster": True},
        {"sampler": "stipple", "caption": "A caption", "margin": 0.1},
        {"style": "lines", "sampler": "gibbs"},
        {"style": "swarm"},
        {"style": "swarm", "sampler": "stipple"},
        {"sampler": "mh,dmol"},
        {"morph": True, "loop": False},
    ],
    ids=str,
)
def test_it_plays_as_the_raster_film_does_in_both_themes(browser, options, theme, monkeypatch):
    picture = drawing("black", RED, scale=3)
    picture = [picture, drawing(BLUE, "black", scale=3)] if "morph" in options else picture
    animate(picture, background="transparent", **OPTIONS, **options).save("film.svg")
    # The raster film gets the same mid-tones, which it would not with a theme.
    monkeypatch.setattr("mcmc_anim.film.for_either_page", lambda *_: True)
    frames, seconds = decode(
        animate(picture, theme=theme, **OPTIONS, **options).save("a.apng").path
    )
    middles, moments = np.cumsum(seconds) - np.divide(seconds, 2), [12, 24, -1]
    shots = at_seconds(browser, "film.svg", middles[moments].tolist(), theme)
    errors = [difference(shot, frame) for shot, frame in zip(shots, frames[moments], strict=True)]
    assert np.less(errors, [0.4, 0.3, 0.12]).all(), errors
    assert difference(shots[0], frames[-1]) > 2 * errors[-1]


@pytest.mark.parametrize("loop", [True, False])
def test_it_loops_after_its_hold_or_stays_finished(browser, loop):
    animate(drawing(), loop=loop, **OPTIONS).save("film.svg")
    start, held, later = at_seconds(browser, "film.svg", [0.32, 2.99, 3.32])
    assert difference(start, held) > 0.5
    assert (later == (start if loop else held)).all()


def test_it_plays_inside_an_img_and_follows_the_theme(browser):
    film = animate(drawing("black", "black"), background="transparent", loop=False, **OPTIONS)
    address = (
        "data:image/svg+xml;base64,"
        + b64encode(Path(film.save("a.svg").path).read_bytes()).decode()
    )
    page = opened(browser, f'<img src="{address}">', "dark")
    seen = {0}
    for _ in range(200):  # until it has been seen to change, and has filled with the lighter gray
        seen.add(int((screenshot(page)[..., 0] > 130).sum()))
        if max(seen) > 8000:
            break
        page.wait_for_timeout(30)
    assert max(seen) > 8000
    page.close()


@pytest.mark.parametrize(
    "options", [{}, {"ending": "logo", "poster": True}, {"style": "swarm"}], ids=str
)
def test_at_rest_it_is_the_finished_picture(browser, options):
    film = animate(drawing(scale=3), **OPTIONS, **options)
    film.save("film.svg")
    unplayed = np.asarray(Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path="film.svg")))))
    assert difference(unplayed.astype(int), still_of(film)) < 0.06
    for shot in at_seconds(browser, "film.svg", [0.2, 1.2, 1.9], reduced_motion="reduce"):
        assert difference(shot, still_of(film)) < 0.06


def test_one_frame_is_a_plain_still_of_circles():
    film = animate(drawing(), sampler="stipple", color="black", **OPTIONS | {"frames": 1})
    tags = [
        each.tag.removeprefix(SVG) for each in ElementTree.parse(film.save("a.svg").path).iter()
    ]
    assert tags.count("circle") == 1000
    assert not {"set", "animate", "image"} & set(tags)


def test_text_stays_text_and_no_markup_passes_through():
    name, caption = "a&b'.svg", '</text><script>"x" & $y$'
    Path(name).write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><script>secret()</script>'
        '<circle id="secret" cx="4" cy="4" r="3"/></svg>'
    )
    animate(name, ending="logo", **OPTIONS).save("a.svg")
    assert "secret" not in Path("a.svg").read_text("utf-8")
    assert ElementTree.parse("a.svg").findtext(f"{SVG}title").startswith("a&b', drawn")
    animate(name, caption=caption, font=bundled_font("DejaVuSerif"), **OPTIONS).save("a.svg")
    root = ElementTree.parse("a.svg").getroot()
    assert [each.text for each in root.iter(f"{SVG}text")] == [caption]
    assert "data:font/woff2" in root.findtext(f"{SVG}style")


@pytest.mark.parametrize("options", [["--style", "density"], ["--color", "channels"]], ids=str)
def test_what_would_be_a_stack_of_bitmaps_is_refused(refused, logo, options):
    assert "gif, mp4, webp" in refused(2, logo, *options, "-o", "a.svg")


def test_our_films_are_not_artwork_and_artwork_is_not_replaced(cli, refused):
    Path("in").mkdir()
    shutil.copy(ASSETS / "tide.svg", "in")
    for _ in range(2):
        assert len(animate_many("in", "in/", format="svg", samples=500, frames=4)) == 1
    assert "did not make" in refused(2, ASSETS / "fox.png", "-o", "in/tide.svg", *QUICKLY)


def test_max_bytes():
    film = animate(ASSETS / "fox.png", preset="banner", seed=1)
    limit = film.save("a.svg").bytes * 6 // 10
    assert 0.85 * limit < film.save("a.svg", max_bytes=limit).bytes <= limit
