"""The gust comes from outside, lands on the samples, and takes a poster with it."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import ASSETS, drawing, frames_of, shapes_in

from mcmc_anim import animate
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Dots
from mcmc_anim.scene.streaks import Streaks

BANNER = {"preset": "banner", "size": "480x120", "frames": 50}


def wind(picture=None, **options):
    picture = drawing() if picture is None else picture
    return animate(picture, **{"style": "wind", "samples": 4000, "seed": 1, **options})


def timeline_of(film):
    return make_timeline(film._runs, film.settings, film.settings)


def gust_of(timeline):
    return next(shapes_in(next(timeline.scene.play()).pointers, Streaks)).gust


def inked(frames):
    return (frames[..., :3] < 215).any(axis=-1)


@pytest.mark.parametrize("size", ["480x120", "120x480", "200x200"])
@pytest.mark.parametrize("sampler", ["mh", "rejection"])
def test_particles_start_beyond_the_canvas_and_land_on_their_samples(size, sampler):
    timeline = timeline_of(wind(size=size, sampler=sampler, margin=0.2))
    gust = gust_of(timeline)
    everyone = np.arange(len(gust.rests))
    offset = next(timeline.scene.play()).pointers[0].offset
    starts, ends = (gust.places(gust.distances(time, everyone), everyone) for time in (0, 1))
    canvas = timeline.layout.width, timeline.layout.height
    assert ((starts + offset < 0) | (starts + offset > canvas)).any(axis=1).all()
    (placed,) = timeline.scene.placements
    misses = np.abs(ends[:, None] + offset - placed.view(placed.points)).max(axis=2)
    assert misses.min(axis=1).max() < 0.01


def test_every_sample_lands_once_at_an_even_pace_behind_one_front():
    frames = timeline_of(wind(size="480x120", frames=50)).scene.play()
    landed = [
        [x for dots in shapes_in(f.lasting, Dots) for x in dots.centres[:, 0]] for f in frames
    ]
    fifths = [np.concatenate(landed[start : start + 10]) for start in range(10, 50, 10)]
    assert sum(map(len, landed)) == 4000
    assert all(800 < len(each) < 1200 for each in fifths)
    assert (np.diff([each.mean() for each in fifths]) > 0).all()


@pytest.mark.parametrize("size", ["480x120", "120x480"])
def test_streaks_fill_the_canvas_and_thin_out_before_its_edge(size):
    ever = inked(frames_of(wind(size=size, margin=0.2, frames=30))).any(axis=0)
    ever = ever if ever.shape[0] < ever.shape[1] else ever[::-1].T
    assert ever[:, :8].any()
    assert not ever[[0, -1]].any()
    assert not ever[:, [0, -1]].any()
    assert ever[:8, :240].mean() < ever[20:28, :240].mean() / 2
    assert ever[:, :240].mean() > 0.25


def test_a_poster_blows_away_downwind_with_no_cut():
    ink = inked(frames_of(wind(ASSETS / "logo.png", **BANNER)))
    poster = ink[0]
    assert (ink[-1] == poster).all()
    assert ink[1][poster].mean() > 0.85
    left, right = np.s_[:, :160], np.s_[:, 360:]
    assert ink[4][left][poster[left]].mean() < 0.4
    assert ink[4][right][poster[right]].mean() > 0.95
    assert ink[12][poster].mean() < 0.3
    assert (ink[12] & ~poster)[right].sum() > 100


def test_the_artwork_follows_the_front_and_overtakes_no_sample():
    options = BANNER | {"poster": False}
    exact, dots = (
        frames_of(wind(ASSETS / "logo.png", **options | {"ending": ending}))
        for ending in ("logo", "samples")
    )
    differs = (exact[-9] != exact[-1]).any(axis=-1)
    assert differs[:, :100].mean() < 0.005
    assert differs[:, 330:].mean() > 0.02
    assert (dots[-1] != exact[-1]).any(axis=-1)[:, :100].mean() > 0.02
    timeline = timeline_of(wind(ASSETS / "logo.png", **options))
    (placed,), (ending,) = timeline.scene.placements, timeline.endings
    gains = ending.mask.centres @ ending.mask.sweep
    for count, share in zip(placed.counts, ending.shares, strict=False):
        assert not (share + gains[count:] > 0).any()


def test_in_a_race_each_gust_keeps_to_its_panel():
    timeline = timeline_of(wind(sampler="mh,gibbs", size="400x200", margin=0.1))
    panels = next(timeline.scene.play()).pointers[0].shapes
    for panel, placed in zip(panels, timeline.scene.placements, strict=True):
        assert (np.ptp(panel.clip, axis=0) == np.ptp(placed.area, axis=0)).all()


def test_an_svg_slides_dashes_in_and_out_in_both_themes():
    wind(drawing("black", "black"), background="transparent", **BANNER).save("wind.svg")
    text = Path("wind.svg").read_text()
    slides = re.findall(r'"stroke-dasharray"[^>]*values="([^"]*)"', text)
    ways = {
        np.sign(int(patterns[-1].split()[1]) - int(patterns[0].split()[1]))
        for patterns in (each.split(";") for each in slides)
    }
    assert {-1, 1} <= ways
    for entry in set(re.findall(r'<path class="(c\d+)" d="M[^"]*q', text)):
        assert f".{entry}{{" in text
    assert "prefers-color-scheme:dark" in text


@pytest.mark.parametrize("samples", [1, 2, 30])
@pytest.mark.parametrize("frames", [1, 2, 9])
def test_few_samples_and_few_frames(samples, frames):
    film = wind(samples=samples, frames=frames, size=60, poster=True, ending="logo")
    film.save("few.svg")
    assert inked(frames_of(film))[-1].any()
