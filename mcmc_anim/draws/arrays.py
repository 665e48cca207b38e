"""Draws in arrays: bare or named, in memory or in NumPy's files."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ..common.arrays import Array, Floats
from ..errors import AnimationError
from .columns import element_name
from .table import HEAD, Table, check_count, select, usable

# The shape of a variable's draws, (draw,) or (chain, draw), and the labels along its other axes.
type Layout = tuple[tuple[int, ...], list[Sequence[object]]]
MOST_COLUMNS = 1_000_000
LIKELY_CHAINS = 64


def read_npz(path: Path, wanted: Sequence[str]) -> Table:
    with path.open("rb") as file:
        try:
            archive = np.lib.npyio.NpzFile(file, allow_pickle=False)
            layouts = {}
            for name in archive:  # headers only, so that nothing large is unpacked in vain
                with archive.zip.open(f"{name}.npy") as member:  # type: ignore[union-attr]
                    np.lib.format.read_magic(member)
                    shape, _, dtype = np.lib.format.read_array_header_1_0(member)
                if shape and dtype.kind in "biuf":
                    layouts[name] = _layout(shape)
            return read_variables(layouts, archive.__getitem__, wanted)
        except AnimationError, MemoryError:
            raise
        except Exception as error:  # a damaged archive raises many types
            raise AnimationError("is cut off, or not an NPZ file; save it with savez") from error


def read_npy(path: Path, wanted: Sequence[str]) -> Table:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except OSError:
        raise
    except Exception as error:  # a damaged header raises many types
        raise AnimationError("is cut off, or not an NPY file of numbers") from error
    return read_array(array, wanted)


def read_mapping(source: Mapping[Any, Any], wanted: Sequence[str]) -> Table:
    arrays = {str(name): _numbers(source[name]) for name in source}
    layouts = {name: _layout(each.shape) for name, each in arrays.items()}
    return read_variables(layouts, arrays.get, wanted)


def read_array(source: Any, wanted: Sequence[str]) -> Table:
    if isinstance(source, np.ndarray) and source.dtype.names:
        return read_mapping({name: source[name] for name in source.dtype.names}, wanted)
    array = _numbers(source)
    if array.ndim == 1:
        array = array[:, None]
    # Nothing tells whether the rows of a wide array are chains or parameters.
    if array.ndim not in (2, 3) or (array.ndim == 2 and array.shape[1] > max(len(array), 2)):
        shapes = "(draw,), (draw, parameter) or (chain, draw, parameter)"
        raise AnimationError(f"shape {array.shape} is not {shapes}")
    *shape, parameters = array.shape
    if parameters > 2 or any("theta" in each or each.isdecimal() for each in wanted):
        layout: Layout = (tuple(shape), [range(parameters)])
        return read_variables({"theta": layout}, lambda _: array, wanted)
    arrays = dict(zip("xy", np.moveaxis(array, -1, 0), strict=False))
    return read_variables({name: (tuple(shape), []) for name in arrays}, arrays.get, wanted)


def _numbers(source: object) -> Array:
    try:
        array: Array = np.ma.asarray(source)
        return np.asarray(array.astype(float, casting="same_kind", copy=False).filled(np.nan))  # type: ignore[attr-defined]
    except (TypeError, ValueError) as error:
        raise AnimationError(
            "expected a file's name, an array of numbers, a data frame or a posterior"
        ) from error


def _layout(shape: tuple[int, ...]) -> Layout:
    """Of two axes, the longer counts the draws: (chain, draw) or (draw, element)."""
    axes = 1 if len(shape) == 2 and shape[0] > shape[1] else 2
    return shape[:axes], [range(length) for length in shape[axes:]]


def read_variables(
    layouts: dict[str, Layout],
    load: Callable[[str], Any],
    wanted: Sequence[str],
    named_axes: bool = False,
) -> Table:
    """`load` gives a variable, with the axes of its draws first. Named axes need no guessing."""
    if sum(prod(map(len, labels)) for _, labels in layouts.values()) > MOST_COLUMNS:
        raise AnimationError(f"more than {MOST_COLUMNS:,} columns; keep only those to show")
    titles = []
    places = []  # of each column: its variable, and the index of its element
    for name, (_, labels) in layouts.items():
        for element, label in enumerate(product(*labels)):
            titles.append(element_name(name, label))
            places.append((name, element))
    shape: tuple[int, ...] = ()

    @lru_cache(maxsize=1)
    def flattened(name: str) -> Array:
        draws, labels = layouts[name]
        check_count(prod(draws))
        return np.asarray(load(name)).reshape(prod(draws), prod(map(len, labels)))

    def peek(at: int) -> Floats:
        name, element = places[at]
        return _numbers(flattened(name)[:HEAD, element])

    def column(at: int, first: int) -> Floats:
        name, element = places[at]
        if (other := layouts[name][0]) != shape:
            shapes = f"{titles[first]} has shape {shape}, but {titles[at]} {other}"
            raise AnimationError(f"{shapes}; check --columns")
        values = _numbers(flattened(name)[:, element])
        faults = np.flatnonzero(~usable(titles[at], values))
        if len(faults):
            bad = faults[0]
            place = ", ".join(map(str, np.unravel_index(bad, shape)))
            fix = "remove that draw, or give other --columns"
            raise AnimationError(f"{titles[at]} is {values[bad]} at index {place}; {fix}")
        return values

    def load_columns(columns: list[int]) -> Floats:
        nonlocal shape
        shape = layouts[places[columns[0]][0]][0]
        if len(shape) == 2 and shape[0] > max(shape[1], LIKELY_CHAINS) and not named_axes:
            counts = f"{shape[0]} chains of {shape[1]} draws"
            raise AnimationError(f"{counts}? Put the chains first, with swapaxes(0, 1)")
        return np.column_stack([column(at, columns[0]) for at in columns])

    # Only arrays that line up, as the columns of a table do, can count each other's rows.
    aligned = len({draws for draws, _ in layouts.values()}) == 1 and not named_axes
    table = select(titles, wanted, load_columns, peek if aligned else None)
    if len(shape) == 2:
        table.roles.setdefault("chain", np.arange(shape[0]).repeat(shape[1]))
    return table
