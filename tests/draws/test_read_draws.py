from pathlib import Path

import emcee
import numpy as np
import pytest
from helpers import SHARED, needs_shared

from mcmc_anim.diagnostics.table import Samples
from mcmc_anim.draws import read_draws, table
from mcmc_anim.errors import AnimationError

VALUES = [[1.5, -2.25], [3, 4.5]]
CUBE = np.random.default_rng(1).normal(size=(3, 20, 2))
STAN = (
    "# stan_version_major = 2\n# method = sample (Default)\n#  num_samples = 4\n"
    "#  num_warmup = 1\n#  save_warmup = true\n#  thin = 2\nlp__,energy__,theta.1,theta.2,s\n"
    "-1,1,9,9,9\n# Adaptation terminated\n# 1, 1\n-1,nan,1.5,-2.25,1\n-1,1,3,4.5,12\n"
)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, *names, copies=1):
    Path("t.csv").write_bytes(text.encode())
    return read_draws(["t.csv"] * copies, names)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffY;X;z\r\n-2,25;1,5;a\r\n;;\r\n\r\n4,5;3;b",
        'Run 3, final\nseed,42\n\n"x","y"\n"1,5","-2,25"\n"3","4,5"\n',
        ",a,b\n0,1.5,-2.25\n1,3,4.5\n",
        ",0,1\n0,1.5,-2.25\n1,3,4.5\n",
        '"a" "b"\n"1" 1.5 -2.25\n"2" 3 4.5\n',
        "a\tb\t.chain\t.iteration\t.draw\n3\t4.5\t1\t2\t2\n1.5\t-2.25\t1\t1\t1\n",
        "chain,a,b,\nfirst,1.5,−2.25,\nfirst,3,4.5,\n",
        "  1.5  -2.25\n  3     4.5\n",
        "draw,y,x\n-,px,px\n0,-2.25,1.5\n1,4.5,3\n",
        "My draws\n1.5,-2.25\n3,4.5\n",
        "# y,x\n-2.25,1.5\n4.5,3\n",
    ],
)
def test_tables_as_people_save_them(text):
    draws = read(text)
    assert (draws.values.tolist(), draws.chain.tolist(), draws.rgb) == (VALUES, [0, 0], None)


@pytest.mark.parametrize(
    ("text", "names", "message"),
    [
        ("", (), "no draws"),
        ("x,y\n", (), "no rows"),
        ("x,y\n1,2\n\n3,inf\n", (), "line 4: y is 'inf'"),
        ("x,y\nNA,NA\n1,2\n", (), "line 2: x is 'NA'"),
        ("x,y\n1,2\n#N/A,2\n", (), "line 3: x is '#N/A'"),
        ("x,y\n1,\n1,2\n3,4\n", (), "line 2: y is ''"),
        ("x,y,z\n" + "1,2,3\n" * 900 + "1,2", (), "line 902 has 2 values"),
        ("x;y\n1,5;2\n1.234;2\n", (), "line 3: x is '1.234'"),
        ('x,y\n"1,234",2\n', (), "thousands"),
        ("x\n1,5\n2,25\n", (), "decimal comma"),
        ("0,1\n1.5,2.5\n", (), "header or a draw"),
        ("1,2,3\n4,5,6\n", (), "put a header"),
        ("x,x,y\n1,2,3\n", (), "2 columns are named 'x'"),
        ("draw,x\n0,1\n0,2\n", (), "comes twice"),
        (STAN, (), "--columns: 'theta.1', 'theta.2', 's'"),
        (STAN, ("thta.1",), "did you mean theta.1"),
        (STAN[:-2], ("s",), "line 12 is cut off"),
        (STAN.removesuffix("-1,1,3,4.5,12\n"), ("s",), "cut off"),
    ],
)
def test_faults_are_named(text, names, message):
    with pytest.raises(AnimationError, match=rf"^t\.csv: .*{message}.*\Z"):
        read(text, *names)


