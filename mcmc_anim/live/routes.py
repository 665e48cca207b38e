"""What the page can ask for."""

import io
import json
import mimetypes
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from flask import Flask, Response, abort, jsonify, make_response, request, send_file
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ..errors import AnimationError, UsageError
from ..options.formula import NAMED
from ..options.settings import fresh_seed
from ..options.tables import FORMATS, STYLES
from . import download, preview
from .controls import SETTABLE, Value, as_typed, described
from .films import Films
from .guards import guard
from .pictures import MOST_BYTES, Picture, Pictures
from .slots import Cancelled, Slots
from .state import State

LONGEST_MESSAGE = 100_000  # bytes of a request that is no picture


class Site:
    """The page's requests, and all that lasts between them."""

    def __init__(self, folder: Path, given: Mapping[str, object]) -> None:
        self.folder = folder
        self.pictures = Pictures(folder)
        self.films = Films()
        self.slots = Slots()
        self.files = {name: value for name, value in given.items() if name not in SETTABLE}
        self.options: dict[str, Value] = as_typed(
            {name: value for name, value in given.items() if name in SETTABLE}
        )
        self.options.setdefault("seed", str(fresh_seed()))
        self.picture: str | None = None  # that the page starts with

    def app(self, secret: str, port: int) -> Flask:
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
        app = Flask(__name__, static_url_path=f"/{secret}/static")
        app.config["MAX_CONTENT_LENGTH"] = LONGEST_MESSAGE
        guard(app, secret, port)
        app.register_error_handler(HTTPException, _refusal)
        app.add_url_rule(f"/{secret}/", "page", lambda: app.send_static_file("index.html"))
        app.get(f"/{secret}/schema")(self.schema)
        app.get(f"/{secret}/picture/<key>")(self.picture_name)
        app.post(f"/{secret}/picture")(self.upload)
        for answer in (self.film, self.download, self.command, self.size):
            app.post(f"/{secret}/{answer.__name__}")(answer)
        return app

    def schema(self) -> Response:
        return jsonify(
            options=[described(name) for name in SETTABLE],
            styles=list(STYLES),
            formats=list(FORMATS),
            targets=list(NAMED),
            has_draws=bool(self.files.get("draws")),
            start={"options": self.options, "picture": self.picture},
            picture_name=self.pictures.find(self.picture).name if self.picture else None,
        )

    def picture_name(self, key: str) -> Response:
        try:
            return jsonify(name=self.pictures.find(key).name)
        except AnimationError as error:
            abort(404, str(error))

    def upload(self) -> Response:
        request.max_content_length = MOST_BYTES
        try:
            key = self.add_picture(request.args.get("name", ""), request.stream)
        except RequestEntityTooLarge:
            abort(400, f"the page takes pictures of up to {MOST_BYTES // 10**6} MB")
        except AnimationError as error:
            abort(400, str(error))
        return jsonify(id=key, name=self.pictures.find(key).name)

    def add_picture(self, name: str, stream: IO[bytes]) -> str:
        """Keep it only if the command could read it."""
        key, picture = self.pictures.receive(name, stream)
        state = State({}, picture, {})
        try:
            self.films.read_for(state)
        except Exception as error:
            self.pictures.discard(key)
            raise AnimationError(state.complaint(error)["error"]) from None
        self.pictures.keep(key, picture)
        return key

    def film(self) -> Response:
        asked = _message()
        slot = _in_this_tab(f"film {asked.get('slot')}")
        side = asked.get("preview_side")
        order = asked.get("order", 0)
        if not isinstance(side, int | None) or not isinstance(order, int | float):
            abort(400, "preview_side and order are whole numbers")

        def lines() -> Iterator[preview.Line]:
            state = State({}, Picture(), {})
            try:
                with self.slots.working(slot, order) as work:
                    state = self._state(asked)
                    for line in preview.lines(state, side, self.films):
                        work.stop_if_cancelled()
                        yield line
            except Cancelled:
                return
            except Exception as error:
                yield state.complaint(error)

        return Response((json.dumps(line) + "\n" for line in lines()), mimetype="application/jsonl")

    def command(self) -> Response:
        with self._asked() as (state, format):
            return jsonify(command=state.command(format))

    def download(self) -> Response:
        # No download cancels another, so each has a slot of its own.
        with self._asked() as (state, format), self.slots.working(secrets.token_hex()):
            files = download.made(state, format, self.folder)
            name, data = download.as_one(files, state.output(format).stem)
        return send_file(io.BytesIO(data), as_attachment=True, download_name=name)

    def size(self) -> Response:
        """Of a pair of themes, the larger file's."""
        with self._asked() as (state, format), self.slots.working(_in_this_tab("size")):
            return jsonify(bytes=max(map(len, download.made(state, format, self.folder).values())))

    def _state(self, asked: Mapping[str, Any]) -> State:
        given = asked.get("state")
        if not isinstance(given, dict) or not isinstance(given.get("options"), dict):
            raise UsageError("a state has options and a picture")
        options = as_typed(given["options"])
        options.setdefault("seed", self.options["seed"])
        key = given.get("picture")
        return State(options, self.pictures.find(str(key)) if key else Picture(), self.files)

    @contextmanager
    def _asked(self) -> Iterator[tuple[State, object]]:
        """A request's state and format. Whatever goes wrong with them is the answer."""
        asked = _message()
        state = State({}, Picture(), {})
        try:
            state = self._state(asked)
            yield state, asked.get("format")
        except Cancelled:
            abort(409, "a newer request took the place of this one")
        except Exception as error:
            abort(make_response(state.complaint(error), 400))


def _message() -> dict[str, Any]:
    message = request.get_json(force=True)
    if not isinstance(message, dict):
        abort(400, "a request is a JSON object")
    return message


def _in_this_tab(slot: str) -> str:
    """Each browser tab has its own slots, so that none cancels another's work."""
    return f"{slot} in {_message().get('tab')}"


def _refusal(error: HTTPException) -> Response:
    return make_response({"error": error.description, "option": None}, error.code or 400)
