"""A trace as a film draws it: in the cells of its input's plot."""

from dataclasses import replace

import numpy as np

from ..targets.input import Input
from ..targets.under_curve import curve_of, lifted
from .trace import Ensemble, Misses, Relaxation, Trace, Walk


def plotted(trace: Trace, input: Input) -> Trace:
    line = input.target
    if line.dimensions == 2:
        return trace
    curve, record = curve_of(line), trace.record
    shares = np.random.default_rng(0).random(len(trace.points))
    match record:
        case Walk():
            record = record._replace(via=record.via[:, :0])
        case Misses(missed):  # the height of a throw is not recorded, so they go on the curve
            record = Misses(lifted(missed, line, curve, 1))
        case Ensemble(states) | Relaxation(states):
            flying = lifted(states, line, curve, shares[: states.shape[1]])
            record = Ensemble(np.concatenate([flying[:1], flying]))
    return replace(trace, points=lifted(trace.points, line, curve, shares), record=record)
