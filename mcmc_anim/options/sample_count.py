"""How many samples a film may draw, and how many a style shows, when --samples is not given."""

from .sampler_choice import row_of
from .settings import Settings
from .stages import MANY_CHAINS, SamplingOptions
from .tables import STYLES

BEFORE_AN_ENDING = 4000  # samples that a vector film shows, if the artwork then replaces them
QUICK_CHAIN = 1000  # samples that one chain draws without a wait
QUICK_STEPS = 5_000_000  # that all chains together take without a wait


def _few_will_do(settings: Settings, style: str) -> bool:
    """The logo ending supplies the detail, and each sample that shows would cost bytes."""
    return settings.ending == "logo" and not STYLES[style].selects


def shown_samples(settings: Settings, style: str, vector: bool) -> int:
    """How many a style shows. In a vector film, each adds to the size and a player's work."""
    if not _is_automatic(settings):
        return settings.samples
    row = STYLES[style]
    most = row.vector_samples if vector else row.most_samples
    if _few_will_do(settings, style):  # it may share its run with a style that wants more
        most = min(most, BEFORE_AN_ENDING if vector else SamplingOptions.samples)
    return min(most, settings.samples)


def most_samples(settings: Settings) -> int:
    """Up to which the number of samples may be chosen to suit the picture."""
    fixing = {"dot_size", "formula", "log_density", "weights"}
    fixed = fixing & settings.given or all(_few_will_do(settings, each) for each in settings.styles)
    race = len(settings.panels) > 1 and not settings.style_list
    if fixed or race or not _is_automatic(settings):
        return settings.samples
    # Few chains, or much thinning, would make more samples slow.
    chains = settings.chains or (1 if settings.textbook else MANY_CHAINS)
    quick = min(QUICK_CHAIN * chains, QUICK_STEPS // (settings.thin or 1))
    limits = [STYLES[style].most_samples for style in settings.styles]
    most = min(limits) if settings.shows_moves else max(limits)  # moves need their whole run
    return max(settings.samples, min(quick, most))


def _is_automatic(settings: Settings) -> bool:
    if "samples" in settings.given:
        return False
    return all(row_of(each).automatic_count for each in settings.sampler)
