"""Run a native library in a child process, where it can be stopped and may crash.

A plain subprocess, because multiprocessing needs a guard in the caller's script and is not allowed
in daemonic workers.
"""

import marshal
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import AnimationError

LARGEST_SIDE = 4096  # of a drawn page
MOST_SECONDS = 5  # of processor time, so that a busy machine refuses no more than an idle one
MOST_BYTES = 2 << 30
WAIT_FACTOR = 4  # the limit by the clock, for systems that cannot limit processor time
CHILD = Path(__file__).with_name("native.py")
SHORT_WAIT = 0.2  # seconds


class OverLimit(AnimationError):
    """The picture needs too much time or memory at this size."""


def call(what: str, function: str, *arguments: Any, seconds: float | None = None) -> Any:
    """Call a function of `native`. What it raises comes back as a ValueError."""
    seconds = seconds or MOST_SECONDS
    deadline = time.monotonic() + WAIT_FACTOR * seconds
    reply = None
    with tempfile.TemporaryFile() as request:
        paths = [str(each) for each in sys.path if each]
        marshal.dump((paths, seconds, MOST_BYTES, function, arguments), request)
        request.seek(0)
        with subprocess.Popen(
            [sys.executable, "-I", "-S", CHILD],
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as child:
            try:
                while reply is None and time.monotonic() < deadline:
                    with suppress(subprocess.TimeoutExpired):  # short waits let signals through
                        reply = child.communicate(timeout=SHORT_WAIT)[0]
            finally:
                child.kill()
                child.wait()
    advice = "simplify it or export a PNG"
    if reply is None or -child.returncode == getattr(signal, "SIGPROF", None):
        raise OverLimit(f"{what} takes longer to draw than the limit of {seconds:g} s; {advice}")
    if child.returncode:
        raise OverLimit(
            f"{what} cannot be drawn within the limits on nesting and on memory "
            f"({MOST_BYTES >> 30} GB); {advice}"
        )
    result, error = marshal.loads(reply)
    if error is not None:
        raise ValueError(error)
    return result
