"""The kept samples as a table, in the target's own coordinates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from ..common.arrays import Floats, Ints, batches
from ..common.colors import unpack
from ..options.tables import SAMPLE_COLUMNS, SIGNATURE
from ..sampling.run import Run

HEADER = ",".join(SAMPLE_COLUMNS).encode()
ROW = "%d,%d,%s,%s,%d,%d,%d\n"
# A CSV has no metadata, so one x is written at length, and its last digits are the checksum.
OWN_DECIMALS = 29
CHECKSUM_DIGITS = 10
CHECKSUM = re.compile(rb"\.\d{%d}(\d{%d})e" % (OWN_DECIMALS, CHECKSUM_DIGITS))
ROWS_TRIED = 1000
ROWS_AT_ONCE = 50_000
QUICK_DIGITS = 17  # that a quick parser reads


@dataclass(frozen=True, eq=False)
class Samples:
    """Columns of equal length. Pixel (row, column) covers [column, column + 1) × [row, row + 1)."""

    chain: Ints
    draw: Ints
    x: Floats
    y: Floats
    r: Ints
    g: Ints
    b: Ints

    @classmethod
    def of(cls, runs: Sequence[Run]) -> Self:
        """Chains are numbered on from run to run."""
        parts = []
        first_chain = 0
        for run in runs:
            draw = run.trace.draw
            chain = run.trace.chain
            rgb = unpack(run.colors)[:, :3]
            x, y = np.pad(
                run.trace.points, ((0, 0), (0, 2 - run.target.dimensions))
            ).T  # y is 0 on a line
            parts.append([first_chain + chain, draw, x, y, *rgb.T])
            first_chain += run.trace.chains
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.x)

    def write(self, path: Path, format: str) -> None:
        """Every digit is kept. Both formats leave room for a checksum that no reader notices."""
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        if format == "npz":
            from zipfile import ZipFile

            with path.open("wb") as file:
                np.savez(file, **columns)
            with ZipFile(path, "a") as archive:
                archive.comment = SIGNATURE.encode()
            return
        long_row = _row_for_checksum(self.x)
        with path.open("wb") as file:
            file.write(HEADER + b"\n")
            for batch in batches(len(self), ROWS_AT_ONCE):
                cells = {name: column[batch].tolist() for name, column in columns.items()}
                if batch.start <= long_row < batch.stop:
                    cells["x"][long_row - batch.start] = _with_room(self.x[long_row])
                rows = zip(*cells.values(), strict=True)
                file.write("".join([ROW % row for row in rows]).encode())


def _with_room(value: float) -> str:
    """A float's own digits, and then zeros in places too far down to change it."""
    digits, exponent = f"{value:.{OWN_DECIMALS}e}".split("e")
    if value == 0:
        exponent = "-300"  # any checksum then rounds to zero
    return f"{digits}{'0' * CHECKSUM_DIGITS}e{exponent}"


def _row_for_checksum(x: Floats) -> int:
    """An early row whose long form even a quick parser reads exactly."""
    for row, value in enumerate(x[:ROWS_TRIED].tolist()):
        if value != 0 and _read_quickly(_with_room(abs(value))) == abs(value):
            return row
    return 0


def _read_quickly(text: str) -> float:
    """As pandas does by default: it adds up the first digits in a float, and scales them."""
    digits, exponent = text.replace(".", "").split("e")
    number = 0.0
    power = int(exponent) - (QUICK_DIGITS - 1)
    for digit in digits[:QUICK_DIGITS]:
        number = 10 * number + int(digit)
    scale = float(f"1e{abs(power)}")
    return number * scale if power > 0 else number / scale
