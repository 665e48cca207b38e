"""Draws that were made elsewhere, as a run."""

import numpy as np

from ..common.colors import pack
from ..draws import Draws
from ..errors import UsageError
from ..options.panels import Panel
from ..targets.input import Input
from .run import Run
from .trace import Imported, Trace


def imported_run(draws: Draws, input: Input, panel: Panel) -> Run:
    target = input.target
    columns = draws.values.shape[1]
    if columns != target.dimensions:
        raise UsageError(
            f"the target is in {target.dimensions} dimensions and the draws are in {columns}; "
            "name as many --columns"
        )
    if target.discrete and len(broken := draws.values[draws.values % 1 != 0]):
        raise UsageError(f"the target takes whole numbers, and one of the draws is {broken[0]}")
    lengths = np.bincount(draws.chain)
    draw = np.arange(len(draws.chain)) - (lengths.cumsum() - lengths)[draws.chain]
    order = np.lexsort((draws.chain, draw))
    colors = pack(draws.rgb[order]) if draws.rgb is not None and not target.known else None
    trace = Trace(
        draws.values[order],
        len(lengths),
        walked=draw[order] > 0,
        record=Imported(draws.chain[order], draw[order], colors),
        divergent=None if draws.divergent is None else draws.divergent[order],
    )
    return Run(panel, input, trace)
