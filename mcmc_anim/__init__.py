"""Turn a logo into an animation of a sampler discovering it."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import AnimationError, CheckError, UsageError

__version__ = "0.2.0"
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
    from .batch import animate_many
    from .film import Film
    from .job import Result
    from .settings import Settings
    from .target import Target
    from .trace import Trace
else:
    # Imported on first use, so that `--help` loads no NumPy.
    _HOMES = {
        "animate": "api",
        "animate_many": "batch",
        "Film": "film",
        "Result": "job",
        "Settings": "settings",
        "Target": "target",
        "Trace": "trace",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
