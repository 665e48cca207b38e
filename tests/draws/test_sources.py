"""The same draws in every container give the same chains."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace

import arviz
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from helpers import SHARED, needs_shared

from mcmc_anim.cli import command
from mcmc_anim.draws import read_draws
from mcmc_anim.errors import AnimationError

CUBE = np.random.default_rng(4).normal(size=(4, 30, 3))  # (chain, draw, parameter)
DIVERGING = CUBE[..., 1] > 1
CHAIN = np.arange(4).repeat(30)
FLAT = CUBE.reshape(-1, 3)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def data():
    return arviz.from_dict(
        {
            "posterior": {"mu": CUBE[..., 0], "theta": CUBE[..., 1:], "z": CUBE[..., ::-1]},
            "sample_stats": {"diverging": DIVERGING},
            "warmup_posterior": {"mu": CUBE[..., 0] + 9},
        },
        save_warmup=True,
        coords={"school": ["Choate", "Köln"]},
        dims={"theta": ["school"]},
    )


def saved(source, name="a.nc"):
    source.to_netcdf(name)
    return name


def posterior(data):
    return data.posterior.to_dataset()


def as_inference_data(data):
    """ArviZ before 1.0 kept each group as an attribute."""
    return SimpleNamespace(posterior=posterior(data), sample_stats=data.sample_stats.to_dataset())


def with_named_groups():
    """A table as ArviZ wrote it before 1.0."""
    columns = {"chain": CHAIN, "draw": np.tile(range(30), 4), ("posterior", "mu"): FLAT[:, 0]}
    columns["posterior", "theta[0]", "Choate"] = FLAT[:, 1]
    columns["posterior", "theta[1]", "Köln"] = FLAT[:, 2]
    columns |= {("posterior", f"z[{at}]", at): FLAT[:, 2 - at] for at in range(3)}
    columns["sample_stats", "diverging"] = DIVERGING.ravel()
    return pd.DataFrame(columns)


def assert_right(draws):
    assert np.array_equal(draws.values, FLAT[:, [0, 2]]) and np.array_equal(draws.chain, CHAIN)


@pytest.mark.parametrize(
    ("convert", "has_divergences"),
    [
        (lambda data: data, True),
        (as_inference_data, True),
        (lambda data: data["posterior"], False),
        (lambda data: with_named_groups(), True),
        (lambda data: arviz.dataset_to_dataframe(posterior(data)), False),
        (lambda data: arviz.dataset_to_dataframe(posterior(data), multiindex="row"), False),
        (lambda data: arviz.dataset_to_dataframe(posterior(data)).reset_index(), False),
        (lambda data: posterior(data).to_dataframe(), False),
        (lambda data: arviz.extract(data), False),
        (lambda data: arviz.extract(data, random_seed=1), False),
        (lambda data: arviz.extract(data).to_dataframe(), False),
        (saved, True),
        (lambda data: saved(posterior(data).transpose("school", "draw", ...)), False),
    ],
)
def test_forms_of_a_posterior(data, convert, has_divergences):
    source = convert(data)
    draws = read_draws([source], ["mu", "theta[Köln]"])
    assert_right(draws)
    assert_right(read_draws([source], ["z[2]", "z[0]"]))
    if has_divergences:
        assert np.array_equal(draws.divergent, DIVERGING.ravel())
    else:
        assert draws.divergent is None


def test_a_posterior_saved_as_a_table(data):
    with_named_groups().to_csv("wide.csv")
    draws = read_draws(["wide.csv"], ["mu", "theta[Köln]"])
    assert_right(draws)
    assert np.array_equal(draws.divergent, DIVERGING.ravel())
    posterior(data).to_dataframe().to_csv("long.csv")
    with pytest.raises(AnimationError, match="give each draw one row"):
        read_draws(["long.csv"], ["mu"])


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_rows_labelled_with_chain_and_draw_keep_their_chains(data, separator):
    arviz.dataset_to_dataframe(posterior(data)).to_csv("a.csv", sep=separator)
    frames = pd.read_csv("a.csv", sep=separator, float_precision="round_trip")
    for source in "a.csv", frames, pl.read_csv("a.csv", separator=separator):
        assert_right(read_draws([source], ["mu", "theta[Köln]"]))


def test_divergences_of_a_thinned_posterior(data):
    thinned = data.copy()
    thinned["posterior"] = posterior(data).isel(draw=slice(5, None, 2))
    for source in thinned, saved(thinned):
        assert np.array_equal(read_draws([source], ["mu"]).divergent, DIVERGING[:, 5::2].ravel())


def test_data_arrays_go_by_their_dimensions():
    array = xr.DataArray(CUBE, dims=["chain", "draw", "k"], coords={"k": ["a", "b", "c"]})
    for source in array.transpose("draw", "k", "chain"), array.stack(sample=["draw", "chain"]):
        assert_right(read_draws([source], ["a", "c"]))
    assert np.array_equal(read_draws([array[..., 0].T]).chain, CHAIN)
    assert np.array_equal(read_draws([array[1, :, :2].T]).values, CUBE[1, :, :2])
    with pytest.raises(AnimationError, match="chain and draw, only dim_0"):
        read_draws([xr.DataArray(CUBE)])


def test_data_frames():
    columns = {"chain": [f"c{each}" for each in CHAIN], "t": np.tile(range(30), 4)}
    columns |= {"a": FLAT[:, 0], "b": FLAT[:, 2], "diverging": DIVERGING.ravel()}
    frame = pd.DataFrame(columns)
    polars = pl.DataFrame(columns)
    for source in frame, frame.set_index(["chain", "t"]), polars, polars.lazy():
        draws = read_draws([source])
        assert_right(draws)
        assert np.array_equal(draws.divergent, DIVERGING.ravel())
    assert np.array_equal(read_draws([frame.set_index("chain")["a"]]).chain, CHAIN)
    assert np.array_equal(read_draws([polars["a"]]).values, FLAT[:, :1])
    with pytest.raises(AnimationError, match="a is nan at index 1"):
        read_draws([pl.DataFrame({"a": [1.0, None]})])
    with pytest.raises(AnimationError, match="starts again"):
        read_draws([pd.concat([pd.DataFrame({"a": each[:, 0]}) for each in CUBE])])


@pytest.mark.parametrize("label", ["Total", 120])
def test_totals_in_a_data_frame(label):
    frame = pd.DataFrame(FLAT[:, :2], columns=["a", "b"])
    frame.loc[label] = frame.sum()
    assert np.array_equal(read_draws([frame]).values, FLAT[:, :2])


@pytest.mark.parametrize("columns", [["theta[0]", "theta[2]"], ["0", "2"]])
def test_arrays_of_many_parameters(columns):
    np.save("a.npy", CUBE)
    for source in CUBE, "a.npy":
        assert_right(read_draws([source], columns))
    with pytest.raises(AnimationError, match=r"--columns: 'theta\[0\]'"):
        read_draws([CUBE])


def test_bad_files(data):
    np.save("pickled.npy", np.array([{}]))
    Path("short.nc").write_bytes(Path(saved(data)).read_bytes()[:3000])
    saved(xr.DataTree.from_dict({"prior": posterior(data)}), "prior.nc")
    for name, message in ("pickled.npy", "not an NPY"), ("short.nc", "cut"), ("prior.nc", "prior$"):
        with pytest.raises(AnimationError, match=message):
            read_draws([name])


@needs_shared
def test_eight_schools():
    draws = read_draws([SHARED / "draws/eight-schools.nc"], ["mu", "tau"])
    assert (np.bincount(draws.chain).tolist(), draws.divergent.sum()) == ([250] * 4, 36)


@pytest.mark.parametrize(
    "arguments",
    [
        "--draws out_0.csv out_1.csv out_2.csv",
        "logo.png --draws out_0.csv out_1.csv out_2.csv",
        "--draws out_0.csv out_1.csv --draws out_2.csv logo.png",
        "--draws run.0 run.1 run.2",
    ],
)
def test_the_shell_expands_a_wildcard(arguments, logo, capsys):
    for chain in range(3):
        for name in f"out_{chain}.csv", f"run.{chain}":
            np.savetxt(name, CUBE[chain, :, :2] + 20, delimiter=",")
    arguments = [str(logo) if each == "logo.png" else each for each in arguments.split()]
    assert command.main([*arguments, "--size", "64", "-o", "out.png", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["samples"], result["chains"]) == (90, 3)


def test_we_expand_wildcards_on_windows(monkeypatch):
    for name in "b[1]_2.csv", "b[1]_1.csv":
        Path(name).touch()
    monkeypatch.setattr(sys, "platform", "win32")
    assert command._expanded(("b[1]_*.csv", "none*")) == ("b[1]_1.csv", "b[1]_2.csv", "none*")
