"""Each place on the page has one piece of work at a time, and a newer one cancels the older."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ..common import progress


class Cancelled(BaseException):
    """Like KeyboardInterrupt, it passes the handlers that turn a failure into a message."""


@dataclass
class Work:
    order: float
    cancelled: bool = False

    def stop_if_cancelled(self, *_progress: object) -> None:
        if self.cancelled:
            raise Cancelled


class Slots:
    def __init__(self) -> None:
        self._running: dict[str, Work] = {}
        self._lock = threading.Lock()

    @contextmanager
    def working(self, slot: str, order: float = 0) -> Iterator[Work]:
        """Long loops within it raise Cancelled once the slot has newer work."""
        work = Work(order)
        with self._lock:
            if other := self._running.get(slot):
                if other.order > order:  # requests can overtake each other
                    raise Cancelled
                other.cancelled = True
            self._running[slot] = work
        try:
            with progress.listening(work.stop_if_cancelled):
                yield work
        finally:
            with self._lock:
                if self._running.get(slot) is work:
                    del self._running[slot]

    def cancel_all(self) -> None:
        with self._lock:
            for work in self._running.values():
                work.cancelled = True
