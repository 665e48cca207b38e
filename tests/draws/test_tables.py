"""What in a table is a parameter, a weight, a counter or no draw at all."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from helpers import SHARED, needs_shared

from mcmc_anim.draws import read_draws, text
from mcmc_anim.errors import AnimationError, UsageError
from mcmc_anim.options.kinds import column_names

ROWS = np.arange(240)
A, B = np.random.default_rng(2).normal(5, 1, (2, 240)).round(3)
BOTH = np.column_stack([A, B])


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(columns, separator=","):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def read(*contents, columns=()):
    names = [f"{number}.csv" for number in range(len(contents))]
    for name, content in zip(names, contents, strict=True):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_draws(names, column_names(columns))


@pytest.mark.parametrize("name", ["weight", "Weights", ".WEIGHT"])
def test_weights_are_kept_as_they_are(name):
    content = table({name: ROWS % 7, "a": A})
    draws = read(content)
    assert (draws.names, draws.weights.tolist()) == (("a",), (ROWS % 7).tolist())
    assert read(content, columns="a").weights is not None
    shown = read(content, columns="a," + name.lower())
    assert shown.weights is None and np.array_equal(shown.values[:, 1], ROWS % 7)


def test_log_weights_share_one_scale_and_follow_their_rows():
    draws = read("draw,a,.log_weight\n2,1,-2001\n1,2,-inf\n", "draw,a,log_weight\n1,3,-2000\n")
    assert draws.values[:, 0].tolist() == [2, 1, 3]
    assert draws.weights == pytest.approx([0, np.exp(-1), 1])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (["a,weight\n1,1\n2,-1\n"], "negative"),
        (["a,weight\n1,1\n2,nan\n"], "line 3: weight"),
        (["a,weight\n1,0\n2,0\n"], "all 0"),
        (["a,log_weight\n1,-inf\n2,-inf\n"], "all 0"),
        (["a,log_weight\n1,0\n2,inf\n"], "line 3"),
        (["a,weight,log_weight\n1,1,0\n"], "all weigh"),
        (["a,weight\n1,1\n", "a\n1\n"], "weigh them alike"),
    ],
)
def test_bad_weights(contents, message):
    with pytest.raises(AnimationError, match=message):
        read(*contents)


@pytest.mark.parametrize("name", ["divergent__", "diverging"])
def test_divergences_follow_their_rows(name):
    draws = read(f"draw,{name},a\n2,1,1\n1,0,2\n", f"{name},a\nTrue,1\nFalse,2\n")
    assert draws.divergent.tolist() == [False, True, True, False]
    assert read("a\n1\n").divergent is None


@pytest.mark.parametrize(
    "counter",
    [ROWS, 1000 + 50 * ROWS, ROWS / 10, 240 - ROWS, np.maximum(100 * ROWS, 1), ROWS + ROWS // 3],
)
@pytest.mark.parametrize("name", ["state", "x"])
def test_counters_are_not_parameters(name, counter):
    draws = read(table({name: counter, "y": A}))
    assert draws.names == ("y",) and np.array_equal(draws.values[:, 0], A)
    assert read(table({name: counter, "y": A}), columns=f"{name},y").names == (name, "y")


@pytest.mark.parametrize(
    ("chain", "counter"), [(ROWS // 60, ROWS % 60), (ROWS % 4, ROWS // 4), (ROWS // 6, ROWS % 6)]
)
def test_counters_of_several_chains(chain, counter):
    draws = read(table({"chain": chain, "t": counter, "a": A, "b": B}))
    assert np.array_equal(draws.values, BOTH[np.argsort(chain, kind="stable")])


def test_whole_numbers_may_be_parameters():
    rng = np.random.default_rng(0)
    walk = rng.choice([-1, 1], 240).cumsum()
    counts_at_first = np.where(ROWS < 110, ROWS, walk)
    for k in walk, rng.poisson(3, 240), rng.integers(0, 2, 240), ROWS // 60, counts_at_first:
        assert read(table({"k": k, "a": A})).names == ("k", "a")


@pytest.mark.parametrize("label", ['"{}"', "{}", '"draw{}"'])
@pytest.mark.parametrize("separator", [" ", "\t"])
def test_row_names(label, separator):
    rows = [f"{label.format(501 + 5 * row)}{separator}{A[row]}\n" for row in ROWS]
    draws = read('"a"\n' + "".join(rows))
    assert draws.names == ("a",) and np.array_equal(draws.values[:, 0], A)


@pytest.mark.parametrize("header", ["", "step\tvalue\n", "\tvalue\n", "iter\tvalue\n"])
@pytest.mark.parametrize("length", [30, 120])
def test_a_counter_that_starts_again(header, length):
    content = header + "".join(f"{row % length + 1}\t{A[row]}\n" for row in ROWS)
    with pytest.raises(AnimationError, match="starts again"):
        read(content, columns="value" if header else ())


@pytest.mark.parametrize(
    "cell",
    ["#NUM!", "#DIV/0!", "#NAME?", "#N/A", "#NV", "#ZAHL!", "#¡VALOR!", "#ДЕЛ/0!", "#Н/Д", "#####"],
)
@pytest.mark.parametrize("line", [2, 5, 200])
def test_error_cells_are_not_comments(cell, line):
    for columns in {"a": A}, {"a": A, "b": B}:
        if cell == "#####" and len(columns) == 1:  # a rule, as comments have
            continue
        lines = table(columns, ";").splitlines()
        lines[line - 1] = ";".join([cell, *lines[line - 1].split(";")[1:]])
        with pytest.raises(AnimationError, match=f"line {line}: a is '#"):
            read("\n".join(lines))


def test_comments_are_not_error_cells():
    comments = "#NOTE\n#WARNING! slow\n#####\n#SEED 42\n#1.5,2\n"
    assert np.array_equal(read(comments + table({"a": A, "b": B}) + comments).values, BOTH)


@pytest.mark.parametrize("label", ["Total", "Mittelwert", "Yhteensä", "", "240", None])
@pytest.mark.parametrize(
    "statistics", [[np.sum], [np.mean], [np.mean, np.std, np.min, np.max], [np.sum, np.mean]]
)
def test_summaries_are_not_draws(label, statistics):
    index = {} if label is None else {"": ROWS}
    content = table(index | {"a": A, "b": B})
    for statistic in statistics:
        content += f"{label}," if index else ""
        content += f"{statistic(A):.3f},{statistic(B):.3f}\n"
    try:
        assert np.array_equal(read(content).values, BOTH)
    except AnimationError as error:
        assert "line 242" in str(error) and label in ("Yhteensä", "")


def test_summaries_above_and_between_the_draws():
    header, *rows = table({"a": A, "b": B}).splitlines(keepends=True)
    assert np.array_equal(read(f"{header}{A.sum()},{B.sum()}\n" + "".join(rows)).values, BOTH)
    assert np.array_equal(
        read(header + "".join(rows) + f"{A.sum():.0f},{B.sum():.0f}").values, BOTH
    )
    header, *rows = table({"": ROWS, "a": A, "b": B}).splitlines(keepends=True)
    rows.insert(150, "Subtotal,1,2\n")
    assert np.array_equal(read(header + "".join(rows)).values, BOTH)


def test_draws_are_not_taken_for_summaries():
    rng = np.random.default_rng(3)
    for values in np.ones(50), np.zeros(50), ROWS == 3, *rng.poisson(3, (400, 30)):
        assert len(read(table({"a": values.astype(int)})).values) == len(values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(encoding, pack):
    content = table({"µ": A, "Größe": B}, ";").replace(".", ",").replace("\n", "\r\n")
    draws = read(pack(content.encode(encoding)))
    assert draws.names == ("µ", "Größe") and np.array_equal(draws.values, BOTH)


def test_three_decimals_between_tabs():
    cells = [f"{each:.3f}".replace(".", ",") for each in A]
    assert np.array_equal(read(table({"n": ROWS, "a": cells}, "\t")).values[:, 0], A)
    for unsure in [f'"{cell}"' for cell in cells], ["987", *cells[1:]]:
        with pytest.raises(AnimationError, match="thousands"):
            read(table({"n": ROWS, "a": unsure}, "\t"))


def test_bad_gzip_files(monkeypatch):
    packed = gzip.compress(table({"a": A}).encode())
    with pytest.raises(AnimationError, match="cut off"):
        read(packed[:-20])
    monkeypatch.setattr(text, "MOST_UNPACKED", 100)
    with pytest.raises(AnimationError, match="over 100 bytes"):
        read(packed)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("alpha{1,2},mass, kg", [A, B]),
        ("mass,kg,theta[1]", [B, A]),
        ('"mass, kg"', [B]),
        ("theta.1,log(theta[2])", [A, np.log(B)]),
        ("theta[1]-theta[2]", [A - B]),
        ("max(alpha{1,2}, `mass, kg`)^2, pi * e", [np.maximum(A, B) ** 2, np.pi * A]),
        ("a-b", [B]),
        ("1e-3*Theta.2", [B / 1000]),
    ],
)
def test_names_and_formulas(columns, expected):
    named = {"alpha{1,2}": A, "mass, kg": B, "theta.1": A, "theta.2": B, "e": A, "a-b": B}
    draws = read(table(named, "\t"), columns=columns)
    assert np.allclose(draws.values.T, expected)


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ("log(a-5)", AnimationError, r"log\(a-5\) is not a finite number in row \d+, where a is"),
        ("log(c)", AnimationError, "no column 'c'"),
        ("lg(a)", UsageError, "--columns 'lg.a.', at character 1: unknown function"),
        ("__import__('os')", AnimationError, "no column"),
        ("a,b,a", UsageError, "one or two"),
    ],
)
def test_bad_formulas(columns, error, message):
    with pytest.raises(error, match=message):
        read(table({"a": A, "b": B}), columns=columns)


@needs_shared
@pytest.mark.parametrize(
    ("name", "columns", "shape", "mean"),
    [
        ("weighted.txt", "a,b", (1500, 2), [3, -2]),
        ("log-weights.csv", (), (1000, 1), [2]),
        ("counter.log", (), (300, 1), [2]),
        ("row-names.txt", (), (200, 1), [4]),
        ("total-row.csv", (), (120, 2), [5, 5]),
        ("excel-windows.csv", "µ,Größe", (120, 2), [5, 5]),
        ("excel-unicode.txt", "µ,Größe", (120, 2), [5, 5]),
        ("comma-in-name.p", "TL{all},alpha{1,2}", (120, 2), [5, 3]),
    ],
)
def test_shared_tables(name, columns, shape, mean):
    draws = read_draws([SHARED / "draws" / name], column_names(columns))
    assert draws.values.shape == shape
    assert np.average(draws.values, 0, draws.weights) == pytest.approx(mean, abs=0.3)


@needs_shared
@pytest.mark.parametrize(
    ("name", "message"), [("three-series.out", "starts again"), ("error-cells.csv", "line 5")]
)
def test_shared_faults(name, message):
    with pytest.raises(AnimationError, match=message):
        read_draws([SHARED / "draws" / name])
