"""Samples, and what is known of them. Every look of a film shares this, and works it out once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .diagnostics.check import Verdict
from .diagnostics.measures import Diagnostics, diagnose, judge
from .diagnostics.table import Samples
from .errors import UsageError
from .options.panels import Panel
from .options.sampler_choice import OwnKernel, SamplerChoice
from .sampling.run import Race, Runs, run_panel
from .targets.input import Input


@dataclass(frozen=True, eq=False)
class Sampled:
    runs: Runs
    seed: int
    replayable: Sequence[Sequence[Input]] = ()  # the inputs, if the moves were not recorded

    @property
    def panels(self) -> list[Sampled]:
        """The samples of each sampler."""
        return self._racers or [self]

    @property
    def panel(self) -> Panel:
        """The first sampler. Its channels and pictures all share it."""
        return self.runs.runs[0].panel

    @cached_property
    def table(self) -> Samples:
        return Samples.of(self.runs.runs)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.runs.runs)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return diagnose(self.runs.runs, self.seed, self.verdict)

    def only(self, samplers: Sequence[SamplerChoice]) -> Sampled:
        """The samples of some of the samplers."""
        kept = [each.runs for each in self.panels if each.panel.sampler in samplers]
        if not kept:
            raise UsageError(f"this look does not draw the samples of {self.panel.label}")
        if len(kept) == len(self.panels):
            return self
        return Sampled(Race.of(kept), self.seed, self.replayable)

    def with_events(self) -> Sampled:
        """The same samples, with the moves that led to them."""
        return self._replayed if self.replayable else self

    @cached_property
    def _racers(self) -> list[Sampled]:
        parts = self.runs.parts if isinstance(self.runs, Race) else []
        return [Sampled(part, self.seed, self.replayable) for part in parts]

    @cached_property
    def _replayed(self) -> Sampled:
        """Few films show moves, so they are recorded only now, by running from the seed again."""
        return Sampled(Race.of([each._replay() for each in self.panels]), self.seed)

    def _replay(self) -> Runs:
        if not isinstance(self.panel.sampler, str | OwnKernel):
            return self.runs  # a user's sampler is never asked to record anything
        again = run_panel(self.panel, self.replayable, events=True)
        for first, second in zip(self.runs.runs, again.runs, strict=True):
            if not np.array_equal(first.trace.points, second.trace.points):
                raise UsageError(
                    f"{self.panel.label} does not repeat itself from its seed, so its moves cannot "
                    "be shown afterwards; take all its randomness from rng"
                )
        return again
