"""The default film: its pace, its walkers, and dots that fit their place."""

import numpy as np
import pytest
from helpers import ASSETS, SHARED, drawing, frames_of, needs_shared, shapes_in, still_of
from PIL import Image, ImageDraw
from scipy import ndimage

from mcmc_anim import animate
from mcmc_anim.scene.compose import make_timeline
from mcmc_anim.scene.shapes import Dots, Lines
from mcmc_anim.scene.space.outline import clearance

NOISE = np.random.default_rng(0).integers(0, 200, (60, 80, 3), np.uint8)


def timeline_of(picture, **options):
    film = animate(picture, seed=1, **options)
    return make_timeline(film._runs, film.settings, film.settings)


@pytest.mark.parametrize(
    ("picture", "options"),
    [
        (drawing(), {}),
        (drawing(), {"sampler": "rejection", "dot_size": 1}),
        (drawing(), {"sampler": "gibbs", "color": "teal"}),
        (drawing(), {"sampler": "stipple", "samples": 2000}),
        (ASSETS / "orbit.png", {"sampler": "hmc", "samples": 5000}),
        (NOISE, {"samples": 20_000}),
    ],
)
def test_every_fifth_adds_its_share_of_the_ink(picture, options):
    frames = frames_of(animate(picture, seed=1, frames=20, size=200, **options))[..., :3]
    ink = np.abs(frames - frames[0, 0, 0].astype(int)).sum(axis=(1, 2, 3))[3::4]
    fifths = np.diff(ink, prepend=0) / ink[-1]
    assert len(fifths) == 5
    assert 0.08 < fifths.min() <= fifths.max() < 0.35


@pytest.mark.parametrize("sampler", ["mh", "gibbs"])
def test_walkers_go_slowly_along_real_chains_until_the_last_fifth(sampler):
    timeline = timeline_of(drawing(), sampler=sampler, samples=4000)
    (placed,) = timeline.scene.placements
    frames = list(timeline.scene.play())
    heads = np.array([list(shapes_in(each.pointers, Dots))[-1].centres for each in frames[:85]])
    assert 2 < heads.shape[1] < 8
    assert 0 < np.median(np.linalg.norm(np.diff(heads, axis=0), axis=-1)) < 25

    # A dot that appears as a head goes by is a sample, and such samples follow on in a chain.
    points = placed.view(placed.run.plotted.points)
    ends = [next(shapes_in(each.pointers, Lines)).ends for each in frames[:85]]
    ends = np.unique(np.concatenate(ends), axis=0) + next(iter(frames[0].pointers)).offset
    passed = np.isin(points.round(6) @ (1, 1j), ends.round(6) @ (1, 1j))
    chains = placed.run.trace.chains
    assert (passed[chains:] & passed[:-chains]).sum() > 0.6 * passed.sum() > 10
    assert not list(shapes_in(frames[-1].pointers, Dots))


@pytest.mark.parametrize(("format", "stay"), [("mov", True), ("apng", True), ("gif", False)])
def test_walkers_leave_a_transparent_film_early_only_if_they_would_bloat_it(format, stay):
    film = animate(drawing(), background="transparent", samples=2000, seed=1)
    late = list(film.timeline(format).scene.play())[80]
    assert any(True for _ in shapes_in(late.pointers, Dots)) == stay


def test_every_sample_is_drawn_once():
    (placed,) = timeline_of(drawing(), samples=3000).scene.placements
    assert placed.counts[-1] == 3000
    assert sorted(placed.points.tolist()) == sorted(placed.run.plotted.points.tolist())


def test_clearance_is_the_distance_to_the_edge():
    picture = Image.new("RGB", (1600, 1600), "white")
    ImageDraw.Draw(picture).ellipse((100, 100, 1499, 1499), "black")
    (placed,) = timeline_of(picture.reduce(2), samples=3000, frames=1).scene.placements
    corners = placed.view(placed.run.artwork.corners)
    from_centre = np.hypot(*(placed.view(placed.points) - corners.mean(axis=0)).T)
    true = (np.ptp(corners[:, 0]) / 2 - from_centre).clip(0, 12)
    found = clearance(placed.run.artwork, placed.view, placed.points, np.full(3000, 12))
    assert np.abs(found - true).max() < 1


def test_the_last_frame_has_a_clean_edge_and_a_solid_inside():
    picture = Image.new("RGB", (800, 400), "white")
    ImageDraw.Draw(picture).rectangle((50, 150, 750, 250), "black")
    ink = 1 - still_of(animate(picture, seed=1))[..., 0] / 255
    assert ink[:, 60:-60].sum(axis=0).std() < 0.3  # pixels by which the bar's height varies


@needs_shared
def test_a_small_shadow_makes_no_blots():
    dark = still_of(animate(SHARED / "marks" / "small-shadow.png", seed=1))[..., 0] < 70
    exact = still_of(animate(SHARED / "marks" / "small-shadow.png", seed=1, ending="logo"))
    letters = ndimage.binary_dilation(exact[..., 0] < 128, iterations=2)
    assert dark.sum() > 5000
    assert (dark & ~letters).sum() < 15


@needs_shared
def test_white_words_on_a_texture_stay_open():
    def white(**options):
        pixels = still_of(animate(SHARED / "marks" / "white-on-texture.jpg", seed=1, **options))
        height, width = pixels.shape[:2]
        return pixels[height * 6 // 10 : height * 8 // 10, width // 5 : -width // 5, 0] > 130

    assert white()[white(ending="logo")].mean() > 0.5
