"""Start the live page's server, and take it down again."""

import os
import pkgutil
import secrets
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from werkzeug.serving import WSGIRequestHandler, make_server

from ..batch.inputs import find_inputs
from ..errors import AnimationError, UsageError
from ..options.kinds import parse, sources
from ..options.refusals import WITHOUT_PICTURE
from ..options.settings import LISTABLE, Settings
from ..options.tables import STANDARD_STREAM
from ..sampling import samplers
from ..scene import styles
from . import preview
from .films import Films
from .guards import LOOPBACK
from .pictures import Picture
from .routes import Site
from .state import State

SECRET_BYTES = 24


class _QuietHandler(WSGIRequestHandler):
    disable_nagle_algorithm = True  # or a short line would wait for the next

    def log(self, type: str, message: str, *args: object) -> None:
        """Every address holds the secret, so none is logged."""


def serve(
    images: Sequence[str], given: Mapping[str, object], port: int, announce: Callable[[str], None]
) -> None:
    """Serve until interrupted. `announce` gets the address once the page is there."""
    scratch = tempfile.TemporaryDirectory(prefix="mcmc-anim-", ignore_cleanup_errors=True)
    with scratch as folder, _listening(port) as listener:
        site = Site(Path(folder), given)
        _start_from(images, site)
        _warm_up()
        port = listener.getsockname()[1]
        secret = secrets.token_urlsafe(SECRET_BYTES)
        app = site.app(secret, port)
        server = make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
        address = f"http://{LOOPBACK}:{port}/{secret}/"
        try:
            announce(address)
            threading.Thread(target=_open, args=[address], daemon=True).start()  # it may block
            server.serve_forever()  # which returns on Ctrl-C
        finally:
            site.slots.cancel_all()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise AnimationError(f"--port {port}: {cause}; choose another, or leave it out") from None


def _start_from(images: Sequence[str], site: Site) -> None:
    """Refuse a bad command line here, as the plain command would."""
    paths = [each.path for each in find_inputs(images)]
    if len(paths) > 1 and not site.options.get("morph"):
        raise UsageError("--live shows one picture, or several with --morph")
    if paths == [STANDARD_STREAM]:
        site.picture = site.add_picture("stdin", sys.stdin.buffer)
    elif paths:
        site.picture = site.pictures.refer_to(paths)
    picture = site.pictures.find(site.picture) if site.picture else Picture()
    state = State(site.options, picture, site.files)
    if STANDARD_STREAM in sources(site.files.get("draws", ())):
        raise UsageError("--live reads --draws more than once, so it needs a file")
    if paths or WITHOUT_PICTURE & state.keywords.keys():
        state.command()
        if "draws" not in site.files:
            site.films.read_for(state)
    else:  # the target comes later, so only each value by itself can be checked
        parse(Settings, {name: each for name, each in site.options.items() if name not in LISTABLE})


def _warm_up() -> None:
    """Load now what the first change would wait for."""
    for package in (samplers, styles):
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
    options = {"formula": "gaussian", "style": "explain", "samples": "20", "burn_in": "0"}
    list(preview.lines(State(options | {"frames": "1"}, Picture(), {}), None, Films()))


def _open(address: str) -> None:
    with suppress(webbrowser.Error, OSError):  # the address is printed too
        webbrowser.open(address)
