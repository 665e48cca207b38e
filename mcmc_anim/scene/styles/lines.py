"""Each chain's path builds up as translucent line art. A jump leaves only a point."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...common.arrays import Field, Floats, Ints, Points, batches, subdivide
from ...common.colors import VANISHING
from ...sampling.run import Run
from ..marks.comets import Tail, comets
from ..marks.dot_colors import accent_colors, dot_colors
from ..marks.dot_sizes import photo_edge
from ..scene import ColorUse, Scene
from ..shapes import Lines, Shape
from ..space.layout import Layout
from ..timing import schedule
from ..timing.playback import Playback, require_walk
from .dots import accumulate

# The summed opacity of the lines over a typical point of ink. It leaves exp(−depth) of the paper.
TONAL_DEPTH = 4.2  # so that a logo has its own colours
PLAIN_DEPTH = 2.6  # which leaves room for denser places to show
OVER_PAPER = 0.05  # a line's strength where it crosses bare paper, so that gaps stay open
EVEN_FROM = 0.35  # of the samples. Earlier lines are stronger, or the few would be a pale wash.
MOST_OPACITY = 0.8
LEAST_OPACITY = 0.04
LEAST_CLEAR_OPACITY = 0.3  # on a transparent canvas
# If even the faintest lines would fill in the picture, stretches of the chains stand for the rest.
SATURATED = 2  # times the depth
LEAST_DRAWN = 40_000  # lines
LEGS_AT_ONCE = 100  # lines that are drawn together do not darken each other
PREPARED_AT_ONCE = 8 * LEGS_AT_ONCE


def draw(run: Run, layout: Layout) -> Scene:
    require_walk(run, "lines")
    played = Playback.of(run)
    view = layout.view(run.input)
    count = len(run.plotted.points)
    colors = dot_colors(played, run.artwork, layout)
    finest = 1.2 * max(layout.unit, 0.9)

    def pieces(samples: Ints, widths: Floats) -> tuple[Points, Points, Ints]:
        """The legs to these samples, cut short enough for each piece to have one colour.

        Return the ends of each piece, and the number of its leg.
        """
        legs = Lines.of(played.legs(samples, curved=True), 0, 0)
        parts = len(legs.starts) // len(samples)
        longest = 1.1 * widths.repeat(parts) / view.scale
        starts, ends, piece = subdivide(legs.starts, legs.ends, longest)
        # With all x before all y in memory, what follows is several times quicker.
        return np.asfortranarray(starts), np.asfortranarray(ends), piece // parts

    # Chains cross pale ink less often, so there each line counts for more.
    plateau = run.plot.plateaus
    (typical,) = run.plot.typical_heights([0.5])
    boost = np.sqrt(typical / plateau.clip(min=typical / 9)) if layout.tonal else 1
    is_ink = run.plot.pmf > plateau / 3
    if not run.target.known:  # a histogram of the draws has no paper, only noise
        is_ink = np.ones_like(is_ink)
    strength = Field(np.where(is_ink, boost, 0))

    # Measure how many lines will lie on a point of ink: many must be faint, and few must be broad.
    trial = np.arange(0, count, 1 + count // 1000)
    starts, ends, _ = pieces(trial, np.full(len(trial), finest))
    on_ink = np.hypot(*(ends - starts).T)[strength(starts) > 0].sum() * count / len(trial)
    layers = on_ink * typical * finest / view.scale + 1e-9
    least = LEAST_CLEAR_OPACITY if layout.transparent else LEAST_OPACITY
    depth = TONAL_DEPTH if layout.tonal else PLAIN_DEPTH
    if count > SATURATED * LEAST_DRAWN and layers * least > SATURATED * depth:
        enough = round(count * depth / (layers * least))
        return draw(run.subset(max(enough, LEAST_DRAWN)), layout)
    opacity = float(np.clip(depth / layers, least, MOST_OPACITY))
    widths = np.full(count, finest * float(np.clip(depth / layers / MOST_OPACITY, 1, 5)) ** 0.8)
    if photo_edge(run, layout, view) is not None:
        widths *= (0.62 * np.linspace(0.01, 1, count) ** -0.72).clip(1, 5) ** 1.6  # broad first

    emphasis = np.ones(count)
    if layout.tonal:
        emphasis = np.sqrt(EVEN_FROM / np.linspace(0.01, 1, count)).clip(min=1)

    shown = layout.version_of(run.artwork)
    strays = run.plot.density(played.points) == 0  # the way to these is never faint
    strays &= ~run.plot.hides(played.points) & run.target.known

    def lines_to(samples: Ints) -> list[Lines]:
        """One shape for every LEGS_AT_ONCE, in the width and emphasis of the first of them."""
        firsts = samples[::LEGS_AT_ONCE].repeat(LEGS_AT_ONCE)[: len(samples)]
        starts, ends, leg = pieces(samples, widths[firsts])
        sample = samples[leg]
        middles = (starts + ends) / 2
        weight = strength(middles)
        color = colors[sample]
        if layout.tonal:
            under = layout.on_page(shown).ink(shown.color_at(middles), middles)
            # At an edge the paper's colour is under it, which would be a halo on another page.
            inked = run.artwork.at(run.artwork.contrast, middles) > VANISHING
            inked |= run.artwork.fill_at(middles) > VANISHING
            color = np.where((weight > 0) & inked, under, color)
        weight = np.where(weight > 0, weight * emphasis[firsts][leg], OVER_PAPER)
        weight = (opacity * weight).clip(max=0.9)
        weight[strays[sample]] = MOST_OPACITY
        weight[run.plot.hides(starts) | run.plot.hides(ends)] = 0
        # One frame may hold millions of pieces, so they are kept in single precision.
        starts, ends = (layout.on_canvas(view(each)).astype(np.float32) for each in (starts, ends))
        width = widths[firsts].astype(np.float32)
        lines = Lines(starts, ends, width[leg], color, weight.astype(np.float32))
        cuts = sample.searchsorted(samples[::LEGS_AT_ONCE])
        return [lines.select(slice(*cut)) for cut in pairwise([*cuts, len(sample)])]

    def shapes_of(new: slice) -> list[Shape]:
        samples = np.arange(new.start, new.stop)
        groups = batches(len(samples), PREPARED_AT_ONCE)
        return [lines for group in groups for lines in lines_to(samples[group])]

    heads = accent_colors(colors, layout)
    times = schedule.clock(count, layout.frames)

    pace = schedule.pace(times, played.lanes)
    tail = Tail(moves=1, lengths=60, width=1.6, heads=0.8 * schedule.head_sizes(pace))

    def pointers() -> Iterator[list[Shape]]:
        return comets(played, layout, view, times, heads, tail)

    use = ColorUse(colors, [heads[0]], shades=8)
    return accumulate(run, played, layout, times, shapes_of, pointers, use)
