import numpy as np
import pytest
from helpers import ASSETS, input_of
from scipy import ndimage

from mcmc_anim import Settings
from mcmc_anim.sampling.run import run_panel


def annealed(logo, samples):
    return run_panel(
        Settings(sampler="annealed", samples=samples, seed=1).panels[0], [[logo]], False
    )


def misplaced(run):
    """Total variation over pieces, density levels and distances to the edge."""
    pmf, (x, y) = run.plot.pmf, run.plotted.points.astype(int).T
    excess = np.bincount(y * pmf.shape[1] + x, minlength=pmf.size) / len(x) - pmf.ravel()
    depth = ndimage.distance_transform_edt(np.pad(pmf, 1))[1:-1, 1:-1]
    groupings = ndimage.label(pmf, np.ones((3, 3)))[0], 8 * pmf / pmf.max(), depth.clip(max=8)
    labels = (np.ceil(each).astype(int).ravel() for each in groupings)
    return [np.abs(np.bincount(each, excess)).sum() / 2 for each in labels]


@pytest.fixture(scope="module")
def fox():
    return annealed(input_of(ASSETS / "fox.png"), 300_000)


def test_little_mass_is_misplaced(fox):
    assert max(misplaced(fox)) < 0.0025


def test_the_states_run_from_noise_to_the_samples_in_ever_shorter_moves(fox):
    states = fox.plotted.record.states
    assert states[0].std(axis=0) == pytest.approx(np.ptp(states[0], axis=0) / 12**0.5, rel=0.02)
    assert np.abs(states[-1] - fox.plotted.points[: states.shape[1]]).max() < 1
    travel = np.linalg.norm(states[-1] - states[len(states) // 2], axis=1)
    assert np.quantile(travel, 0.99) < fox.plot.side / 5
