"""Films for the page, which reuse the latest readings and samples where they would be the same."""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ..api import make_film, sampling_key
from ..draws import Draws
from ..errors import UsageError
from ..film import Film
from ..options.settings import RESTYLABLE, Settings
from ..picture import Source
from ..reading import read_inputs, reading_key
from ..targets.input import Input
from ..targets.showing import Showing
from .state import State

KEPT = 3  # readings, and films


class Films:
    def __init__(self) -> None:
        self._inputs: deque[tuple[object, list[list[Input]]]] = deque(maxlen=KEPT)
        self._films: deque[tuple[object, Film]] = deque(maxlen=KEPT)
        self._reading = threading.Lock()  # so that the wall of looks reads its picture once

    def restyled(self, state: State) -> Film | None:
        """The film, if a recent one has its samples."""
        wanted = _sampling_key(state)
        look: Any = {name: state.keywords.get(name) for name in RESTYLABLE}
        for key, film in self._films.copy():
            if key == wanted:
                with suppress(UsageError):  # this look needs new samples after all
                    return film.restyled(**look)
        return None

    def sampled(self, state: State, keep: bool = True) -> Film:
        film = make_film(state.picture.paths, state.settings, self._read)
        if keep:
            self._films.append((_sampling_key(state), film))
        return film

    def read_for(self, state: State) -> None:
        """Read its target ahead of the film, and raise what is wrong with it."""
        self._read(state.picture.paths, state.settings, None, Showing.of(state.settings))

    def _read(
        self, sources: Sequence[Source], settings: Settings, draws: Draws | None, showing: Showing
    ) -> list[list[Input]]:
        wanted = reading_key(sources, settings)
        for key, inputs in self._inputs.copy():
            if key == wanted:
                return inputs
        with self._reading:
            if not self._inputs or self._inputs[-1][0] != wanted:
                self._inputs.append((wanted, read_inputs(sources, settings, draws, showing)))
            return self._inputs[-1][1]


def _sampling_key(state: State) -> object:
    """`Film.restyled` changes only the look, so every other option must be the same too."""
    others = {name: value for name, value in state.options.items() if name not in RESTYLABLE}
    return sampling_key(state.picture.paths, state.settings), others
