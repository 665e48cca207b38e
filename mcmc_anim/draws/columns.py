"""Which columns to read, whatever holds them."""

import re
from collections.abc import Sequence

from ..common.arrays import Floats
from ..errors import AnimationError, suggestion
from ..options.tables import SAMPLE_COLUMNS

MOST_DRAWS = 10_000_000
ORDER = {"chain": "chain", "draw": "draw", "iteration": "draw", "iter": "draw"}
BOOKKEEPING = re.compile(r"|.*__|index|unnamed: \d+|\.{3}\d+|\.?(chain|draw|iter|iteration)")
# The names to show, and the columns by role: x, and perhaps the other SAMPLE_COLUMNS.
Table = tuple[tuple[str, ...], dict[str, Floats]]


def key(name: str) -> str:
    """The same for Theta[1, 2] as for Stan's theta.1.2."""
    return re.sub(r"\s*[\[,]\s*", ".", name.strip().casefold()).replace("]", "")


def check_count(draws: int) -> None:
    if draws > MOST_DRAWS:
        raise AnimationError(f"more than {MOST_DRAWS:,} draws; thin them first")


def choose(names: Sequence[str], wanted: Sequence[str]) -> dict[str, int]:
    """Return the index of the column that plays each role."""
    keys = [*map(key, names)]
    free = [at for at, each in enumerate(keys) if not BOOKKEEPING.fullmatch(each)]
    known = ", ".join([repr(names[at][:40]) for at in free[:8]] + ["..."] * (len(free) > 8))

    def find(name: str) -> list[int]:
        found = [at for at, each in enumerate(names) if each == name]
        found = found or [at for at, each in enumerate(keys) if each == key(name)]
        if len(found) > 1:
            raise AnimationError(f"{len(found)} columns are named {name!r}; rename all but one")
        # A vector's name stands for its elements.
        found = found or [at for at in free if keys[at].startswith(key(name) + ".")]
        if not found:
            hint = suggestion(name, names)
            raise AnimationError(f"no column {name!r}{hint}; give --columns from {known}")
        return found

    wanted = wanted or ("xy" if {"x", "y"} <= {*keys} else ())
    shown = [at for name in wanted for at in find(name)] or free
    if not shown:
        raise AnimationError("has no column of draws")
    if len(shown) > 2:
        raise AnimationError(f"choose one or two of {len(shown)} columns with --columns: {known}")
    roles = dict(zip("xy", shown, strict=False))
    for at, each in enumerate(keys):
        if role := ORDER.get(each.strip("._")):
            roles.setdefault(role, at)
    if {*SAMPLE_COLUMNS} <= {*keys}:
        roles |= {role: keys.index(role) for role in "rgb"}
    return roles
