"""What the names of columns mean, and which of them --columns asks for."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from ..common.expression import Term, compiled
from ..errors import AnimationError, UsageError, suggestion
from ..options.language import CONSTANTS, LONGEST

ROLES = {
    "chain": re.compile(r"[._]*(chain|walker)([ _.]?(id|idx|index|no|nr|number))?_*"),
    "draw": re.compile(r"[._]*(draw|iter|iteration)_*"),
    "weight": re.compile(r"\.?weights?"),
    "log_weight": re.compile(r"\.?log_weights?"),
    "divergent": re.compile(r"divergent__|(sample_stats[._])?diverging"),
}
BOOKKEEPING = re.compile(r"|.*__|index|unnamed: \d+|\.{3}\d+")
# ArviZ's dataset_to_dataframe labels each row (chain, draw), in a column with no name.
NO_NAME = re.compile(r"|index|unnamed: 0|\.{3}1", re.IGNORECASE)
CHAIN_AND_DRAW = re.compile(r'"?\((\d+), (\d+)\)"?')
# A column in a formula: in quotes, or such as tau, theta.1, theta[1,2] or TL{all}, but not log(.
NAME = re.compile(r'"[^"]*"|`[^`]*`|(?<![\w.])\.?[^\W\d][\w.]*+(\[[^\]]*\]|\{[^}]*\})?+(?! *\()')
OPERATOR = re.compile(r"[-+*/^%<>(−×·]")
NAMES_LISTED = 8
QUOTED = 40  # characters of a name, a cell or a line, that a message shows


class Axis(NamedTuple):
    """One thing to show: a column, or a formula of several."""

    name: str
    columns: list[int]
    formula: Term | None = None


def key(name: str) -> str:
    """The same for Theta[1, 2] as for Stan's theta.1.2."""
    return re.sub(r"\s*[\[,]\s*", ".", name.strip().casefold()).replace("]", "")


def element_name(name: str, label: Sequence[object]) -> str:
    return f"{name}[{','.join(map(str, label))}]" if label else name


def plain_name(name: object) -> str:
    """ArviZ's to_dataframe names a column ('posterior', 'theta[0]', 'Choate'), in a CSV too."""
    if isinstance(name, tuple):
        parts = [str(part) for part in name if part != ""]
    elif re.fullmatch(r"\('.*', .*\)", str(name)):
        parts = [part.strip("'") for part in re.findall(r"'[^']*'|[^ ,]+", str(name)[1:-1])]
    else:
        return str(name)
    if len(parts) > 1 and parts[0] == "posterior":
        parts = parts[1:]
    if len(parts) > 1 and "[" in parts[0]:
        return element_name(parts[0].partition("[")[0], parts[1:])
    return ".".join(parts)


def role_of(name: str) -> str | None:
    """What a column says about each draw, if it is not a parameter."""
    name = name.strip().casefold()
    return next((role for role, pattern in ROLES.items() if pattern.fullmatch(name)), None)


class Columns:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.keys = [*map(key, names)]
        self.parameters = [
            at
            for at, each in enumerate(self.keys)
            if not BOOKKEEPING.fullmatch(each) and not role_of(each)
        ]

    def listed(self, columns: Sequence[int]) -> str:
        names = [repr(self.names[at][:QUOTED]) for at in columns[:NAMES_LISTED]]
        return ", ".join([*names, "..."] if len(columns) > NAMES_LISTED else names)

    def axes(self, wanted: Sequence[str]) -> list[Axis]:
        entries = self._rejoined(wanted)
        if len(entries) > 2:
            raise UsageError(f"--columns cannot be {','.join(wanted)!r}: use one or two names")
        axes = []
        for entry in entries:
            if found := self._find(entry):
                axes += [Axis(self.names[at], [at]) for at in found]
            elif OPERATOR.search(entry):
                axes.append(self._formula(entry))
            else:
                raise self._missing(entry)
        self.check_few([axis.columns[0] for axis in axes])
        return axes

    def check_few(self, shown: Sequence[int]) -> None:
        if len(shown) > 2:
            choice = f"choose one or two of {len(shown)} columns with --columns"
            raise AnimationError(f"{choice}: {self.listed(shown)}")

    def _rejoined(self, wanted: Sequence[str]) -> list[str]:
        """Put a name such as "mass, kg" together again."""
        if len(wanted) <= 2 and all(map(self._find, wanted)):
            return [*wanted]
        with_commas = {key(name): name for name in self.names if "," in name}
        for end in range(len(wanted), 1, -1):
            if name := with_commas.get(key(",".join(wanted[:end]))):
                return [name, *self._rejoined(wanted[end:])]
        return [wanted[0], *self._rejoined(wanted[1:])]

    def _find(self, name: str) -> list[int]:
        found = [at for at, each in enumerate(self.names) if each == name]
        wanted = key(name.strip('"`'))
        found = found or [at for at, each in enumerate(self.keys) if each == wanted]
        if len(found) > 1:
            raise AnimationError(f"{len(found)} columns are named {name!r}; rename all but one")
        # A vector's name stands for its elements.
        found = found or [at for at in self.parameters if self.keys[at].startswith(wanted + ".")]
        if found:
            return found
        # An element may go by its label alone, if no other has it.
        found = [at for at in self.parameters if self.names[at].endswith(f"[{name}]")]
        return found if len(found) == 1 else []

    def _missing(self, name: str) -> AnimationError:
        hint = suggestion(name, self.names)
        known = self.listed(self.parameters)
        return AnimationError(f"no column {name!r}{hint}; give --columns from {known}")

    def _formula(self, text: str) -> Axis:
        """Each column becomes a letter, padded so that an error's place stays true."""
        title = f"--columns {text!r}"
        used: list[int] = []

        def letter(match: re.Match[str]) -> str:
            name = match[0]
            found = self._find(name)
            if not found and name in (*CONSTANTS, "and", "or"):
                return name
            if not found:
                raise self._missing(name)
            if len(found) > 1:
                raise UsageError(f"{title}: {name} is several columns: {self.listed(found)}")
            if found[0] not in used:
                used.append(found[0])
            if len(used) > len(ascii_uppercase):
                raise UsageError(f"{title}: use at most {len(ascii_uppercase)} columns")
            return ascii_uppercase[used.index(found[0])].ljust(len(name))

        if len(text) > LONGEST:
            raise UsageError(f"a formula in --columns has at most {LONGEST} characters")
        source = NAME.sub(letter, text)
        if not used:
            raise self._missing(text)
        return Axis(text, used, compiled(source, [*ascii_uppercase[: len(used)]], title))
