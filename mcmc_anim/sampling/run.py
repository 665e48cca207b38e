"""Run one panel's sampler on one input, and compose several such runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from typing import Self

import numpy as np

from ..common.colors import Colors
from ..options.panels import Panel
from ..options.sampler_choice import OwnKernel, row_of
from ..options.work import limit_steps, may_pass_step_limit
from ..targets.artwork import Artwork
from ..targets.input import Input
from ..targets.plot import Plot
from ..targets.target import Target
from . import own_kernel, own_sampler
from .events import Event
from .plotted import plotted
from .step_words import step_in_words
from .subset import subset
from .trace import Imported, Model, Request, Trace, Walk


@dataclass(frozen=True, eq=False)
class Run:
    panel: Panel
    input: Input
    trace: Trace

    @property
    def target(self) -> Target:
        return self.input.target

    @property
    def plot(self) -> Plot:
        return self.input.plot

    @property
    def title(self) -> str:
        """Of its panel in a film."""
        size = self.panel.options.step_size
        if size is None or not self.panel.by_step_size:
            return self.panel.title
        return f"{self.panel.title}, {step_in_words(self.panel.sampler, size, self.input)}"

    @cached_property
    def plotted(self) -> Trace:
        """The trace in the plot's cells, which is what styles draw."""
        return plotted(self.trace, self.plot)

    @property
    def artwork(self) -> Artwork:
        return self.input.artwork

    @property
    def lesson(self) -> list[Event]:
        """The events that are worth a class's time."""
        shown = self.panel.shows_burn_in
        return [event for event in self.trace.events if shown or event.phase != "burn-in"]

    @property
    def runs(self) -> list[Run]:
        return [self]

    def subset(self, samples: int) -> Run:
        return replace(self, trace=subset(self.trace, samples))

    @property
    def colors(self) -> Colors:
        """Each sample's: the one that a model drew or a file gave, or else the ink's."""
        record = self.trace.record
        if isinstance(record, Model | Imported) and record.colors is not None:
            return record.colors[: len(self.trace.points)]
        return self.artwork.color_at(self.plotted.points)


@dataclass(frozen=True, eq=False)
class Composition:
    parts: Sequence[Runs]

    @classmethod
    def of(cls, parts: Sequence[Runs]) -> Self | Runs:
        """One part needs no composing."""
        return cls(parts) if len(parts) > 1 else parts[0]

    @property
    def runs(self) -> list[Run]:
        return [run for part in self.parts for run in part.runs]

    def subset(self, samples: int) -> Self:
        return replace(self, parts=[part.subset(samples) for part in self.parts])


class Race(Composition):
    """Panels, side by side."""


@dataclass(frozen=True, eq=False)
class Looks(Composition):
    """Styles, side by side. Several may draw the same run."""

    styles: Sequence[str] = ()  # one for each part


class Morph(Composition):
    """Pictures, one after another."""


class Channels(Composition):
    """The colour channels of a picture, over each other."""


type Runs = Run | Composition


def run_panel(panel: Panel, pictures: Sequence[Sequence[Input]], events: bool) -> Runs:
    """Each panel starts from the seed, so it draws in a race what it would draw alone."""
    rng = np.random.default_rng(panel.options.seed)
    parts = []
    for inputs in pictures:
        shares = np.cumsum([0, *(each.share for each in inputs)])
        counts = np.diff(np.rint(shares * panel.options.samples)).astype(int).tolist()
        pairs = zip(inputs, counts, strict=True)
        parts.append(Channels.of([_run(panel, each, n, rng, events) for each, n in pairs if n]))
    return Morph.of(parts)


def _run(panel: Panel, input: Input, samples: int, rng: np.random.Generator, events: bool) -> Run:
    least = row_of(panel.sampler).least_chains
    chains = panel.options.chains and max(least, min(panel.options.chains, samples))
    options = replace(panel.options, samples=max(samples, least), chains=chains)
    target = input.target
    request = Request(events, lambda points: input.artwork.color_at(input.plot.place(points)))
    with np.errstate(all="ignore"):
        if isinstance(panel.sampler, str):
            sample = import_module(f".samplers.{panel.sampler}", __package__).sample
            trace = sample(target, options, rng, request)
        elif isinstance(panel.sampler, OwnKernel):
            trace = own_kernel.sample(panel.sampler, target, options, rng, request)
        else:
            trace = own_sampler.sample(panel.sampler, target, options, rng)
    if samples < least:
        trace = subset(trace, samples)  # a channel's share may be less than one for each walker
    return Run(panel, input, replace(trace, points=target.refine(trace.points)))


def limit_tuned_steps(panel: Panel, input: Input) -> None:
    """Thinning is tuned to the target, so only a trial run tells whether the steps are too many."""
    if not isinstance(panel.sampler, str) or not may_pass_step_limit(panel.options):
        return
    shortest = panel._replace(options=replace(panel.options, chains=1, burn_in=0))
    trial = _run(shortest, input, 1, np.random.default_rng(panel.options.seed), False)
    if isinstance(trial.trace.record, Walk):
        limit_steps(panel.options, trial.trace.record.tuning.thin)
