"""What a run works on: a target, with whatever is known of its looks beside it."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from ..common.arrays import blur
from ..common.colors import WHITE
from ..common.labels import printable
from ..errors import AnimationError
from ..options.formula import NAMED
from ..options.stages import TargetOptions
from ..picture.paper import Separation
from .artwork import Artwork
from .grid import Grid
from .pixels import PixelTarget
from .plot import Plot
from .target import Target

if TYPE_CHECKING:
    from ..draws import Draws

INK = (31, 78, 140)  # of a target that has no picture
MOST_COUNTED = 200_000  # draws, in the histogram that stands in for their target
BULK = (0.005, 0.995)  # the quantiles of draws between which their span is measured
PAST_BULK = 0.3  # spans by which the range goes past them...
PAST_ALL = 0.04  # ...but only so many past the farthest draw
SMOOTHING = 100  # cells of blur for one draw, which fall with the root of their number
FLOOR = 1e-12  # draws in each cell, so that none is impossible


class Input(NamedTuple):
    name: str
    target: Target
    artwork: Artwork
    share: float = 1  # of the samples, if it is one channel or the plainer picture of a morph
    notes: tuple[str, ...] = ()  # on how it was read
    words: str | None = None  # that describe it better than its name
    axes: tuple[str, ...] = ()  # the names of its coordinates, if a film should show them
    divergences: int = 0  # among all of its draws, of which a film may show fewer

    @property
    def plot(self) -> Plot:
        return self.target.plot

    @property
    def title(self) -> str:
        return printable(self.words or Path(self.name).stem)


def from_formula(options: TargetOptions) -> Input:
    from .density import density_of  # a picture's film loads none of these
    from .discrete import DiscreteTarget
    from .formula import FormulaTarget

    density = density_of(options.formula, options.log_density, options.discrete, options.range)
    text = options.any_formula if isinstance(options.any_formula, str) else None
    name = text if text in NAMED else "formula"
    target = (DiscreteTarget if density.discrete else FormulaTarget)(density, options.range)
    return _without_picture(name, target)._replace(words=text, axes=density.names)


def from_weights(given: object) -> Input:
    weights = np.asarray(given)
    if weights.ndim != 2 or not weights.size or weights.dtype.kind not in "buif":
        raise AnimationError(f"weights must be numbers shaped (height, width), not {weights.shape}")
    if len(faults := np.argwhere(~((weights >= 0) & (weights < np.inf)))):
        row, column = faults[0]
        raise AnimationError(
            f"weights[{row}, {column}] is {weights[row, column]}, and not a weight"
        )
    if not weights.any():
        raise AnimationError("the weights are all zero")
    target = PixelTarget(weights / weights.max())
    return _without_picture("weights", target)


def from_draws(draws: Draws, name: str) -> Input:
    """With no target, a smoothed histogram stands in for one, to give the film its scales."""
    low, high = np.quantile(draws.values, BULK, axis=0, method="nearest")
    # The range leaves out a far outlier, which would shrink all else to a dot.
    span = np.where(high > low, high - low, np.ptp(draws.values, axis=0))
    span = np.where(span > 0, span, np.abs(low))  # for a column that never changes
    span = np.where(span > 0, span, 1)
    low = np.maximum(low - PAST_BULK * span, draws.values.min(axis=0) - PAST_ALL * span)
    high = np.minimum(high + PAST_BULK * span, draws.values.max(axis=0) + PAST_ALL * span)
    grid = Grid.over(tuple(zip(low, high, strict=True)))
    # Our own tables of a picture's samples are in its pixels, with y down.
    if len(low) == 2 and draws.rgb is not None and (draws.rgb != INK).any():
        grid = Grid(grid.pmf, low, np.abs(grid.cell_size))

    cells = grid.cells(draws.values[:: 1 + len(draws.values) // MOST_COUNTED])
    counts, _ = np.histogramdd(cells, grid.extent, [(0, side) for side in grid.extent])
    smoothed = blur(counts.T, 1 + SMOOTHING / len(cells) ** 0.5) + FLOOR
    target = Target(grid.with_weights(smoothed), known=False)
    return for_draws(_without_picture(name, target), draws)


def for_draws(input: Input, draws: Draws) -> Input:
    """With the draws' own names on its axes."""
    divergences = 0 if draws.divergent is None else int(draws.divergent.sum())
    return input._replace(axes=draws.names, divergences=divergences)


def _without_picture(name: str, target: Target) -> Input:
    """One ink all over the plot stands in for the artwork."""
    plot = target.plot
    size = plot.width, plot.height
    inked = Separation(Image.new("RGB", size, INK), WHITE, np.full(size[::-1], 255, np.uint8))
    return Input(name, target, Artwork(inked, plot.corners, is_picture=False))
