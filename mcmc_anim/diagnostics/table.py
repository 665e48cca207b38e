"""The kept samples as a table, in the source picture's own pixels."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from ..common.arrays import Floats, Ints, batches
from ..common.colors import unpack
from ..options.tables import SAMPLE_COLUMNS
from ..sampling.run import Run

HEADER = ",".join(SAMPLE_COLUMNS).encode()
ROW = re.compile(rb"\d+,\d+(?:,-?\d+\.\d{4,}){2}(?:,\d+){3}\r?\n")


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
        parts, first_chain = [], 0
        for run in runs:
            draw, chain = run.trace.draw, run.trace.chain
            rgb = unpack(run.colors)[:, :3]
            parts.append(
                [first_chain + chain, draw, *run.target.coordinates(run.trace.points).T, *rgb.T]
            )
            first_chain += run.trace.chains
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def __len__(self) -> int:
        return len(self.x)

    def write(self, path: Path, format: str) -> None:
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        with path.open("wb") as file:
            if format == "npz":
                np.savez(file, **columns)
                return
            decimals = {name: _decimals(columns[name]) for name in "xy"}
            for name, count in decimals.items():  # rounding down keeps every sample in its pixel
                columns[name] = np.floor(columns[name] * 10.0**count) / 10.0**count
            line = b"%%d,%%d,%%.%df,%%.%df,%%d,%%d,%%d\n" % (decimals["x"], decimals["y"])
            file.write(HEADER + b"\n")
            for batch in batches(len(self), 50_000):
                rows = zip(*(column[batch].tolist() for column in columns.values()), strict=True)
                file.write(b"".join([line % row for row in rows]))


def _decimals(values: Floats) -> int:
    """Four, or as many as cut a small range into at least a thousand steps."""
    return min(max(4, 3 - math.floor(math.log10(np.ptp(values) or 1))), 300)


def is_sample_table(path: Path) -> bool:
    """Whether a file has exactly the form that `write` gives, with no row moved or taken out."""
    with path.open("rb") as file:
        start = file.readline(100)
        if start.rstrip() == HEADER and all(map(ROW.fullmatch, file)) and file.tell() > len(start):
            chain, draw = np.loadtxt(
                path, int, delimiter=",", skiprows=1, usecols=(0, 1), ndmin=2
            ).T
        elif start.startswith(b"PK") and b"chain.npy" in start:
            try:
                file.seek(0)
                with np.load(file) as arrays:
                    if ",".join(arrays).encode() != HEADER:
                        return False
                    chain, draw = arrays["chain"], arrays["draw"]
            except Exception:  # a damaged archive raises many types
                return False
        else:
            return False
    order = np.argsort(chain, kind="stable")
    chains, first, counts = np.unique(chain[order], return_index=True, return_counts=True)
    return np.array_equal(chains, range(len(chains))) and np.array_equal(
        draw[order], np.arange(len(draw)) - first.repeat(counts)
    )
