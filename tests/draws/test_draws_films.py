"""--draws, from the command to the film."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import ASSETS, RED, SHARED, drawing, needs_shared, share_of, still_of

from mcmc_anim import CheckError, animate
from mcmc_anim.draws import read_draws
from mcmc_anim.targets.input import from_draws

NORMAL = np.random.default_rng(0).normal(size=(4, 1000, 2))


def blue(pixels):
    return pixels[..., 2] - pixels[..., 0] > 25


@pytest.mark.parametrize("style", ["dots", "trails", "lines", "density", "explain"])
@pytest.mark.parametrize("target", [{}, {"formula": "gaussian"}], ids=str)
def test_every_style_plays_them(style, target):
    film = animate(draws=NORMAL, style=style, frames=5, size=300, check=True, **target)
    assert blue(still_of(film)).mean() > 0.02
    assert (film.diagnostics.tv is None) == (not target)
    assert film.diagnostics.ess == pytest.approx(4000, rel=0.25)


@pytest.mark.parametrize("options", [{}, {"color": "channels"}, {"sampler": "annealed"}], ids=str)
@pytest.mark.parametrize("name", ["s.csv", "s.npz"])
def test_our_own_samples_come_back_whole(name, options):
    original = animate(drawing(), samples=2001, seed=1, **options)
    original.save_samples(name)
    again = animate(draws=name, frames=2).trace
    order, before = (
        np.lexsort((again.draw, again.chain)),
        np.lexsort((original.trace.draw, original.trace.chain)),
    )
    for column in ("chain", "draw", "x", "y", "r", "g", "b"):
        assert getattr(again, column)[order] == pytest.approx(
            getattr(original.trace, column)[before], abs=1e-4
        )


def test_they_lie_on_their_picture_the_right_way_up():
    animate(drawing(), samples=5000, seed=1).save_samples("s.csv")
    for picture in ([drawing()], []):
        last = still_of(animate(*picture, draws="s.csv", check=True))
        assert share_of(RED, last[: len(last) // 2], 40) > 0.05


def test_the_check_compares_them_with_a_target_or_with_each_other():
    with pytest.raises(CheckError, match="should have"):
        animate(draws=0.7 * NORMAL, formula="gaussian", check=True)
    with pytest.raises(CheckError, match="R-hat"):
        animate(draws=NORMAL + 2 * np.arange(4)[:, None, None], check=True)


def test_an_outlier_does_not_shrink_the_rest():
    far = NORMAL.copy()
    far[0, 7] = 1e9
    usual, with_it = (
        blue(still_of(animate(draws=each, frames=1))).mean() for each in (NORMAL, far)
    )
    assert with_it > usual / 2


def test_the_command_takes_a_file_a_chain_and_never_replaces_one(cli, refused):
    for chain, draws in enumerate(NORMAL[:2]):
        np.savetxt(
            f"c{chain}.csv", draws[: 900 + chain], delimiter=",", header="mu,tau", comments=""
        )
    files = ["--draws", "c0.csv", "--draws", "c1.csv", "--frames", "3"]
    line = json.loads(cli(*files, "--json", "--report", "r.png")[1])
    assert (line["samples"], line["chains"], line["tv"], line["sampler"]) == (
        1801,
        2,
        None,
        "draws",
    )
    assert Path("c0-draws.gif").exists()
    assert cli(*files, "--columns", "tau", "--report", "r.png")[0] == 0
    assert "an input" in refused(2, *files, "--save-samples", "c1.csv", "--overwrite")
    assert "samples nothing" in refused(2, *files, "--thin", "2")
    assert "--draws" in refused(2, *files, "--style", "swarm")


@needs_shared
@pytest.mark.parametrize("name", ["fox-v1.csv", "fox-v1.npz"])
def test_stored_files_of_version_1_open(name):
    film = animate(ASSETS / "fox.png", draws=SHARED / "stored" / name, check=True)
    assert len(film.trace) == len((SHARED / "stored" / "fox-v1.csv").read_text().splitlines()) - 1


def test_one_column_of_our_own_table_keeps_its_shape():
    animate(drawing(), samples=5000, seed=1).save_samples("s.csv")
    draws = read_draws(["s.csv"], ["x"])
    coloured, plain = (
        from_draws(each, "s").target.grid for each in (draws, draws._replace(rgb=None))
    )
    assert np.array_equal(coloured.pmf, plain.pmf)
    assert coloured.cell_size == plain.cell_size


@pytest.mark.parametrize(
    ("names", "formula"),
    [
        ("ab", "exp(-(b-5)^2/2 - a^2/2)"),
        ("ab", "exp(-a^2/2 - (b-5)^2/2)"),
        ("ab", lambda b, c: np.exp(-((b - 5) ** 2) / 2 - c**2 / 2)),
        ("yx", "exp(-y^2/2 - (x-5)^2/2)"),
        ("pq", "exp(-x^2/2 - (y-5)^2/2)"),
    ],
)
def test_columns_stand_for_the_variables_of_their_names(names, formula):
    first, second = names
    draws = {first: NORMAL[..., 0], second: NORMAL[..., 1] + 5}
    film = animate(draws=draws, columns=[first, second], formula=formula)
    assert film.diagnostics.problem is None


@pytest.mark.parametrize("formula", ["exp(-(t-5)^2/2 - x^2/2)", "exp(-(y-5)^2/2 - z^2/2)"])
def test_arrays_and_saved_samples_keep_their_order_whatever_the_variables(formula):
    animate(formula=formula, samples=3000).save_samples("s.csv")
    assert animate(formula=formula, draws="s.csv").diagnostics.problem is None
    assert animate(formula=formula, draws=NORMAL + np.array([5, 0])).diagnostics.problem is None


def test_the_user_is_told_that_a_column_was_taken_for_weights():
    height, other = NORMAL[0].T
    assert "weight" in " ".join(animate(draws={"height": height, "weight": 70 + other}).notes)
    assert not animate(draws={"height": height, "mass": 70 + other}).notes
