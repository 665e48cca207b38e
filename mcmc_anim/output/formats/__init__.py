"""Frames become a file. A writer is a function of an animation, a path and a loss.

The loss, from 0 to 3, is how much detail of colour the writer may give up for size.
"""

from importlib import import_module
from pathlib import Path

from ...scene.timeline import Animation


def write(animation: Animation, path: Path, format: str, loss: int = 0) -> None:
    import_module(f".{format}", __name__).write(animation, path, loss)
