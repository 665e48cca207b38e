"""Endings, posters, themes, margins, captions and presets."""

from pathlib import Path

import numpy as np
import pytest
from helpers import ASSETS, BLUE, QUICK, RED, decode, drawing, frames_of, share_of, still_of
from PIL import Image, ImageDraw, ImageFilter

from mcmc_anim import animate
from mcmc_anim.options.tables import STYLES

WHITE, ORANGE, DARK_PAGE = (255, 255, 255), (240, 130, 30), (13, 17, 23)
OWN_FRAME = {"size": 240, "trim": False, "seed": 1}


def face(lettering, paper=(0, 0, 0, 0)):
    """An orange face with one dark and one white eye, and a bar of lettering beside it."""
    image = Image.new("RGBA", (240, 120), paper)
    pen = ImageDraw.Draw(image)
    pen.ellipse((10, 10, 110, 110), ORANGE)
    pen.ellipse((30, 40, 50, 60), "black")
    pen.ellipse((70, 40, 90, 60), "white")
    pen.rectangle((140, 50, 220, 70), lettering)
    return image


def contrast_ratio(first, second):
    light = [
        ((np.divide(each, 255) + 0.055) / 1.055) ** 2.4 @ (0.2126, 0.7152, 0.0722)
        for each in (first, second)
    ]
    return (max(light) + 0.05) / (min(light) + 0.05)


@pytest.mark.parametrize("ending", ["samples", "logo"])
@pytest.mark.parametrize("paper", [(0, 0, 0, 0), "white"], ids=str)
@pytest.mark.parametrize("lettering", ["black", "navy", "#555"])
def test_on_a_dark_page_lettering_reads_and_a_face_keeps_its_colours(lettering, paper, ending):
    last = still_of(animate(face(lettering, paper), theme="dark", ending=ending, **OWN_FRAME))[
        ..., :3
    ]
    assert last[2, 2].tolist() == [*DARK_PAGE]
    assert contrast_ratio(last[60, 180], DARK_PAGE) > 4.5
    assert (np.ptp(last[60, 180]) > 40) == (lettering == "navy")
    assert last[85, 60] == pytest.approx(ORANGE, abs=2)
    assert last[50, 40].max() < 25
    assert paper == "white" or last[50, 80].min() > 245


def test_a_dark_tile_does_not_swallow_its_white_letters():
    tile = Image.new("RGBA", (240, 240))
    ImageDraw.Draw(tile).rectangle((20, 20, 220, 220), "black")
    ImageDraw.Draw(tile).rectangle((100, 80, 130, 160), "white")
    last = still_of(animate(tile, theme="dark", **OWN_FRAME))[..., :3]
    assert contrast_ratio(last[50, 50], last[120, 115]) > 7
    assert max(contrast_ratio(each, DARK_PAGE) for each in last[50, 15:30]) > 2.5  # its rim


def test_channels_keep_their_colours_on_another_background():
    last = still_of(animate(face("black"), color="channels", background="black", **OWN_FRAME))
    assert last[85, 60, :3] == pytest.approx(ORANGE, abs=12)
    assert np.median(last[55:65, 150:210, :3], axis=(0, 1)).min() > 200


@pytest.mark.parametrize("style", [name for name in STYLES if name not in ("explain", "shimmer")])
def test_the_logo_ending_is_the_artwork_in_as_many_frames(style):
    frames = frames_of(
        animate(drawing(scale=2), style=style, ending="logo", frames=20, **OWN_FRAME)
    )
    film = animate(drawing(scale=2), style=style, ending="logo", frames=1, **OWN_FRAME)
    assert len(frames) == 20
    assert np.abs(still_of(film)[..., :3] - np.asarray(drawing(scale=2))).max() <= 2
    assert np.abs(frames[-1] - frames[-2]).mean() < 0.3


@pytest.mark.parametrize("options", [{"style": "explain"}, {"sampler": "mh,gibbs"}], ids=str)
def test_labelled_films_end_on_the_logo_too(options):
    exact, sampled = (
        still_of(animate(drawing(), ending=each, frames=5, seed=1, **options))
        for each in ("logo", "samples")
    )
    assert share_of(RED, exact, within=0) > 2 * share_of(RED, sampled, within=0)
    assert (exact[-20:] == sampled[-20:]).all()


