"""The samplers that play side by side: one panel for each, or for each value of a list."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..errors import UsageError
from .kinds import flag, parse
from .sampler_choice import SamplerChoice, row_of
from .stages import SamplingOptions

SWEEPABLE = ("step_size", "leaps", "jump_rate", "components", "temperature", "tau")
MOST_VALUES = 12


class Sweep(NamedTuple):
    """An option with a value for each panel."""

    option: str
    values: tuple[float, ...]


class Panel(NamedTuple):
    """One sampler with its own options. Several play side by side."""

    label: str  # for file names and figures
    title: str  # for a film
    sampler: SamplerChoice
    options: SamplingOptions
    by_step_size: bool = False  # whether its title goes on to that, in the units of a run's target
    shows_burn_in: bool = False  # whether the user chose it or its start, so that it is the lesson


def make_panels(
    options: SamplingOptions, names: list[str], sweep: Sweep | None, shows_burn_in: bool
) -> list[Panel]:
    """`names` has one for each sampler. Those that are the same get a number."""
    panels = []
    for index, (name, choice) in enumerate(zip(names, options.sampler, strict=True)):
        label = name
        if names.count(name) > 1:
            label += f"-{names[: index + 1].count(name)}"
        own = replace(options, sampler=(choice,))
        panel = Panel(label, label, choice, own, shows_burn_in=shows_burn_in)
        if sweep and sweep.option in row_of(choice).uses:
            panels += [_swept(panel, sweep.option, value) for value in sweep.values]
        else:
            panels.append(panel)
    return panels


def _swept(panel: Panel, option: str, value: float) -> Panel:
    """The panel with one value of a list."""
    changed: dict[str, Any] = {option: value}
    swept = panel._replace(
        label=f"{panel.label}-{value:.12g}", options=replace(panel.options, **changed)
    )
    if option == "step_size":
        return swept._replace(by_step_size=True)
    return swept._replace(title=f"{panel.title}, {option.replace('_', ' ')} {value:.12g}")


def sweep_in(given: Mapping[str, object]) -> Sweep | None:
    """The one option that was given a list, if any."""
    sweeps = []
    for name in SWEEPABLE:
        value = given.get(name)
        items = value.split(",") if isinstance(value, str) and "," in value else value
        if isinstance(items, list | tuple):
            values = tuple(parse(SamplingOptions, {name: each}).get(name, "") for each in items)
            if "" in values or not 1 <= len(set(values)) == len(values) <= MOST_VALUES:
                raise UsageError(f"{flag(name)} takes from 1 to {MOST_VALUES} different values")
            sweeps.append(Sweep(name, values))
    if len(sweeps) > 1:
        first, second = sweeps[:2]
        raise UsageError(f"{flag(first.option)} and {flag(second.option)} cannot both be lists")
    return sweeps[0] if sweeps else None
