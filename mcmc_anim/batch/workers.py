"""A process pool in which a worker that dies costs only the task that it was running."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from pebble import ProcessPool


class Workers(Executor):
    """Pebble's pool as a standard Executor. Shutting it down stops the tasks that are running."""

    def __init__(self, count: int) -> None:
        # Spawning is what macOS and Windows do anyway, and forking is not safe with threads.
        spawn: Any = multiprocessing.get_context("spawn")
        self._pool: Any = ProcessPool(count, context=spawn)
        # Ctrl-C is for the parent. Workers inherit this mask, which covers them while they start.
        mask = getattr(signal, "pthread_sigmask", lambda *_: ())
        before = mask(getattr(signal, "SIG_BLOCK", 0), [signal.SIGINT])
        assert self._pool.active  # asking starts it
        mask(getattr(signal, "SIG_SETMASK", 0), before)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = self._pool.schedule(_task, [function, *args], kwargs)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._pool.stop()
        self._pool.join()


def _task(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """A signal ends a task by an exception, so that it removes its drafts and ends its FFmpeg."""
    stops = {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}
    heeded = [stop for stop in stops if signal.getsignal(stop) != signal.SIG_IGN]
    before = {stop: signal.signal(stop, lambda *_: sys.exit(1)) for stop in heeded}
    try:
        return function(*args, **kwargs)
    except SystemExit:  # Pebble would catch it, and wait for another task
        os._exit(1)
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)
