import numpy as np
import pytest
from helpers import ASSETS, drawing, frames_of, still_of
from PIL import Image
from scipy import ndimage, spatial

from mcmc_anim import animate
from mcmc_anim.sampling.hilbert import curve


def evenness(x, y, area):
    points = np.column_stack([x, y])
    nearest = spatial.cKDTree(points).query(points, 2)[0][:, 1]
    return np.median(nearest) / (1.075 * np.sqrt(area / len(points)))


def test_the_curve_visits_every_cell_by_single_steps():
    x, y = curve(4)
    assert len(set(zip(x, y, strict=True))) == 256
    assert (np.abs(np.diff(x)) + np.abs(np.diff(y)) == 1).all()


@pytest.mark.parametrize("shape", [(1, 1), (1, 30), (9, 9), (300, 200)])
def test_points_are_even_with_any_number_to_a_pixel_and_so_is_every_start(shape):
    trace = animate(np.zeros(shape, np.uint8), sampler="stipple", seed=1).trace
    assert evenness(trace.x, trace.y, np.prod(shape)) > 0.83
    for count in (100, 1000):
        assert evenness(trace.x[:count], trace.y[:count], np.prod(shape)) > 0.55


@pytest.mark.parametrize("name", ["orbit.png", "fox.png", "dusk.jpg"])
def test_it_beats_independent_draws_and_passes_the_check(name):
    figures = animate(ASSETS / name, sampler="stipple", seed=1, check=True).diagnostics
    assert (figures.samples, figures.ess, figures.r_hat) == (10_000, None, None)
    assert figures.tv_ratio < 0.25


def test_each_dot_can_be_seen():
    last = still_of(animate(drawing("black", "black"), sampler="stipple", samples=2000, seed=1))
    assert ndimage.label(last[..., 0] < 64)[1] > 1800


def test_one_colour_reproduces_a_photos_tones():
    photo = Image.open(ASSETS / "portrait.jpg").convert("L")
    options = {"color": "black", "density": "darkness", "trim": False, "size": max(photo.size)}
    last = still_of(animate(photo, sampler="stipple", seed=1, **options))[..., 0]
    tones = [ndimage.gaussian_filter(np.asarray(each, float), 10) for each in (last, photo)]
    assert np.abs(tones[0] - tones[1]).mean() < 8


def test_a_swarm_lands_and_then_settles():
    film = animate(
        drawing("black", "black"), sampler="stipple", style="swarm", samples=1000, seed=1
    )
    landed, settled = (ndimage.label(each[..., 0] < 64)[1] for each in frames_of(film)[[71, -1]])
    assert landed < 0.9 * settled
