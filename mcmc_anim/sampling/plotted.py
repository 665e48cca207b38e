"""A trace as a film draws it: in the cells of its target's plot."""

from dataclasses import replace

import numpy as np

from ..targets.plot import CurvePlot, Plot
from .trace import Ensemble, Relaxation, Trace, Walk


def plotted(trace: Trace, plot: Plot) -> Trace:
    if isinstance(plot, CurvePlot):
        return _under_the_curve(trace, plot)
    return trace.mapped(plot.place)


def _under_the_curve(trace: Trace, plot: CurvePlot) -> Trace:
    """Each sample gets a random height. That of a miss is not recorded, so it goes on the curve."""
    shares = np.random.default_rng(0).random(len(trace.points))
    record = trace.mapped(plot.place).record
    if isinstance(record, Walk):
        record = record._replace(via=record.via[:, :0])
    if isinstance(trace.record, Ensemble | Relaxation):
        states = trace.record.states
        flying = plot.scatter(states, shares[: states.shape[1]])
        record = Ensemble(np.concatenate([flying[:1], flying]))
    return replace(trace, points=plot.scatter(trace.points, shares), record=record)
