"""Saved samples keep every digit, and other programs read them as they are."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import drawing

from mcmc_anim import animate
from mcmc_anim.diagnostics.table import CHECKSUM
from mcmc_anim.options.tables import SAMPLE_COLUMNS
from mcmc_anim.output.signature import is_ours

NORMAL = np.random.default_rng(0).normal(size=(2, 150, 2))


def saved(film):
    """The columns of the CSV, which must be those of the NPZ."""
    for name in ("s.csv", "s.npz"):
        film.save_samples(name)
        assert is_ours(Path(name))
    rows = np.loadtxt("s.csv", delimiter=",", skiprows=1)
    with np.load("s.npz") as archive:
        assert list(archive) == list(SAMPLE_COLUMNS)
        assert np.array_equal(np.column_stack(list(archive.values())), rows)
    return dict(zip(SAMPLE_COLUMNS, rows.T, strict=True))


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize(
    ("offset", "scale"), [(0, 1), (2459123.4567, 1e-4), (0, 1e-12), (-1e15, 9), (0, 1e40), (0, 0)]
)
def test_draws_come_back_exactly(offset, scale, columns):
    draws = NORMAL[..., :columns].copy()
    draws[..., 0] = offset + scale * draws[..., 0]
    table = saved(animate(draws=draws))
    given = draws[table["chain"].astype(int), table["draw"].astype(int)]
    assert np.array_equal(np.column_stack([table["x"], table["y"]])[:, :columns], given)


@pytest.mark.parametrize("target", [{"formula": "banana"}, {}], ids=str)
def test_our_own_samples_keep_every_digit(target):
    film = animate(*([] if target else [drawing()]), samples=300, seed=1, **target)
    table = saved(film)
    assert np.array_equal(table["x"], film.trace.x)
    assert np.array_equal(table["y"], film.trace.y)


@pytest.mark.parametrize("scale", [1e-9, 1e-3, 1, 37, 1e6, 1e15, 1e30])
def test_pandas_reads_the_number_with_the_checksum_exactly(scale):
    for seed in range(4):
        film = animate(draws=scale * np.random.default_rng(seed).normal(size=(2, 50, 2)))
        film.save_samples("s.csv")
        frame, rows = pd.read_csv("s.csv"), Path("s.csv").read_bytes().splitlines()[1:]
        assert [each.kind for each in frame.dtypes] == list("iiffiii")
        assert frame.x.to_numpy() == pytest.approx(film.trace.x, rel=1e-12, abs=0)
        (row,) = [number for number, row in enumerate(rows) if CHECKSUM.search(row)]
        assert frame.x[row] == film.trace.x[row]
