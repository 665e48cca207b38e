"""Which columns to read, whatever holds them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..errors import AnimationError
from ..options.tables import SAMPLE_COLUMNS
from .columns import Axis, Columns, role_of
from .counters import counts_rows
from .summaries import rows_of_draws

MOST_DRAWS = 10_000_000
HEAD = 100  # rows by which a source is judged before it is loaded
MOST_PEEKED = 200  # columns. A counter is among the first, and a table may have a million.

type Load = Callable[[list[int]], Floats]  # the given columns, as (rows, columns)
type Peek = Callable[[int], Floats | None]  # a column's first values, or None if they are words


class Table(NamedTuple):
    """What one source holds, in the order of its rows."""

    names: tuple[str, ...]
    values: Floats  # (rows, 1 or 2)
    roles: dict[str, Floats]  # by the keys of ROLES, and r, g and b in one of our own tables
    counters: dict[str, Floats]  # by name


def check_count(draws: int) -> None:
    if draws > MOST_DRAWS:
        raise AnimationError(f"more than {MOST_DRAWS:,} draws; thin them first")


def usable(name: str, values: Any) -> Any:
    """Where a column's values can be read. A weight of 0 has the logarithm -inf."""
    if role_of(name) == "log_weight":
        return values < np.inf
    return np.isfinite(values)


def select(
    names: Sequence[str],
    wanted: Sequence[str],
    load: Load,
    peek: Peek | None = None,
    summaries: bool = False,
) -> Table:
    """With `peek`, counters are told from parameters. With `summaries`, totals from draws."""
    columns = Columns(names)
    ours = {*SAMPLE_COLUMNS} <= {*columns.keys}
    axes = columns.axes(wanted or ("xy" if ours else ""))
    asked = [at for axis in axes for at in axis.columns]
    roles = _roles(columns, asked)
    if ours:
        roles |= {channel: columns.keys.index(channel) for channel in "rgb"}

    # The first rows tell which columns may be counters. Only all the rows can prove it.
    heads = {}
    if peek and not ours:
        taken = [*asked, *roles.values()]
        heads = {at: peek(at) for at in range(min(len(names), MOST_PEEKED)) if at not in taken}
    words = {at for at, head in heads.items() if head is None}
    candidates = asked or _candidates(columns, words)
    suspects = [
        at
        for at, head in heads.items()
        if head is not None and _may_count(head, matters=at in candidates)
    ]
    parameters = [at for at in candidates if at not in suspects]
    if not axes and len(parameters) > 2:
        columns.check_few([at for at in candidates if not _counts(heads.get(at))])

    if not candidates:
        raise AnimationError("has no column of draws")
    needed = [*dict.fromkeys([*parameters, *suspects, *roles.values()])]
    rows = load(needed)
    if not len(rows):
        raise AnimationError("has no draws")
    if summaries and not ours:
        rows = rows[rows_of_draws(rows[:, : len({*parameters})])]
    data = dict(zip(needed, rows.T, strict=True))
    counters = [at for at in suspects if counts_rows(data[at])]
    axes = axes or _default_axes(columns, candidates, counters)
    shown = {at for axis in axes for at in axis.columns}
    return Table(
        tuple(axis.name for axis in axes),
        np.column_stack([_values(axis, names, data) for axis in axes]),
        {role: data[at] for role, at in roles.items()},
        {names[at]: data[at] for at in counters if at not in shown},
    )


def _roles(columns: Columns, asked: list[int]) -> dict[str, int]:
    roles: dict[str, int] = {}
    weights = []
    for at, name in enumerate(columns.keys):
        role = role_of(name)
        if role in ("weight", "log_weight"):
            if at in asked:
                continue
            weights.append(at)
        if role:
            roles.setdefault(role, at)
    if len(weights) > 1:
        raise AnimationError(f"{columns.listed(weights)} all weigh the rows; rename all but one")
    return roles


def _candidates(columns: Columns, words: set[int]) -> list[int]:
    """The columns to show if none are asked for, counters among them."""
    if {"x", "y"} <= {*columns.keys}:
        return [axis.columns[0] for axis in columns.axes("xy")]
    return [at for at in columns.parameters if at not in words]


def _counts(head: Floats | None) -> bool:
    return head is not None and counts_rows(head[:-1])  # the last may be a total


def _may_count(head: Floats, matters: bool) -> bool:
    """A count that many chains repeat hardly moves in the first rows, so all must be seen."""
    if _counts(head):
        return True
    return matters and bool(np.isfinite(head).all() and (head[1:] >= head[:-1]).all())


def _default_axes(columns: Columns, candidates: list[int], counters: list[int]) -> list[Axis]:
    shown = [at for at in candidates if at not in counters]
    if not shown and not {*columns.keys} <= {"x", "y"}:
        only = f"has no column of draws: {columns.listed(candidates)} only counts the rows"
        raise AnimationError(f"{only}; to show it all the same, name it in --columns")
    columns.check_few(shown)
    return [Axis(columns.names[at], [at]) for at in shown or candidates]


def _values(axis: Axis, names: Sequence[str], data: dict[int, Floats]) -> Floats:
    given = [data[at] for at in axis.columns]
    with np.errstate(all="ignore"):
        values: Floats = axis.formula(*given) if axis.formula else given[0]
    faults = np.flatnonzero(~np.isfinite(values))
    if len(faults):
        row = faults[0]
        where = ", ".join(f"{names[at]} is {data[at][row]:g}" for at in axis.columns)
        raise AnimationError(f"{axis.name} is not a finite number in row {row + 1}, where {where}")
    return values
