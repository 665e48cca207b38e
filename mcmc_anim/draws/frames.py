"""Draws in a data frame of any library that Narwhals knows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..common.arrays import Array, Floats
from ..errors import AnimationError
from .columns import CHAIN_AND_DRAW, NO_NAME, QUOTED, element_name, plain_name, role_of
from .summaries import LABEL
from .table import HEAD, Table, check_count, select, usable


def read_frame(source: Any, wanted: Sequence[str]) -> Table:
    columns = _with_labels_split(_columns(source))
    names = [name for name, _ in columns]
    arrays = [values for _, values in columns]
    if arrays and arrays[0].dtype.kind in "OU":
        is_draw = np.array([not LABEL.fullmatch(str(label)) for label in arrays[0]], dtype=bool)
        if 2 * is_draw.sum() > len(is_draw):  # or else such a word is the name of a chain
            arrays = [values[is_draw] for values in arrays]

    def peek(at: int) -> Floats | None:
        head = _numbers(arrays[at][:HEAD])
        is_text = all(isinstance(each, str) and each[:1].isalpha() for each in arrays[at][:HEAD])
        return None if is_text or arrays[at].dtype.kind in "mM" else head

    def column(at: int) -> Floats:
        given = arrays[at]
        check_count(len(given))
        if role_of(names[at]) == "chain" and all(isinstance(each, str) for each in given):
            numbers: dict[str, int] = {}  # chains with names are numbered as they come
            return np.array([numbers.setdefault(each, len(numbers)) for each in given], dtype=float)
        values = _numbers(given)
        faults = np.flatnonzero(~usable(names[at], values))
        if len(faults):
            bad = faults[0]
            where = f"{names[at] or 'the index'} is {str(given[bad])[:QUOTED]} at index {bad}"
            raise AnimationError(f"{where}; remove that draw, or give other --columns")
        return values

    def load(chosen: list[int]) -> Floats:
        return np.column_stack([column(at) for at in chosen])

    return select(names, wanted, load, peek, summaries=True)


def _columns(source: Any) -> list[tuple[str, Array]]:
    import narwhals as nw

    if nw.dependencies.is_pandas_dataframe(source):  # Narwhals leaves out the index
        return _pandas_columns(source)
    try:
        frame = nw.from_native(source).lazy().collect()
    except TypeError as error:
        kind = type(source).__name__
        raise AnimationError(f"cannot read a {kind}; pass a dict of its columns") from error
    return [(str(name), frame.get_column(name).to_numpy()) for name in frame.columns]


def _with_labels_split(columns: list[tuple[str, Array]]) -> list[tuple[str, Array]]:
    """A column of labels such as (0, 17) becomes one of chains and one of draws."""
    for at, (name, labels) in enumerate(columns):
        if not NO_NAME.fullmatch(name) or labels.dtype.kind not in "OU":
            continue
        pairs = [each.groups() for each in map(CHAIN_AND_DRAW.fullmatch, map(str, labels)) if each]
        if pairs and len(pairs) == len(labels):
            chain, draw = np.array(pairs, int).T
            return [("chain", chain), ("draw", draw), *columns[:at], *columns[at + 1 :]]
    return columns


def _pandas_columns(frame: Any) -> list[tuple[str, Array]]:
    levels = frame.index.names
    order = [level for level in levels if role_of(str(level)) in ("chain", "draw")]
    others = [level for level in levels if level not in order]
    if len(order) == 2 and others and frame.index.droplevel(others).has_duplicates:
        frame = _one_row_a_draw(frame, order, others)
    columns = [(plain_name(name), series.to_numpy()) for name, series in frame.items()]
    index = [
        (str(level or ""), frame.index.get_level_values(at).to_numpy())
        for at, level in enumerate(frame.index.names)
        if level is None or level not in frame.columns
    ]
    return index + columns


def _one_row_a_draw(frame: Any, order: list[str], others: list[str]) -> Any:
    """xarray's to_dataframe gives each element of a vector a row, and repeats what is scalar."""
    columns = {}
    for name, series in frame.items():
        if name in frame.index.names:
            continue
        own = []
        for level in others:
            rest = [each for each in frame.index.names if each != level]
            if series.groupby(level=rest).nunique().max() > 1:
                own.append(level)
        series = series.groupby(level=order + own, sort=False).first()
        if not own:
            columns[name] = series
            continue
        for label, element in series.groupby(level=own if own[1:] else own[0], sort=False):
            label = label if isinstance(label, tuple) else [label]
            columns[element_name(name, label)] = element.droplevel(own)
    return type(frame)(columns)


def _numbers(values: Array) -> Floats:
    """NaN stands for whatever is not a number."""
    if values.dtype.kind in "biuf":
        return values.astype(float)
    return np.array([_number(each) for each in values])


def _number(value: Any) -> float:
    try:
        return float(str(value)) if not isinstance(value, bool) else float(value)
    except ValueError:
        return np.nan
