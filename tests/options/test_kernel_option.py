import pickle
from functools import partial

import pytest

from mcmc_anim import Settings, UsageError
from mcmc_anim.options.sample_count import most_samples
from mcmc_anim.options.sampler_choice import OwnKernel
from mcmc_anim.options.tables import SAMPLERS


def walk(x, log_p, rng, width=1):
    return x + width * rng.normal(size=x.shape)


def test_each_kernel_is_a_panel_that_a_worker_can_be_sent():
    settings = Settings.choose({"kernel": [walk, partial(walk, width=0.5)], "style": "explain"})
    panels = pickle.loads(pickle.dumps(settings)).panels
    assert [each.label for each in panels] == ["walk", "walk-0.5"]
    assert isinstance(panels[0].sampler, OwnKernel)
    assert panels[0].sampler.step is walk
    assert most_samples(settings) == settings.samples


@pytest.mark.parametrize(
    ("options", "chains"),
    [({}, 4), ({"textbook": True}, 1), ({"samples": 3}, 3), ({"chains": 9}, 9)],
)
def test_a_kernel_has_few_chains(options, chains):
    assert Settings.choose({"kernel": walk, **options}).panels[0].options.chain_count == chains


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sampler": "mh"}, "kernel= or sampler=, not both"),
        ({"draws": [1, 2, 3]}, "kernel= or draws=, not both"),
        ({"step_size": 0.1}, "--step-size works with .* not with kernel="),
        ({"style": "swarm"}, "swarm works with .* not with kernel="),
        ({"kernel": "mh"}, "kernel= cannot be 'mh': use a function"),
        ({"kernel": []}, "use a function"),
    ],
)
def test_what_a_kernel_cannot_use_is_refused(options, cause):
    with pytest.raises(UsageError, match=cause):
        Settings.choose({"kernel": walk, **options})


def test_a_sampler_gets_the_chains_that_it_needs(monkeypatch):
    monkeypatch.setitem(SAMPLERS, "mh", SAMPLERS["mh"]._replace(least_chains=6))
    for options, chains in [({}, 32), ({"textbook": True}, 6), ({"samples": 6}, 6)]:
        assert Settings.choose(options).chain_count == chains
    race = Settings.choose({"sampler": "mh,gibbs", "textbook": True})
    assert [each.options.chain_count for each in race.panels] == [6, 1]
    for name in ("chains", "samples"):
        with pytest.raises(UsageError, match=f"mh needs at least 6 chains, so --{name} cannot"):
            Settings.choose({name: 5})
