"""Which options a film has no use for. `refusals.py` refuses them, and the live page hides them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from .kinds import declared
from .sampler_choice import row_of
from .stages import SamplingOptions
from .tables import DRAWS, SAMPLERS, STYLES, Sampler, Style

if TYPE_CHECKING:
    from .settings import Settings

LEAST_MORPHED = 2  # pictures
PICTURE_OPTIONS = ("density", "gamma")
# Of these options, one value needs a picture. Each has the words that ask for it.
PICTURE_VALUES = {
    "trim": (False, "--no-trim"),
    "color": ("channels", "--color channels"),
    "ending": ("logo", "--ending logo"),
}
# Options that stop a film. Each has the value that does not, and the words that ask for another.
STOPS = {
    "hold": (0, "--hold"),
    "poster": (False, "--poster"),
    "ending": ("samples", "--ending logo"),
}


def unused_options(settings: Settings) -> set[str]:
    """All that would change nothing in this film, or be refused."""
    unused = {
        *_by_target(settings),
        *without_formula(settings),
        *on_whole_numbers(settings),
        *by_draws(settings),
        *without_draws(settings),
        *by_samplers(settings),
        *by_styles(settings),
    }
    if never_stop(settings.styles):
        unused.update(STOPS)
    if settings.pictures < LEAST_MORPHED:
        unused.add("morph")
    return unused


def _by_target(settings: Settings) -> set[str]:
    """A film has one target, and words count as a picture."""
    if settings.pictures or settings.text:
        return {"formula", "log_density"}
    return {"text", *PICTURE_OPTIONS, *PICTURE_VALUES} - {"color"}  # which has other values too


def without_formula(settings: Settings) -> tuple[str, ...]:
    return ("range", "discrete") if settings.any_formula is None else ()


def on_whole_numbers(settings: Settings) -> tuple[str, ...]:
    """There mh steps to a neighbour."""
    return ("step_size",) if settings.discrete and set(settings.sampler) == {"mh"} else ()


def by_draws(settings: Settings) -> set[str]:
    """With draws, nothing is sampled."""
    if not settings.draws:
        return set()
    return {each.name for each in declared(SamplingOptions)} - {"seed"}


def without_draws(settings: Settings) -> tuple[str, ...]:
    return () if settings.draws else ("columns",)


def by_samplers(settings: Settings) -> set[str]:
    return _used_by(SAMPLERS.values()) - _used_by(sampler_rows(settings))


def by_styles(settings: Settings) -> set[str]:
    return _used_by(STYLES.values()) - _used_by(STYLES[name] for name in settings.styles)


def never_stop(styles: Iterable[str]) -> bool:
    return all(STYLES[name].endless for name in styles)


def sampler_rows(settings: Settings) -> list[Sampler]:
    return [DRAWS] if settings.draws else [row_of(choice) for choice in settings.sampler]


def users_of(option: str, table: Mapping[str, Sampler | Style]) -> list[str]:
    return [name for name, row in table.items() if option in row.uses]


def _used_by(rows: Iterable[Sampler | Style]) -> set[str]:
    return {name for row in rows for name in row.uses}
