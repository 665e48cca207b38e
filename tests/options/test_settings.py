from dataclasses import replace

import pytest

from mcmc_anim import Settings, UsageError
from mcmc_anim.options.stages import SamplingOptions


@pytest.mark.parametrize(
    "wrong",
    [{"frames": -4}, {"sampler": "gibs"}, {"style": "swarm"}, {"tau": 1}, {"font": "a.ttf"}],
    ids=str,
)
def test_settings_cannot_be_invalid(wrong):
    with pytest.raises(UsageError):
        Settings(**{"sampler": "mh", **wrong})
    with pytest.raises(UsageError):
        replace(Settings(), **wrong)


def test_a_stage_gets_only_its_own_options():
    options = Settings(thin="3", size="80x80").only(SamplingOptions)
    assert options.thin == 3
    assert not hasattr(options, "size")


def test_advice_names_only_what_was_given():
    assert Settings.choose({"sampler": "dmol", "tau": 2}).advice("dmol") == "try without --tau"
    assert "--" not in Settings.choose({"sampler": "rejection"}).advice("rejection")
