"""Turn a logo into an animation of a sampler discovering it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import AnimationError, CheckError, UsageError

__version__ = "0.3.0"
__all__ = [
    "AnimationError",
    "CheckError",
    "Film",
    "Result",
    "Settings",
    "Target",
    "Trace",
    "UsageError",
    "animate",
    "animate_many",
]

if TYPE_CHECKING:
    from .api import animate
    from .batch.batch import animate_many
    from .batch.job import Result
    from .film import Film
    from .options.settings import Settings
    from .sampling.own_sampler import Target
    from .sampling.trace import Trace
else:
    # Imported on first use, so that `--help` loads no NumPy.
    _HOMES = {
        "animate": "api",
        "animate_many": "batch.batch",
        "Film": "film",
        "Result": "batch.job",
        "Settings": "options.settings",
        "Target": "sampling.own_sampler",
        "Trace": "sampling.trace",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
