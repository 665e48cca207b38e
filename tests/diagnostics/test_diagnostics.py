import json
import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import QUICKLY, drawing, target_of

from mcmc_anim import CheckError, animate
from mcmc_anim.diagnostics.measures import Bins, worse_axis
from mcmc_anim.sampling.tiles import Tiles
from mcmc_anim.sampling.trace import Trace

STUCK = ["--jump-rate", "0", "--chains", "1", "--frames", "3", "--seed", "1"]


@pytest.mark.parametrize(
    "options",
    [
        {"chains": 4},
        {"chains": 5, "thin": 1, "samples": 3005},
        {"chains": 8, "jump_rate": 0},
        {"sampler": "gibbs", "chains": 2},
    ],
)
def test_ess_and_r_hat_agree_with_arviz(options):
    with warnings.catch_warnings(action="ignore"):
        import arviz
    film = animate(drawing(), seed=3, **options)
    axes = [axis.reshape(-1, options["chains"]).T for axis in (film.trace.x, film.trace.y)]
    assert film.diagnostics.ess == pytest.approx(min(arviz.ess(a) for a in axes), rel=1e-3)
    assert film.diagnostics.r_hat == pytest.approx(max(arviz.rhat(a) for a in axes), rel=1e-5)


@pytest.mark.parametrize("count", [1, 30, 5000])
def test_the_distance_of_independent_draws_agrees_with_simulation(count):
    target, rng = target_of(drawing()), np.random.default_rng(0)
    bins, exact = Bins(target.grid), Tiles(target.grid, target.grid.pmf)
    simulated = np.mean([bins.running_tv(exact.draw(count, rng), [count]) for _ in range(300)])
    assert bins.independent_tv(count) == pytest.approx(simulated, rel=0.02)


@pytest.mark.parametrize("samples", [1, 40, 400, 10_000])
def test_check_passes_default_runs(samples):
    films = [animate(drawing(), samples=samples, seed=seed) for seed in range(15)]
    assert [film.diagnostics.problem for film in films] == [None] * 15


def test_check_fails_a_stuck_chain(refused, logo):
    assert "try without --chains and --jump-rate" in refused(3, logo, "--check", *STUCK)
    with pytest.raises(CheckError, match="missed the target"):
        animate(logo, jump_rate=0, check=True, seed=1)


def test_a_failed_check_keeps_its_evidence(cli, logo):
    code, output, _ = cli(logo, "--check", "--json", "--save-samples", "s.csv", *STUCK)
    assert code == 3
    assert json.loads(output)["tv"] > 0.3
    assert [each["path"] for each in json.loads(output)["outputs"]] == ["s.csv"]
    assert sorted(path.name for path in Path().iterdir()) == ["logo.png", "s.csv"]


def test_without_check_a_miss_is_one_warning(cli, logo):
    code, _, errors = cli(logo, *STUCK)
    assert (code, errors.count("missed the target"), errors.count("\n")) == (0, 1, 2)
    assert cli(logo, "-q", *STUCK) == (0, "", "")


def test_json(cli, logo):
    _, output, _ = cli(logo, "--json", "-s", "mh,dmol,annealed", "-o", "a.gif", *QUICKLY)
    mh, dmol, annealed = map(json.loads, output.splitlines())
    figures = "input outputs sampler seed samples chains acceptance ess ess_tail r_hat divergences"
    assert list(mh) == [*figures.split(), "tv", "tv_iid", "seconds"]
    assert mh["outputs"] == [{"path": "a.gif", "bytes": Path("a.gif").stat().st_size}]
    assert (mh["input"], mh["seed"], mh["samples"]) == (logo, 1, 1500)
    assert dmol["kl"] < 0.1
    assert annealed["ess"] is annealed["r_hat"] is None


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_reports_repeat_and_replace_themselves(format):
    film, path = animate(drawing(), samples=300, seed=1), Path(f"report.{format}")
    film.save_report(path)
    first = path.read_bytes()
    film.save_report(path)
    assert path.read_bytes() == first
    assert len(first) > 10_000


def test_names_on_a_report_stay_text(cli, tmp_path):
    drawing().save("$x^{$ & 漢.png")
    assert cli(tmp_path / "$x^{$ & 漢.png", "--report", "r.svg", "-q", *QUICKLY) == (0, "", "")
    page = Path("r.svg").read_text("utf-8")
    assert "$x^{$ &amp; 漢.png: mh" in page
    assert tmp_path.name not in page
    for title in (
        "Target",
        "Samples",
        "Difference",
        "Traces",
        "Autocorrelation",
        "independent draws",
    ):
        assert title in page


def test_a_table_keeps_samples_of_a_small_range_apart():
    film = animate(formula="exp(-(x * 1e5)^2)", range=(-4e-5, 4e-5), samples=500, seed=1)
    film.save_samples("s.csv")
    film.save_samples("s.csv")  # it is still known as ours
    written = np.loadtxt("s.csv", delimiter=",", skiprows=1)[:, 2]
    assert np.abs(written - film.trace.x).max() < np.ptp(film.trace.x) / 1000


def test_a_trace_follows_the_axis_along_which_divergences_gather():
    points = np.random.default_rng(0).normal(size=(2000, 2))
    for axis in (0, 1):
        assert worse_axis(Trace(points, divergent=points[:, axis] < -2)) == axis