@pytest.mark.parametrize("names", [("theta[1]", "theta.2"), ("Theta",)])
def test_stan_files_are_chains_without_warmup(names):
    draws = read(STAN, *names, copies=2)
    assert (draws.values.tolist(), draws.chain.tolist()) == (VALUES * 2, [0, 0, 1, 1])


@pytest.mark.parametrize("format", ["csv", "npz"])
@pytest.mark.parametrize("y", [0, 1])
def test_our_own_tables(format, y):
    row = np.arange(4)
    Samples(row % 2, row // 2, row / 2, row * y, row, row, row + 9).write(
        Path(f"s.{format}"), format
    )
    draws = read_draws([f"s.{format}"])
    assert draws.values.T.tolist() == [[0, 1, 0.5, 1.5], [0, 2, 1, 3]][: 1 + y]
    assert (draws.chain.tolist(), draws.rgb[:, 2].tolist()) == ([0, 0, 1, 1], [9, 11, 10, 12])


@needs_shared
def test_version_1_files():
    text, archive = (read_draws([SHARED / f"stored/fox-v1.{each}"]) for each in ("csv", "npz"))
    assert text.values.shape == (400, 2) and np.allclose(text.values, archive.values, atol=1e-4)
    assert np.array_equal(text.rgb, archive.rgb) and np.array_equal(text.chain, archive.chain)


def test_archives():
    np.savez("a.npz", theta=CUBE, seed=1, pickled=np.array([{}]))
    np.savez("b.npz", a=CUBE[..., 0], b=CUBE[..., 1])
    np.savez("c.npz", CUBE.reshape(-1, 2))
    for name, last in ("a.npz", 2), ("b.npz", 2), ("c.npz", 0):
        draws = read_draws([name])
        assert np.array_equal(draws.values, CUBE.reshape(-1, 2)) and draws.chain[-1] == last
    Path("a.npz").write_bytes(Path("a.npz").read_bytes()[:500])
    with pytest.raises(AnimationError, match="cut off"):
        read_draws(["a.npz"])


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([np.zeros((3, 5))], r"shape \(3, 5\)"),
        ([[]], "no draws"),
        ([[1, np.nan]], "x is nan at index 1"),
        ([np.ma.masked_equal([1, 2], 2)], "x is nan at index 1"),
        ([object()], "array of numbers"),
        ([{"x": [1, 2], "y": [1]}], "shape"),
        ([CUBE, [1, 2]], "the first has x,y"),
        (["absent.csv"], "absent.csv: No such file"),
    ],
)
def test_bad_sources(sources, message):
    with pytest.raises(AnimationError, match=message):
        read_draws(sources)


def test_the_limit_counts_every_source(monkeypatch):
    monkeypatch.setattr(table, "MOST_DRAWS", 100)
    with pytest.raises(AnimationError, match="more than 100 draws"):
        read_draws([CUBE, CUBE])


def test_emcee():
    sampler = emcee.EnsembleSampler(8, 2, lambda point: -((point - [3, -1]) ** 2).sum() / 2)
    seeded = np.random.RandomState(1).get_state()
    sampler.run_mcmc(emcee.State(CUBE[0, :8], random_state=seeded), 500)
    steps = sampler.get_chain(discard=100)
    draws = read_draws([steps.swapaxes(0, 1)])
    assert np.array_equal(draws.values[draws.chain == 5], steps[:, 5])
    assert draws.values.mean(axis=0) == pytest.approx([3, -1], abs=0.4)
    with pytest.raises(AnimationError, match="swapaxes"):
        read_draws([steps])


def test_posteriors():
    import arviz

    data = arviz.from_dict(
        {"posterior": {"theta": CUBE, "mu": CUBE[..., 0]}},
        coords={"k": ["a", "b"]},
        dims={"theta": ["k"]},
    )
    for source in data, data.posterior.to_dataset().transpose("k", "draw", "chain"):
        draws = read_draws([source], ["mu", "theta[b]"])
        assert np.array_equal(draws.values, CUBE.reshape(-1, 2))
        assert (draws.names, draws.chain[-1]) == (("mu", "theta[b]"), 2)
