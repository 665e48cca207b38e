"""The limits on how much work the options may ask for together."""

from typing import TYPE_CHECKING

from ..errors import UsageError
from .sampler_choice import SamplerChoice, name_of, row_of
from .stages import USUAL_LEAPS, SamplingOptions
from .tables import STYLES

if TYPE_CHECKING:
    from .settings import Settings

MOST_STEPS = 2_000_000_000
MOST_STEPS_IN_A_CHAIN = 20_000_000
THINNING_BOUND = 1000  # far more than any sampler chooses; tempering chooses the most
MOST_PAINTED = 1_000_000_000  # pixels, summed over all dots and over the frames that redraw them


def limit_work(settings: Settings) -> None:
    for choice in settings.sampler:
        if settings.samples > (most := row_of(choice).most_samples):
            raise UsageError(f"--samples is over {name_of(choice)}'s limit of {most:,}")
    moving = any(STYLES[style].needs == "ensemble" for style in settings.styles)
    redrawn = settings.frames if moving else 1
    if settings.dot_size and settings.samples * settings.dot_size**2 * redrawn > MOST_PAINTED:
        product = "--samples × --dot-size²"
        if redrawn > 1:
            product += " × --frames"
        raise UsageError(f"{product} is over the limit of {MOST_PAINTED:,} pixels")
    if any(_has_chains(choice) for choice in settings.sampler):
        limit_steps(settings, settings.thin or 1)  # and again once the thinning is tuned
    for panel in settings.panels:
        if "leaps" in row_of(panel.sampler).uses:  # of which a list may have more than its first
            limit_steps(panel.options, settings.thin or 1)


def limit_steps(options: SamplingOptions, thin: int) -> None:
    if cause := _too_many_steps(options, thin):
        raise UsageError(cause)


def may_pass_step_limit(options: SamplingOptions) -> bool:
    """Whether the thinning that a sampler chooses for itself could take it past a limit."""
    if options.thin or not any(_has_chains(choice) for choice in options.sampler):
        return False
    return bool(_too_many_steps(options, THINNING_BOUND))


def _has_chains(choice: SamplerChoice) -> bool:
    return "chains" in row_of(choice).uses


def _too_many_steps(options: SamplingOptions, thin: int) -> str | None:
    chains = options.chain_count
    steps = chains * options.burn_in + options.samples * thin
    if options.leaps > USUAL_LEAPS:
        most = USUAL_LEAPS * min(MOST_STEPS, chains * MOST_STEPS_IN_A_CHAIN)
        if steps * options.leaps > most:
            return f"{steps:,} steps × --leaps {options.leaps} is over the limit of {most:,} leaps"
    if steps > MOST_STEPS:
        return (
            f"{chains:,} chains × --burn-in + --samples × --thin {thin} is over the limit of "
            f"{MOST_STEPS:,} steps"
        )
    if options.burn_in + options.samples / chains * thin > MOST_STEPS_IN_A_CHAIN:
        return (
            f"with --thin {thin}, each chain would take over {MOST_STEPS_IN_A_CHAIN:,} steps, "
            "which is the limit; use more --chains or fewer --samples"
        )
    return None
