"""A process pool in which a worker that dies costs only the task that it was running.

One dead worker breaks a whole ProcessPoolExecutor. So each of our threads has its own pool of one
process, and replaces it when it breaks.
"""

import _thread
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Literal

_busy = threading.Lock()  # in a worker: held while a task runs


class Workers(ThreadPoolExecutor):
    def __init__(self, count: int) -> None:
        super().__init__(count)
        self._pools: dict[int, ProcessPoolExecutor] = {}  # by thread
        # Workers stop when this pipe closes: at the end, on Ctrl-C, or if this process is killed.
        self._lifeline, self._our_end = multiprocessing.Pipe(duplex=False)

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return super().submit(self._run, function, *args, **kwargs)

    def __exit__(self, *exception: object) -> Literal[False]:
        self.shutdown(wait=False, cancel_futures=True)
        self._our_end.close()
        self.shutdown()
        for pool in self._pools.values():
            pool.shutdown()
        self._lifeline.close()
        return False

    def _run(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        thread = threading.get_ident()
        if thread not in self._pools:
            # Spawning is what macOS and Windows do anyway, and forking is not safe with threads.
            spawn = multiprocessing.get_context("spawn")
            self._pools[thread] = ProcessPoolExecutor(1, spawn, _begin, (self._lifeline,))
            if hasattr(signal, "pthread_sigmask"):  # the worker inherits it while it starts up
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pools[thread].submit(_task, function, *args, **kwargs).result()
        except BrokenExecutor:
            self._pools.pop(thread).shutdown()
            raise RuntimeError("its process died") from None


def _begin(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and when it lets go, unwind the task so that it cleans up."""

    def unwind(*_: object) -> None:
        if _busy.locked():
            raise SystemExit("it was stopped")
        os._exit(1)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        _thread.interrupt_main(signal.SIGTERM)
        with _busy:
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if stop == signal.SIGTERM or signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, unwind)
    threading.Thread(target=watch, daemon=True).start()


def _task(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    with _busy:
        try:
            return function(*args, **kwargs)
        except SystemExit:
            os._exit(1)