def test_only_a_run_that_passed_earns_the_logo(cli, logo):
    stuck = ["--jump-rate", "0", "--chains", "1", "--seed", "1", "--frames", "5"]
    _, _, errors = cli(logo, "--ending", "logo", "-o", "a.png", *stuck)
    last = decode("a.png")[0][0]
    assert "ends on its samples" in errors
    assert min(share_of(RED, last), share_of(BLUE, last)) == 0


@pytest.mark.parametrize("options", [{}, {"style": "swarm"}, {"ending": "logo"}], ids=str)
def test_a_poster_loops_without_a_cut(options):
    frames = frames_of(animate(drawing(), poster=True, size=200, seed=1, **options))
    changes = np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))
    assert changes[0] == 0
    assert changes[:8].max() < np.abs(frames[0] - 255).mean() / 4


def test_a_morph_that_plays_once_ends_on_its_last_picture():
    pictures = [drawing(RED, RED), drawing(BLUE, BLUE)]
    last = still_of(animate(pictures, morph=True, loop=False, **QUICK))
    assert share_of(BLUE, last) > 0.1 > 0.001 > share_of(RED, last)


@pytest.mark.parametrize("size", [300, "400x100", "100x400"])
@pytest.mark.parametrize("margin", [0, 0.2])
def test_the_margin_is_the_least_empty_space(size, margin):
    last = still_of(animate(drawing(), size=size, margin=margin, seed=1))
    rows, columns = (last[..., 1] < 250).nonzero()
    gaps = [
        rows.min(),
        columns.min(),
        len(last) - 1 - rows.max(),
        last.shape[1] - 1 - columns.max(),
    ]
    assert 0 <= min(gaps) - margin * min(last.shape[:2]) < 5


def test_a_caption_is_literal_crisp_and_under_the_logo(refused, logo):
    plain, marked = (
        frames_of(animate(drawing(), caption=each, accent="red", **QUICK | {"size": 300}))
        for each in ("x2", "$x^2$")
    )
    gray = [(np.ptp(each[..., :3], axis=-1) < 9) & (each[..., 0] < 130) for each in (plain, marked)]
    assert (gray[1][0] == gray[1][-1]).all()
    assert gray[1][-1].sum() > 1.5 * gray[0][-1].sum() > 0
    assert (
        gray[1][-1].nonzero()[0].min()
        > (np.ptp(marked[-1, ..., :3], axis=-1) > 99).nonzero()[0].max()
    )
    assert "U+6F22" in refused(1, logo, "--caption", "漢")


@pytest.mark.parametrize(
    ("preset", "name", "size", "most"),
    [
        ("banner", "gif", (320, 1280), 1.5e6),
        ("banner --style dots", "gif", (320, 1280), 1e6),
        ("card", "gif", (640, 1280), 1e6),
        ("emoji", "gif", (128, 128), 128e3),
    ],
)
def test_presets(cli, preset, name, size, most):
    assert cli(ASSETS / "fox.png", "--preset", *preset.split(), "--seed", "1")[0] == 0
    with Image.open(f"fox-mh.{name}") as film:
        assert (film.height, film.width) == size
        assert film.n_frames <= (50 if preset == "emoji" else 101)
    assert Path(f"fox-mh.{name}").stat().st_size < most


@pytest.mark.parametrize(
    ("style", "name", "most"), [("wind", "a.gif", 1_500_000), ("shimmer", "a.svg", 300_000)]
)
def test_a_banner_of_a_photo_keeps_to_its_weight_unless_more_is_asked_for(style, name, most):
    noise = np.random.default_rng(0).integers(0, 200, (75, 300, 3), np.uint8)
    photo = Image.fromarray(noise).resize((1200, 300), Image.Resampling.BICUBIC)
    film = animate(photo, preset="banner", style=style, seed=1)
    assert film.save(name).bytes <= most < film.restyled(size="1280x320").save(name).bytes


def test_a_preset_gives_way(cli, logo):
    assert cli(logo, "--preset", "emoji", "-o", "a.mp4", "-o", "a.png", "--color", "red")[0] == 0
    assert (decode("a.mp4")[0][-1, 0, 0, 3], decode("a.png")[0][0, 0, 0, 3]) == (255, 0)
    assert cli(logo, "--preset", "slide", "--size", "64x48", "--no-poster")[0] == 0
    assert decode("logo-mh.mp4")[0].shape[1:3] == (48, 64)


