"""Pillow, Matplotlib and `warnings` keep their settings for the whole process."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_lock = threading.RLock()


@contextmanager
def global_state_lock() -> Iterator[None]:
    """Silence warnings, one thread at a time, so that every change is undone in the right order."""
    with _lock, warnings.catch_warnings(action="ignore"):
        yield
