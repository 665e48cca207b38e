"""Bubbles lie on samples, never overlap, keep to their patches and pack the logo evenly in time."""

import io
import re

import numpy as np
import pytest
import resvg_py
from helpers import ASSETS, RED, drawing, share_of, still_of
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree, distance

from mcmc_anim import animate
from mcmc_anim.common.distances import squared_distances
from mcmc_anim.scene.compose import draw, make_timeline
from mcmc_anim.scene.shapes import Swelling

RAMP = np.tile(np.linspace(230, 0, 200).astype(np.uint8), (120, 1))


def bubbles(*picture, **options):
    options = {"size": 240, "samples": 40_000, "seed": 1, **options}
    return animate(*picture, style="bubbles", **options)


def growth_of(film):
    """The discs in time, and where the run lies."""
    layout = make_timeline(film._runs, film.settings, film.settings).layout
    scene = draw(film._runs, layout)
    (swelling,) = next(scene.play()).pointers
    assert isinstance(swelling, Swelling)
    return swelling.growth, scene.placements[0]


@pytest.mark.parametrize("sampler", ["mh", "rejection"])
def test_discs_lie_on_samples_and_never_overlap(sampler):
    growth, placed = growth_of(bubbles(ASSETS / "fox.png", sampler=sampler))
    centres, radii = growth.discs[:2]
    assert KDTree(placed.view(placed.run.plotted.points)).query(centres)[0].max() < 1e-3
    gaps = distance.squareform(distance.pdist(centres)) - np.add.outer(radii, radii)
    np.fill_diagonal(gaps, 1)
    assert gaps.min() > 0
    assert max(growth.sizes) == 1


def test_discs_keep_within_their_patch():
    halves = np.full((120, 200, 3), 255, np.uint8)
    halves[20:100, 20:100] = 245, 135, 45
    halves[20:100, 100:180] = 225, 105, 30
    growth, placed = growth_of(bubbles(halves))
    (left, top), (right, bottom) = placed.view(placed.run.artwork.corners)
    x, y = growth.discs.centres.T
    room = np.abs([x - left, x - right, x - (left + right) / 2, y - top, y - bottom]).min(axis=0)
    assert (growth.discs.radii - room).max() < 0.5
    assert np.pi * np.square(growth.discs.radii).sum() > 0.78 * (right - left) * (bottom - top)


def test_large_discs_come_first_at_an_even_pace():
    growth, _ = growth_of(bubbles(ASSETS / "fox.png", frames=50))
    radii = growth.discs.radii
    assert radii[0] > 10 * radii[-1]
    assert growth.ends.max() == 49
    fifths, _ = np.histogram(growth.starts, 5, weights=radii**2 / np.square(radii).sum())
    assert fifths == pytest.approx(0.2, abs=0.04)


def test_a_thin_part_fills_as_early_as_a_thick_one():
    parts = np.full((120, 200), 255, np.uint8)
    parts[10:110, 10:16] = parts[10:110, 100:190] = 0
    growth, _ = growth_of(bubbles(parts, frames=50))
    thin = growth.discs.centres[:, 0] < 60
    areas = growth.discs.radii**2
    for part in (thin, ~thin):
        in_time = np.argsort(growth.starts[part], kind="stable")
        assert (np.diff(areas[part][in_time]) <= 0).all()
        early = np.average(growth.starts[part] < 23, weights=areas[part])
        assert early == pytest.approx(0.5, abs=0.12)


def test_a_posters_discs_pop_in_reverse():
    film = bubbles(drawing(), frames=50, poster=True)
    layout = make_timeline(film._runs, film.settings, film.settings).layout
    scene = draw(film._runs, layout)
    popping = [shapes[0].growth.at(shapes[0].frame) for shapes in scene.leaving.over]
    counts = [len(each.radii) for each in popping]
    assert counts[0] == len(growth_of(film)[0].starts) > 20 * counts[-1]
    assert counts == sorted(counts, reverse=True)
    assert np.median(popping[-3].radii) > 2 * np.median(popping[0].radii)


def test_one_colour_shows_tones_as_a_halftone():
    pixels = still_of(bubbles(RAMP, density="darkness", color="black", trim=False, frames=1))
    pale, middle, dark = (255 - part.mean() for part in np.array_split(pixels[..., 0], 3, axis=1))
    assert 1.3**2 * pale < 1.3 * middle < dark


def test_a_hairline_shows():
    picture = np.full((600, 600), 255, np.uint8)
    picture[50:250, 50:550] = 0
    picture[450, 50:550] = 0
    pixels = still_of(bubbles(picture, sampler="rejection", samples=150_000, trim=False, frames=1))
    assert (pixels[175:185, 25:215, 0].min(axis=0) < 230).mean() > 0.7
    assert (pixels[110:177] == 255).all()


def test_the_logo_ending_does_not_loosen_the_packing():
    plain, ending = (
        animate(drawing(), style="bubbles", ending=each, seed=1)._runs
        for each in ("samples", "logo")
    )
    assert len(ending.trace.points) == len(plain.trace.points)


def test_a_still_svg_has_a_true_circle_for_each_disc(tmp_path):
    growth, _ = growth_of(bubbles(drawing()))
    bubbles(drawing(), frames=1).save(tmp_path / "still.svg")
    text = (tmp_path / "still.svg").read_text()
    scale = float(re.search(r'viewBox="0 0 (\d+)', text)[1]) / 240
    radii = np.array(re.findall(r'<circle [^>]* r="([\d.]+)"', text), float) / scale
    assert np.sort(radii) == pytest.approx(np.sort(growth.discs.radii), abs=0.01)


def test_an_svg_film_swells_to_the_same_discs(tmp_path):
    film = bubbles(drawing(), size=400)
    film.save(tmp_path / "film.svg")
    text = (tmp_path / "film.svg").read_text()
    swollen = re.findall(r'href="#(\w+)"><animate [^>]*values="0;[\d;]*;(\d+)"', text)
    settled = dict(re.findall(r'href="#(\w+)" stroke-width="([\d.]+)"', text))
    assert {name for name, _ in swollen} == set(settled)
    assert all(abs(float(settled[name]) - int(width)) <= 0.5 for name, width in swollen)
    drawn = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=text)))).convert("RGB")
    assert share_of(RED, np.asarray(drawn)) > 0.05
    assert np.abs(np.asarray(drawn, int) - still_of(film)[..., :3]).mean() < 1.5


def test_squared_distances_are_exact():
    marked = np.random.default_rng(1).random((40, 70)) < 0.004
    expected = ndimage.distance_transform_edt(~marked).clip(max=12) ** 2
    assert squared_distances(marked, 12) == pytest.approx(expected)