def test_samples_follow_the_detail():
    counts = [
        animate(ASSETS / name, size=size).settings.samples
        for name, size in (("tide.png", 48), ("tide.png", 512), ("orbit.png", 512))
    ]
    assert 10_000 == counts[0] < counts[1] < counts[2]
    assert animate(ASSETS / "orbit.png", ending="logo").settings.samples == 10_000


def test_knocked_out_lines_stay_open_and_a_shadow_stays_soft():
    tile = Image.new("RGB", (240, 240), "white")
    ImageDraw.Draw(tile).rectangle((20, 20, 220, 220), "navy")
    for top in range(100, 130, 6):
        ImageDraw.Draw(tile).rectangle((80, top, 160, top + 1), "white")
    last = still_of(animate(tile, **OWN_FRAME))
    assert last[100:130:6, 85:155, 0].mean() > 170 > 20 > last[103:130:6, 85:155, 0].mean()

    sharp = drawing("black", "black", scale=2)
    shadow = Image.blend(
        sharp.filter(ImageFilter.GaussianBlur(3)), Image.new("RGB", sharp.size, "white"), 0.4
    )
    shaded = np.minimum(np.asarray(sharp), np.asarray(shadow))
    last = still_of(animate(shaded, **OWN_FRAME))
    assert last[shaded[..., 0] > 215, 0].min() > 120


@pytest.mark.parametrize("style", ["dots", "swarm", "lines"])
def test_no_small_mark_vanishes_in_a_transparent_gif(style):
    film = animate(
        ASSETS / "logo.png", style=style, size="128x128", background="transparent", seed=1
    )
    assert decode(film.save("a.gif").path)[0][2:, ..., 3].any(axis=(1, 2)).all()


@pytest.mark.parametrize("format", ["gif", "mp4"])
def test_max_bytes_uses_what_it_is_given(format):
    film = animate(drawing(), style="swarm", size="300x200", samples=5000, seed=1)
    limit = film.save(f"a.{format}").bytes // 2
    assert 0.9 * limit < film.save(f"a.{format}", max_bytes=limit).bytes <= limit
    assert len(decode(f"a.{format}")[0]) >= 75


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_square_coloured_picture_stays_a_tile_on_a_page(theme):
    icon = Image.new("RGB", (200, 200), ORANGE)
    ImageDraw.Draw(icon).rectangle((80, 50, 120, 150), "white")
    frames = frames_of(animate(icon, theme=theme, size=200, frames=10, seed=1))
    assert share_of(ORANGE, frames[-1]) > 0.7
    assert share_of(WHITE, frames[-1, 65:135, 88:112], within=15) > 0.95


def test_every_page_gets_the_same_samples():
    pages = [{"theme": "light"}, {"theme": "dark"}, {"background": "transparent"}]
    pages.append({"background": "teal"})
    traces = [animate(face("black"), samples=4000, seed=1, **page).trace for page in pages]
    assert all(np.array_equal(each.x, traces[0].x) for each in traces)


@pytest.mark.parametrize(
    ("options", "sampled"),
    [({}, False), ({"theme": "dark"}, True), ({"theme": "dark", "color": "red"}, False)],
    ids=str,
)
def test_white_parts_are_sampled_only_where_they_need_white_dots(options, sampled):
    trace = animate(face("black"), samples=4000, seed=1, **options).trace
    assert (np.hypot(trace.x - 80, trace.y - 50) < 8).any() == sampled


@pytest.mark.parametrize("style", ["dots", "density", "lines"])
def test_white_parts_of_a_transparent_film_build_up(style):
    frames = frames_of(
        animate(face("black"), style=style, background="transparent", frames=20, **OWN_FRAME)
    )
    eye = frames[:, 46:54, 76:84]
    assert eye[0, ..., 3].mean() < 128
    assert eye[-1].mean() > 220


def test_white_parts_stay_white_on_a_light_page():
    last = still_of(animate(face("black"), theme="light", **OWN_FRAME))
    assert last[46:54, 76:84].min() == 255


def test_a_large_ending_draws_a_vector_picture_again():
    Path("bars.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2400 200">'
        '<path d="M0 0h601v200H0zM1801 0h599v200h-599z"/></svg>'
    )
    film = animate("bars.svg", ending="logo", frames=1, size=2400, trim=False, seed=1)
    row = still_of(film)[100, 590:610, 0]
    assert np.count_nonzero((row > 40) & (row < 215)) == 0
