"""How a text table is laid out, judged by its first rows."""

import csv
import re
from statistics import mode

import numpy as np

from ..errors import AnimationError
from .columns import QUOTED
from .counters import counts_rows

type Line = tuple[int, str]  # with its number in the file
# What a spreadsheet shows in place of a number, in any language: #NUM!, #¡DIV/0!, #N/A, #NV, ####.
ERROR = r"#[¡¿]?[^\W\d_a-z][\w/.]*[!?]|#\w/\w|#NV|Err:\d+"
NUMBER = r"[-+−]?([.,]?\d[\d.,]*(e[-+−]?\d+)?|inf|nan)"
VALUE = re.compile(rf"(?i:{NUMBER}|#?n/?a|null|none)|{ERROR}|#{{3,}}")
# A line that starts with an error cell. One with no mark of its own has a number beside it.
ERROR_ROW = re.compile(
    rf"({ERROR})(\s*$| *[,;\t|]| +[-+.\d#])|#([^\W\da-z]{{3,}}|#{{2,}})[,;\t|]\"?[-+]?\d"
)


def split(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line.strip(" \n")], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def find_header(lines: list[Line], comments: list[Line]) -> tuple[str, list[str], int]:
    """Return the separator, a name for every cell of a row, and the index of the first row."""
    last = re.sub(r'"[^"]*"', "", lines[-1][1] + lines[len(lines) // 2][1])
    separator = next((each for each in ";\t|," if each in last), " ")
    rows = [split(line, separator) for _, line in lines]
    counts = [sum(bool(VALUE.fullmatch(cell)) for cell in row) for row in rows]
    if not any(counts):
        raise AnimationError("has no rows of numbers")
    usual = mode(count for count in reversed(counts) if count)
    typical = counts.index(usual)
    # Rows of words alone are titles, but for the header and a row of units below it.
    start = max((at + 1 for at in range(typical) if not counts[at]), default=0)
    body = rows[start:]
    width = len(rows[typical])
    used = max(at + 1 for at, cell in enumerate(rows[typical]) if cell)
    where = f"line {lines[start][0]}: {lines[start][1].strip()[:QUOTED]!r}"
    if body[0] == ["", *map(str, range(width - 1))]:  # pandas numbers columns that have no name
        return separator, body[0], start + 1
    above = [text.lstrip("# ") for number, text in comments if number < lines[0][0]]
    names = rows[start - 1] if start else split("".join(above[-1:]), separator)  # NumPy's: # x,y
    if start > 1 and not counts[start - 2] and len({*rows[start - 2]} - {""}) >= max(used, 2):
        units = len({*names}) < len(names) or all(name[:1] in "-([" for name in names)
        names = rows[start - 2] if units else names
    if len(names) == width - 1 and _has_row_names(lines[start:], body, separator):
        names = ["", *names]  # R gives its row names no heading
    if len(names) >= used and names[used - 1] and (start or len(names) == width):
        return separator, names + [""] * (width - len(names)), start
    if used > 2:
        raise AnimationError(f"{where} has {used} values; put a header with as many names above it")
    if all(re.fullmatch(r"-?\d+(,\d+)?\s*", line) for _, line in lines[start:]) and used == 2:
        fix = "add the header x,y or use decimal points"
        raise AnimationError(f"{where} may be two numbers, or one with a decimal comma; {fix}")
    if body[0] == ["0", "1"][:used] and all("." in row[0] for row in body[1:]):
        raise AnimationError(f"{where} may be a header or a draw; name the columns")
    return separator, ["x", "y"][:used] + [""] * (width - used), start


def _has_row_names(lines: list[Line], rows: list[list[str]], separator: str) -> bool:
    labels = [row[0] for row in rows]
    if not any(VALUE.fullmatch(label) for label in labels):
        return True
    if all(re.match(r'"[^"]*"[^"]*$', line) for _, line in lines):  # they alone are in quotes
        return True
    if separator == "," and len(rows[0]) == 2:  # 1,5 may be one number
        return False
    if not all(label.isdecimal() for label in labels):
        return False
    return len({*labels}) == len(labels) or counts_rows(np.array(labels, dtype=float))
