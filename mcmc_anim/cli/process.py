"""Two savings for a process that is ours alone. A library import makes neither."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

LARGEST_KEPT = 30 << 20  # bytes; glibc keeps no block of over 32 MB


@contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects and no garbage, so the collector pauses and then ignores them."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def keep_freed_memory() -> None:
    """Let arrays reuse the memory of earlier ones, since a fault for each new page is slow.

    glibc gives a freed block back to the system until it has once freed a larger one. So it keeps
    the second of these, for which NumPy has asked the system to use huge pages.
    """
    import numpy as np

    np.empty(LARGEST_KEPT, np.uint8)
    np.empty(LARGEST_KEPT, np.uint8)
