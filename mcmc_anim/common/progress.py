"""Long loops say how far they are. Nobody hears it unless the caller listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

type Listener = Callable[[str, int, int], None]  # the task, steps done, steps in all

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def track[Item](task: str, items: Iterable[Item], total: int) -> Iterator[Item]:
    listener = _listener.get()
    for done, item in enumerate(items, 1):
        yield item
        if listener:
            listener(task, done, total)
