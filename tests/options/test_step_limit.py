"""The limit on steps counts the thinning that a sampler really uses."""

import pytest
from helpers import drawing

from mcmc_anim import Settings, UsageError, animate
from mcmc_anim.options import work


@pytest.mark.parametrize("sampler", ["mh", "mala", "tempering"])
def test_automatic_thinning_counts(refused, logo, sampler):
    assert "each chain" in refused(2, logo, "-s", sampler, "--chains", "1", "-n", "10000000")


@pytest.mark.parametrize("options", [{"sampler": "nuts"}, {"sampler": "gibbs"}, {"textbook": True}])
def test_a_sampler_that_does_not_thin_may_use_every_step(monkeypatch, options):
    options = {"chains": 1, "burn_in": 0, "samples": 200, "seed": 1, **options}
    unlimited = animate(drawing(), **options).trace
    monkeypatch.setattr(work, "MOST_STEPS_IN_A_CHAIN", 200)
    assert (animate(drawing(), **options).trace.x == unlimited.x).all()
    with pytest.raises(UsageError, match="each chain"):
        animate(drawing(), **options | {"sampler": "mh", "textbook": False})


def test_many_chains_may_take_the_most_samples():
    work.limit_steps(Settings(samples=10_000_000), thin=22)
