"""Draws in a text table: ours, CmdStan's, or one from a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from math import ceil, isfinite
from pathlib import Path
from typing import TextIO

import numpy as np

from ..common.arrays import Floats
from ..errors import AnimationError
from .columns import Table, check_count, choose
from .header import VALUE, Line, find_header, split

HEAD, BATCH = 100, 500  # rows; small batches keep a wide file out of memory
# A point among decimal commas may mark thousands, so it must not parse.
FROM_COMMAS = str.maketrans(",.", ".?")


def read_text(path: Path, wanted: Sequence[str]) -> Table:
    comments: list[Line] = []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = _lines(file, comments)
        head = [*islice(lines, HEAD)]
        if not head or "\0" in head[0][1]:
            raise AnimationError("is not UTF-8 text; save it as CSV" if head else "has no draws")
        try:
            separator, names, start = find_header(head, comments)
            roles = choose(names, wanted)
            parser = _Parser(separator, names, roles, head[start:])
            lines, parts, count = chain(head[start:], lines), [np.empty((0, len(roles)))], 0
            while batch := [*islice(lines, BATCH)]:
                check_count(count := count + len(batch))
                parts.append(parser.parse(batch))
        except csv.Error as error:
            raise AnimationError(f"is not a table: {error}") from error
    rows = np.concatenate(parts)
    if "lp__" in names:
        rows = rows[_stan_warmup(comments, count) :]
    shown = tuple(names[roles[role]] for role in "xy" if role in roles)
    return shown, dict(zip(roles, rows.T, strict=True))


def _lines(file: TextIO, comments: list[Line]) -> Iterator[Line]:
    """Skip empty rows, and set comments aside."""
    for number, line in enumerate(file, 1):
        if line[0] == "#" and not VALUE.match(line):  # a spreadsheet's #N/A is a missing value
            comments.append((number, line))
        elif line.lstrip(' \t\n,;|"\xa0'):
            if comments and line[-1] != "\n" and "stan_version" in comments[0][1]:
                raise AnimationError(f"line {number} is cut off; let Stan finish")
            yield number, line


def _stan_warmup(comments: list[Line], rows: int) -> int:
    """Return how many rows come before the draws, from the settings that Stan lists."""
    text = "".join(line for _, line in comments)
    words = dict(re.findall(r"(\w+) *= *(\w+)", text))
    numbers = {name: int(value) for name, value in re.findall(r"(\w+) *= *(\d{1,12})\b", text)}
    if words.get("method") == "variational":
        return 1  # the mean
    thin, warmup = numbers.get("thin") or 1, 0
    if words.get("save_warmup") in ("1", "true") and words.get("algorithm") != "fixed_param":
        warmup = ceil(numbers.get("num_warmup", numbers.get("warmup", 0)) / thin)
    promised = warmup + ceil(numbers.get("num_samples", 0) / thin)
    if words.get("method") == "sample" and rows != promised:
        fix = "it is cut off; let Stan finish" if rows < promised else "give a file a chain"
        raise AnimationError(f"has {rows} rows where its settings say {promised}: {fix}")
    return warmup


class _Parser:
    """Turns lines into the numbers of the chosen columns."""

    def __init__(self, separator: str, names: list[str], roles: dict[str, int], head: list[Line]):
        self.separator, self.names, self.used = separator, names, [*roles.values()]
        rows = [(number, split(line, separator) + [""] * len(names)) for number, line in head]
        commas = [(number, row[at]) for number, row in rows for at in self.used if "," in row[at]]
        self.commas = bool(commas)
        thousands = (re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", cell) for _, cell in commas)
        if commas and separator != ";" and all(thousands):
            where = "line {}: the comma in {!r}".format(*commas[0])
            raise AnimationError(f"{where} may mark thousands; save plain numbers, as in 1234.5")
        # Chains may have names, which are numbered as they come.
        named = "chain" in roles and not any(VALUE.match(row[roles["chain"]]) for _, row in rows)
        self.labelled = roles["chain"] if named else None
        self.labels: dict[str, int] = {}

    def parse(self, batch: list[Line]) -> Floats:
        """NumPy is quick on regular rows. Others are read one by one, to say what is wrong."""
        lines = [line.translate(FROM_COMMAS) if self.commas else line for _, line in batch]
        if {line.count(self.separator) for line in lines} == {len(self.names) - 1}:
            with suppress(ValueError):
                delimiter = self.separator
                rows = np.loadtxt(
                    lines,
                    delimiter=delimiter,
                    usecols=self.used,
                    comments=None,
                    quotechar='"',
                    ndmin=2,
                )
                if len(rows) == len(lines) and np.isfinite(rows).all():
                    return rows
        return np.array([self._row(*line) for line in batch])

    def _row(self, number: int, line: str) -> list[float]:
        cells, width = split(line, self.separator), len(self.names)
        if any(cells[width:]) or any(self.names[len(cells) :]):
            counts = f"line {number} has {len(cells)} values, not {width}"
            raise AnimationError(f"{counts}: {line.strip()[:40]!r}; mend or remove that row")
        return [self._value(number, at, cells[at]) for at in self.used]

    def _value(self, number: int, column: int, cell: str) -> float:
        if cell and column == self.labelled:
            return self.labels.setdefault(cell, len(self.labels))
        text = cell.replace("−", "-")
        with suppress(ValueError):
            if isfinite(value := float(text.translate(FROM_COMMAS) if self.commas else text)):
                return value
        kind = "a finite number" + " with a decimal comma" * self.commas
        where = f"line {number}: {self.names[column]} is {cell[:40]!r}"
        raise AnimationError(f"{where}, not {kind}; mend that row, or give other --columns")
