"""Plots of formulas with poles, spikes, and tails that run off."""

import numpy as np
import pytest
from helpers import still_of
from known_densities import KNOWN

from mcmc_anim import Settings, animate
from mcmc_anim.scene.styles.explain.histogram import Histogram
from mcmc_anim.targets.input import from_formula


def curve_of(name):
    """Its x, and its height as a share of the plot's."""
    plot = from_formula(Settings(**KNOWN[name].options)).plot
    return plot.coordinates(plot.curve)[:, 0], 1 - plot.curve[:, 1] / plot.height


def test_a_narrow_spike_runs_off_the_top_and_leaves_the_rest_its_height():
    x, heights = curve_of("spike aside")
    assert x[heights == 1] == pytest.approx(1.2345, abs=0.01)
    assert heights.max() == 1
    assert np.interp(0, x, heights) > 0.5


def test_a_pole_runs_off_the_top():
    x, heights = curve_of("Jeffreys")
    assert heights[0] == heights[-1] == 1
    assert np.interp(0.5, x, heights) > 0.1


@pytest.mark.parametrize("name", ["IQ", "Cauchy", "far modes"])
def test_an_ordinary_peak_is_whole(name):
    assert 0.7 < curve_of(name)[1].max() < 0.9


def test_no_bar_counts_a_sample_beyond_the_plot():
    values = np.array([-7, -0.1, 0.5, 1.5, 1.6, 3, 80, 900])
    bars, *_ = Histogram(values, np.arange(4.0), 1, 0, 8, 100, np.uint32(0)).shapes(len(values))
    assert np.ptp(bars[0][..., 1], axis=1).tolist() == [1, 2, 0]


@pytest.mark.parametrize("style", ["dots", "density", "lines", "swarm"])
def test_a_tail_leaves_no_ink_on_the_edge(style):
    options = KNOWN["Cauchy in the plane"].options
    film = animate(**options, style=style, samples=3000, size="200x200", frames=3, seed=1)
    pixels = np.asarray(still_of(film))[..., :3]
    assert (pixels[[0, -1]] == 255).all()
    assert (pixels[:, [0, -1]] == 255).all()
