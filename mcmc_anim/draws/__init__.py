"""Draws that were made elsewhere: tables, archives, arrays and posteriors."""

from collections.abc import Sequence
from typing import NamedTuple

from ..common.arrays import Floats, Ints


class Draws(NamedTuple):
    """Every row that was read, ordered by chain, and within each chain as drawn."""

    values: Floats  # (draws, 1 or 2), all finite
    chain: Ints  # numbered from 0, with no gaps; chains may differ in length
    names: tuple[str, ...]  # of the one or two columns
    rgb: Ints | None = None  # (draws, 3), if the source is one of our own tables


def read_draws(sources: Sequence[object], columns: Sequence[str] = ()) -> Draws:
    """Each source is a file's name, an array or a posterior. Their chains are numbered on."""
    raise NotImplementedError
