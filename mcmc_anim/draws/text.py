"""Draws in a text table: ours, CmdStan's, or one from a spreadsheet."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched, chain, islice
from math import ceil, isfinite
from pathlib import Path
from typing import TextIO

import numpy as np

from ..common.arrays import Floats
from ..errors import AnimationError
from .columns import CHAIN_AND_DRAW, NO_NAME, QUOTED, plain_name, role_of
from .header import ERROR_ROW, VALUE, Line, find_header, split
from .summaries import LABEL
from .table import HEAD, Table, check_count, select, usable

type Row = tuple[int, list[str]]  # a line's number, and its cells
BATCH = 500  # rows; small batches keep a wide file's cells out of memory
MOST_UNPACKED = 2_000_000_000  # bytes
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
GZIP_MAGIC = b"\x1f\x8b"
# A point among decimal commas may mark thousands, so it must not parse.
FROM_COMMAS = str.maketrans(",.", ".?")
THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
FEWEST_ALIKE = 20  # rows such as 4,219, with no 987 among them, to show a format of three decimals
TRUTH = {"false": "0", "true": "1"}
LABELLED_ROW = re.compile(rf'[\s,;|"]*({LABEL.pattern})"?[\s,;|]+"?[-+−.\d]', re.IGNORECASE)


def read_text(path: Path, wanted: Sequence[str]) -> Table:
    comments: list[Line] = []
    lines = _lines(_decoded(path), comments)
    head = [*islice(lines, HEAD)]
    if not head:
        raise AnimationError("has no draws")
    if "\0" in head[0][1]:
        raise AnimationError("is not a text table; save it as CSV")
    try:
        separator, names, start = find_header(head, comments)
        names = [*map(plain_name, names)]
        rows = head[start:]
        if NO_NAME.fullmatch(names[0]) and rows and CHAIN_AND_DRAW.match(rows[0][1]):
            names = ["chain", "draw", *names[1:]]
            rows = [*_with_labels_split(rows, separator)]
            lines = _with_labels_split(lines, separator)
        body = _Body(separator, names, rows, lines, comments)
        return select(names, wanted, body.load, body.peek, summaries="lp__" not in names)
    except csv.Error as error:
        raise AnimationError(f"is not a table: {error}") from error


def _decoded(path: Path) -> TextIO:
    from charset_normalizer import from_bytes

    data = path.read_bytes()
    if data.startswith(GZIP_MAGIC):
        data = _unpacked(data)
    # A table has too few words to be judged as a language, so the first encoding that fits wins.
    fits = from_bytes(data, cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False)
    if not fits:
        raise AnimationError("is not a text table; save it as CSV in UTF-8")
    text = min(fits, key=lambda each: ENCODINGS.index(each.encoding))
    return io.TextIOWrapper(io.BytesIO(text.output()), encoding="utf-8-sig")


def _unpacked(data: bytes) -> bytes:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            data = file.read(MOST_UNPACKED + 1)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise AnimationError("is a gzip file that is cut off or damaged") from error
    if len(data) > MOST_UNPACKED:
        raise AnimationError(f"unpacks to over {MOST_UNPACKED:,} bytes; keep only what to show")
    return data


def _lines(file: TextIO, comments: list[Line]) -> Iterator[Line]:
    """Skip empty rows, and set comments aside."""
    for number, line in enumerate(file, 1):
        if line[0] == "#" and not ERROR_ROW.match(line):
            comments.append((number, line))
        elif line.lstrip(' \t\n,;|"\xa0'):
            if comments and line[-1] != "\n" and "stan_version" in comments[0][1]:
                raise AnimationError(f"line {number} is cut off; let Stan finish")
            yield number, line


def _with_labels_split(lines: Iterable[Line], separator: str) -> Iterator[Line]:
    """A label such as (0, 17) becomes two cells."""
    for number, line in lines:
        yield number, CHAIN_AND_DRAW.sub(rf"\1{separator}\2", line, count=1)


def _stan_warmup(comments: list[Line], rows: int) -> int:
    """Return how many rows come before the draws, from the settings that Stan lists."""
    text = "".join(line for _, line in comments)
    words = dict(re.findall(r"(\w+) *= *(\w+)", text))
    numbers = {name: int(value) for name, value in re.findall(r"(\w+) *= *(\d{1,12})\b", text)}
    if words.get("method") == "variational":
        return 1  # the mean
    thin = numbers.get("thin") or 1
    warmup = 0
    if words.get("save_warmup") in ("1", "true") and words.get("algorithm") != "fixed_param":
        warmup = ceil(numbers.get("num_warmup", numbers.get("warmup", 0)) / thin)
    promised = warmup + ceil(numbers.get("num_samples", 0) / thin)
    if words.get("method") == "sample" and rows != promised:
        fix = "it is cut off; let Stan finish" if rows < promised else "give a file a chain"
        raise AnimationError(f"has {rows} rows where its settings say {promised}: {fix}")
    return warmup


class _Body:
    """The rows below the header. They can be loaded once."""

    def __init__(
        self,
        separator: str,
        names: list[str],
        head: list[Line],
        rest: Iterator[Line],
        comments: list[Line],
    ) -> None:
        self.separator = separator
        self.names = names
        self.comments = comments
        self.lines: Iterator[Line] = chain(head, rest)
        unlabelled = [*_without_summaries(iter(head))]
        if 2 * len(unlabelled) > len(head):  # or else such a word is the name of a chain
            head = unlabelled
            self.lines = _without_summaries(self.lines)
        self.quoted = any('"' in line for _, line in head)
        self.head = [(number, split(line, separator) + [""] * len(names)) for number, line in head]

    def peek(self, column: int) -> Floats | None:
        cells = [row[column] for _, row in self.head]
        if all(_is_word(cell) for cell in cells):
            return None
        try:
            return np.array([float(cell.replace(",", ".")) for cell in cells if cell])
        except ValueError:
            return np.array([np.nan])

    def load(self, columns: list[int]) -> Floats:
        commas = self._has_decimal_commas(columns)
        parser = _Parser(self.separator, self.names, columns, self.head, commas)
        parts = [np.empty((0, len(columns)))]
        count = 0
        for batch in batched(self.lines, BATCH, strict=False):
            count += len(batch)
            check_count(count)
            parts.append(parser.parse(batch))
        warmup = _stan_warmup(self.comments, count) if "lp__" in self.names else 0
        return np.concatenate(parts)[warmup:]

    def _has_decimal_commas(self, columns: list[int]) -> bool:
        columns = [at for at in columns if any("," in row[at] for _, row in self.head)]
        cells = [(number, row[at]) for number, row in self.head for at in columns]
        commas = [(number, cell) for number, cell in cells if "," in cell]
        if not commas:
            return False
        if self.separator == ";" or not all(THOUSANDS.fullmatch(cell) for _, cell in commas):
            return True
        # Between tabs, Excel puts a comma in quotes unless it is the decimal mark.
        bare = self.separator == "\t" and not self.quoted and len(self.head) >= FEWEST_ALIKE
        points = any("." in cell for _, row in self.head for cell in row)
        if bare and not points and all(cell.count(",") == 1 for _, cell in cells):
            return True
        where = "line {}: the comma in {!r}".format(*commas[0])
        raise AnimationError(f"{where} may mark thousands; save plain numbers, as in 1234.5")


def _without_summaries(lines: Iterator[Line]) -> Iterator[Line]:
    return (line for line in lines if line[1][0].isdigit() or not LABELLED_ROW.match(line[1]))


def _is_word(cell: str) -> bool:
    return cell[:1].isalpha() and not VALUE.fullmatch(cell) and cell.lower() not in TRUTH


class _Parser:
    """Turns lines into the numbers of the chosen columns."""

    def __init__(
        self, separator: str, names: list[str], used: list[int], head: list[Row], commas: bool
    ) -> None:
        self.separator = separator
        self.names = names
        self.used = used
        self.commas = commas
        # Chains may have names, which are numbered as they come.
        self.labelled = [
            at
            for at in used
            if role_of(names[at]) == "chain"
            and not any(VALUE.fullmatch(row[at]) for _, row in head)
        ]
        self.labels: dict[str, int] = {}

    def parse(self, batch: Sequence[Line]) -> Floats:
        """NumPy is quick on regular rows. Others are read one by one, to say what is wrong."""
        lines = [line.translate(FROM_COMMAS) if self.commas else line for _, line in batch]
        if {line.count(self.separator) for line in lines} == {len(self.names) - 1}:
            with suppress(ValueError):
                rows = np.loadtxt(
                    lines,
                    delimiter=self.separator,
                    usecols=self.used,
                    comments=None,
                    quotechar='"',
                    ndmin=2,
                )
                if len(rows) == len(lines) and np.isfinite(rows).all():
                    return rows
        return np.array([self._row(*line) for line in batch])

    def _row(self, number: int, line: str) -> list[float]:
        cells = split(line, self.separator)
        width = len(self.names)
        if any(cells[width:]) or any(self.names[len(cells) :]):
            counts = f"line {number} has {len(cells)} values, not {width}"
            raise AnimationError(f"{counts}: {line.strip()[:QUOTED]!r}; mend or remove that row")
        return [self._value(number, at, cells[at]) for at in self.used]

    def _value(self, number: int, column: int, cell: str) -> float:
        if cell and column in self.labelled:
            return self.labels.setdefault(cell, len(self.labels))
        name = self.names[column]
        text = TRUTH.get(cell.lower(), cell.replace("−", "-"))
        with suppress(ValueError):
            value = float(text.translate(FROM_COMMAS) if self.commas else text)
            if isfinite(value) or usable(name, value):
                return value
        kind = "a finite number with a decimal comma" if self.commas else "a finite number"
        where = f"line {number}: {name or 'the row number'} is {cell[:QUOTED]!r}"
        fix = "mend that row, remove it if it is no draw, or give other --columns"
        raise AnimationError(f"{where}, not {kind}; {fix}")
