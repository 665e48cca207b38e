"""Draws that were made elsewhere: tables, archives, arrays and posteriors."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..common.arrays import Bools, Floats, Ints
from ..errors import AnimationError, errors_named
from .arrays import read_archive, read_object
from .columns import Table, check_count, key
from .text import read_text


class Draws(NamedTuple):
    """Every row that was read, ordered by chain, and within each chain as drawn."""

    values: Floats  # (draws, 1 or 2), all finite
    chain: Ints  # numbered from 0, with no gaps; chains may differ in length
    names: tuple[str, ...]  # of the one or two columns
    rgb: Ints | None = None  # (draws, 3), if the source is one of our own tables
    weights: Floats | None = None  # (draws,) at least 0, on one scale for all the chains
    divergent: Bools | None = None  # (draws,) if the sampler recorded its divergences


def read_draws(sources: Sequence[object], columns: Sequence[str] = ()) -> Draws:
    """Each source is a file's name, an array or a posterior. Their chains are numbered on."""
    parts: list[Draws] = []
    for source in sources:
        path = Path(source) if isinstance(source, str | PathLike) else None
        with errors_named(path or "draws"):
            if path is None:
                table = read_object(source, columns)
            else:
                read = read_archive if path.suffix.lower() == ".npz" else read_text
                table = read(path, columns)
            part = _ordered(table, keep_y=bool(columns))
            if parts:
                if [*map(key, part.names)] != [*map(key, parts[0].names)]:
                    these, first = ",".join(part.names), ",".join(parts[0].names)
                    raise AnimationError(f"has {these}, but the first has {first}; give --columns")
                part = part._replace(chain=part.chain + parts[-1].chain[-1] + 1)
            parts.append(part)
            check_count(sum(len(each.chain) for each in parts))
    if not parts:
        raise AnimationError("no draws were given")
    values, chains, names, *_ = zip(*parts, strict=True)
    colors = [part.rgb for part in parts if part.rgb is not None]
    rgb = np.concatenate(colors) if len(colors) == len(parts) else None
    return Draws(np.concatenate(values), np.concatenate(chains), names[0], rgb)


def _ordered(table: Table, keep_y: bool) -> Draws:
    names, data = table
    if not (count := len(data["x"])):
        raise AnimationError("has no draws")
    labels, chain = np.unique(data.get("chain", np.zeros(count)), return_inverse=True)
    draw = data.get("draw", np.arange(count))
    order = np.lexsort((draw, chain))
    chain, draw = chain[order], draw[order]
    for at in np.flatnonzero((np.diff(chain) == 0) & (np.diff(draw) == 0))[:1]:
        twice = f"draw {draw[at]:.12g} of chain {labels[chain[at]]:g} comes twice"
        raise AnimationError(f"{twice}; give each chain its own number in a column named chain")
    rgb = None
    if "r" in data:
        rgb = np.column_stack([data[role] for role in "rgb"])[order]
        for value in rgb[(rgb < 0) | (rgb > 255)][:1]:
            raise AnimationError(f"the colour value {value:g} is outside 0 to 255")
        rgb = rgb.astype(np.intp)
        if not keep_y and not data["y"].any():
            names = names[:1]
    return Draws(
        np.column_stack([data[role] for role in "xy"[: len(names)]])[order], chain, names, rgb
    )
