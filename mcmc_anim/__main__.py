"""Set up the command's own process, which a library import must leave alone, and run it."""

import gc
import os
import signal
import sys

from .cli.process import loading


def run() -> None:
    # A file that we open must not take the place of a closed standard stream.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    # BLAS threads gain nothing on our small matrices, and would compete with batch workers.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A cancelled CI job or a closed terminal cleans up as Ctrl-C does, unless under nohup.
    for stop in (signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        if signal.getsignal(stop) == signal.SIG_DFL:
            signal.signal(stop, signal.default_int_handler)
    try:
        with loading():
            from .cli.command import main

        sys.exit(main())
    except KeyboardInterrupt:  # while Click was still loading
        print("mcmc-anim: interrupted", file=sys.stderr)
        sys.exit(130)
    finally:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            try:
                stream.flush()
            except OSError:  # already reported; Python would try again, and change the exit code
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        gc.freeze()  # spares the interpreter's last collection, about 8% of a default run


if __name__ == "__main__":
    run()
