"""Draws that were made elsewhere: tables, archives, arrays, data frames and posteriors."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..errors import AnimationError, errors_named
from .arrays import read_array, read_mapping, read_npy, read_npz
from .columns import key
from .counters import first_restart
from .frames import read_frame
from .posteriors import read_netcdf, read_xarray
from .table import Table, check_count
from .text import read_text

READERS = {".npz": read_npz, ".npy": read_npy, ".nc": read_netcdf, ".nc4": read_netcdf}
NUMBER_THE_CHAINS = "if the rows hold several chains, number them in a column named chain"


class Draws(NamedTuple):
    """Every row that was read, ordered by chain, and within each chain as drawn."""

    values: Floats  # (draws, 1 or 2), all finite
    chain: Ints  # numbered from 0, with no gaps; chains may differ in length
    names: tuple[str, ...]  # of the one or two columns
    rgb: Ints | None = None  # (draws, 3), if the source is one of our own tables
    weights: Floats | None = None  # (draws,) at least 0, on one scale for all the chains
    divergent: Bools | None = None  # (draws,) if the sampler recorded its divergences

    def in_order_of(self, variables: Sequence[str]) -> Draws:
        """A column that is named like one of a formula's two variables takes that one's place."""
        if self.names == ("x", "y"):  # the two axes, as in an array or one of our own tables
            return self
        crossed = zip(self.names, reversed(variables), strict=False)
        if len(self.names) == len(variables) and any(name == other for name, other in crossed):
            return self._replace(values=self.values[:, ::-1], names=self.names[::-1])
        return self


def read_draws(sources: Sequence[object], columns: Sequence[str] = ()) -> Draws:
    """Each source is a file's name, an array, a frame or a posterior. Chains are numbered on."""
    tables: list[Table] = []
    for source in sources:
        if isinstance(source, str | PathLike):
            source = Path(source)
        with errors_named(source if isinstance(source, Path) else "draws"):
            table = _ordered(_read(source, columns))
            _check_roles(table.roles)
            if "r" in table.roles and not columns and not table.values[:, 1].any():
                table = table._replace(names=table.names[:1], values=table.values[:, :1])
            if tables:
                _check_alike(table, tables[0])
                table.roles["chain"] += tables[-1].roles["chain"][-1] + 1
            tables.append(table)
            check_count(sum(len(each.values) for each in tables))
    if not tables:
        raise AnimationError("no draws were given")
    return _joined(tables)


def _read(source: Any, columns: Sequence[str]) -> Table:
    if isinstance(source, Path):
        return READERS.get(source.suffix.lower(), read_text)(source, columns)
    if hasattr(type(source), "columns"):
        return read_frame(source, columns)
    if any(hasattr(source, each) for each in ("dims", "groups", "posterior")):
        return read_xarray(source, columns)
    if isinstance(source, Mapping):
        return read_mapping(source, columns)
    if hasattr(source, "to_frame"):  # a series, whose index may hold the chains
        return read_frame(source.to_frame(source.name or "x"), columns)
    return read_array(source, columns)


def _ordered(table: Table) -> Table:
    """Order the rows by chain and draw, and number the chains from 0."""
    count = len(table.values)
    labels, chain = np.unique(table.roles.get("chain", np.zeros(count)), return_inverse=True)
    draw = table.roles.get("draw", np.arange(count))
    order = np.lexsort((draw, chain))
    chain = chain[order]
    draw = draw[order]
    faults = np.flatnonzero((np.diff(chain) == 0) & (np.diff(draw) == 0))
    if len(faults):
        at = faults[0]
        if "chain" in table.roles:
            twice = f"draw {draw[at]:.12g} of chain {labels[chain[at]]:g} comes twice"
            raise AnimationError(f"{twice}; give each draw one row, and each parameter a column")
        twice = f"the count of draws starts again, so draw {draw[at]:.12g} comes twice"
        raise AnimationError(f"{twice}; {NUMBER_THE_CHAINS}")
    if "draw" not in table.roles:
        for name, counter in table.counters.items():
            _check_counter(name, counter[order], chain, order)
    roles = {role: values[order] for role, values in table.roles.items()}
    return Table(table.names, table.values[order], roles | {"chain": chain}, {})


def _check_counter(name: str, counter: Floats, chain: Ints, rows: Ints) -> None:
    if (at := first_restart(counter, chain)) is not None:
        title = f"the counter {name!r}" if name else "the counter of rows"
        again = f"{title} starts again at {counter[at]:.12g} in row {rows[at] + 1}"
        variables = "if several variables, as in CODA, give each a column"
        raise AnimationError(f"{again}; {NUMBER_THE_CHAINS}; {variables}")


def _check_roles(roles: dict[str, Floats]) -> None:
    for channel in sorted(roles.keys() & {*"rgb"}):
        faults = roles[channel][(roles[channel] < 0) | (roles[channel] > 255)]
        if len(faults):
            value = faults[0]
            raise AnimationError(f"the colour value {value:g} is outside 0 to 255")
    if "weight" in roles and (least := roles["weight"].min()) < 0:
        fix = "name the column log_weight if it holds logarithms, or rename it if it is a parameter"
        raise AnimationError(f"a weight is negative ({least:g}); {fix}")


def _check_alike(table: Table, first: Table) -> None:
    if [*map(key, table.names)] != [*map(key, first.names)]:
        names = f"has {','.join(table.names)}, but the first has {','.join(first.names)}"
        raise AnimationError(f"{names}; give --columns")
    for role in "weight", "log_weight":
        if (role in table.roles) != (role in first.roles):
            raise AnimationError(f"only one of this and the first has a {role}; weigh them alike")


def _joined(tables: list[Table]) -> Draws:
    def in_all(role: str) -> bool:
        return all(role in table.roles for table in tables)

    def column(role: str) -> Floats:
        return np.concatenate([each.roles.get(role, np.zeros(len(each.values))) for each in tables])

    rgb = weights = divergent = None
    if in_all("r"):
        rgb = np.column_stack([column(channel) for channel in "rgb"]).astype(np.intp)
    if in_all("weight"):
        weights = column("weight")
    if in_all("log_weight"):
        logarithms = column("log_weight")
        largest = logarithms.max()
        weights = np.exp(logarithms - largest if largest > -np.inf else logarithms)
    if weights is not None and not weights.any():
        raise AnimationError("the weights of the draws are all 0")
    if any("divergent" in table.roles for table in tables):
        divergent = column("divergent") != 0
    values = np.concatenate([table.values for table in tables])
    return Draws(values, column("chain"), tables[0].names, rgb, weights, divergent)
