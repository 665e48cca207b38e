from itertools import count
from pathlib import Path

import pytest
from helpers import drawing
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from mcmc_anim.cli.command import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis mixes in the constants of whichever of our modules are loaded by then, so its examples
# would depend on the tests that ran before.
providers.is_local_module_file = lambda path: False


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def repeatable_fresh_seeds(monkeypatch):
    """A test that gives no seed must not fail now and then."""
    seeds = count(1001)
    monkeypatch.setattr("mcmc_anim.options.settings.fresh_seed", lambda: next(seeds))


@pytest.fixture
def logo():
    drawing().save("logo.png")
    return "logo.png"


@pytest.fixture
def cli(capsys):
    """Run the command in this process. Returns its exit code, output and errors."""

    def run(*arguments):
        code = main([str(each) for each in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def refused(cli):
    """Check that the command fails with one line and leaves the folder as it was."""

    def run(code, *arguments):
        before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
        actual, output, errors = cli(*arguments)
        assert (actual, output, errors.count("\n")) == (code, "", 1), errors
        assert {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()} == before
        return errors

    return run
