"""Draws in arrays: bare, named, in an NPZ file, or in an ArviZ posterior."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from ..common.arrays import Array
from ..errors import AnimationError
from .columns import Table, check_count, choose

# The shape of a variable's draws, (draw,) or (chain, draw), and the labels along its other axes.
Layout = tuple[tuple[int, ...], list[Sequence[object]]]
MOST_COLUMNS = 1_000_000
LIKELY_CHAINS = 64


def read_archive(path: Path, wanted: Sequence[str]) -> Table:
    with path.open("rb") as file:
        try:
            archive, layouts = np.lib.npyio.NpzFile(file, allow_pickle=False), {}
            for name in archive:  # headers only, so that nothing large is unpacked in vain
                with archive.zip.open(f"{name}.npy") as member:  # type: ignore[union-attr]
                    np.lib.format.read_magic(member)
                    shape, _, dtype = np.lib.format.read_array_header_1_0(member)
                if shape and dtype.kind in "biuf":
                    layouts[name] = _layout(shape)
            return _select(layouts, archive.__getitem__, wanted)
        except (AnimationError, MemoryError):
            raise
        except Exception as error:  # a damaged archive raises many types
            raise AnimationError("is cut off, or not an NPZ file; save it with savez") from error


def read_object(source: Any, wanted: Sequence[str]) -> Table:
    source = getattr(source, "posterior", source)
    if hasattr(source, "data_vars"):
        layouts: dict[str, Layout] = {}
        for name, each in source.data_vars.items():
            if {"chain", "draw"} <= {*each.dims}:
                labels = [each[dim].values for dim in each.dims if dim not in ("chain", "draw")]
                layouts[name] = (each.sizes["chain"], each.sizes["draw"]), labels
        if not layouts:
            raise AnimationError("no variable has the dimensions chain and draw")
        return _select(layouts, lambda name: source[name].transpose("chain", "draw", ...), wanted)
    if isinstance(source, Mapping) or hasattr(source, "columns"):
        arrays = {str(name): _numbers(source[name]) for name in source}
    else:
        array = _numbers(source)
        array = array[:, None] if array.ndim == 1 else array
        if array.ndim not in (2, 3) or array.shape[-1] not in (1, 2):
            raise AnimationError(
                f"shape {array.shape} is not (draw,), (draw, 2) or (chain, draw, 2)"
            )
        arrays = dict(zip("xy", np.moveaxis(array, -1, 0), strict=False))
        return _select({name: (array.shape[:-1], []) for name in arrays}, arrays.get, wanted)
    return _select({name: _layout(each.shape) for name, each in arrays.items()}, arrays.get, wanted)


def _numbers(source: object) -> Array:
    try:
        array: Array = np.ma.asarray(source)
        return np.asarray(array.astype(float, casting="same_kind", copy=False).filled(np.nan))  # type: ignore[attr-defined]
    except (TypeError, ValueError) as error:
        raise AnimationError(
            "expected a file's name, an array of numbers or a posterior"
        ) from error


def _layout(shape: tuple[int, ...]) -> Layout:
    """Of two axes, the longer counts the draws: (chain, draw) or (draw, element)."""
    axes = 1 if len(shape) == 2 and shape[0] > shape[1] else 2
    return shape[:axes], [range(length) for length in shape[axes:]]


def _select(layouts: dict[str, Layout], load: Callable[[str], Any], wanted: Sequence[str]) -> Table:
    if sum(prod(map(len, labels)) for _, labels in layouts.values()) > MOST_COLUMNS:
        raise AnimationError(f"more than {MOST_COLUMNS:,} columns; keep only those to show")
    columns = [
        (f"{name}[{','.join(map(str, label))}]" if label else str(name), name, element)
        for name, (_, labels) in layouts.items()
        for element, label in enumerate(product(*labels))
    ]
    roles = choose([title for title, _, _ in columns], wanted)
    first, variable, _ = columns[roles["x"]]
    shape, data = layouts[variable][0], {}
    check_count(prod(shape))
    if len(shape) == 2:
        if shape[0] > max(shape[1], LIKELY_CHAINS):
            counts = f"{shape[0]} chains of {shape[1]} draws"
            raise AnimationError(f"{counts}? Put the chains first, with swapaxes(0, 1)")
        data["chain"] = np.arange(shape[0]).repeat(shape[1])
    for role, at in roles.items():
        title, name, element = columns[at]
        if (other := layouts[name][0]) != shape:
            raise AnimationError(f"{first} has shape {shape}, but {title} {other}; check --columns")
        values = np.asarray(load(name)).reshape(prod(shape), prod(map(len, layouts[name][1])))
        data[role] = _numbers(values[:, element])
        for bad in np.flatnonzero(~np.isfinite(data[role]))[:1]:
            place = ", ".join(map(str, np.unravel_index(bad, shape)))
            fix = "remove that draw, or give other --columns"
            raise AnimationError(f"{title} is {data[role][bad]} at index {place}; {fix}")
    return tuple(columns[roles[role]][0] for role in "xy" if role in roles), data
