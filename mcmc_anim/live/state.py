"""What the page has chosen, together with the files of the command line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from ..batch.plan import usual_format, usual_name
from ..errors import AnimationError
from ..options.kinds import parse
from ..options.settings import Settings
from ..options.stages import BatchOptions
from .controls import Value, blamed
from .pictures import Picture
from .shell import command_line

FILM_FILES = ("font", "draws")  # the others say where results go


@dataclass(frozen=True)
class State:
    options: Mapping[str, Value]
    picture: Picture
    files: Mapping[str, object]  # the command line's options that the page cannot set

    @property
    def keywords(self) -> dict[str, object]:
        """All the options of the film itself."""
        files = {name: self.files[name] for name in FILM_FILES if name in self.files}
        if not self.options.keys() & {"text", "caption"}:
            files.pop("font", None)
        return {**self.options, **files}

    @cached_property
    def settings(self) -> Settings:
        return Settings.choose(self.keywords, len(self.picture.paths))

    def changed(self, **options: Value) -> Self:
        return replace(self, options={**self.options, **options})

    def output(self, format: object = None) -> Path:
        """The file that the command writes."""
        settings = self.settings
        given = parse(BatchOptions, {"output": self.files.get("output")}).get("output", ["."])
        path = Path(given[0])
        usual = path.suffix[1:] or usual_format(settings)
        asked = format or self.files.get("format") or usual
        suffix: str = "." + parse(BatchOptions, {"format": asked})["format"]
        if path.suffix:
            return path.with_suffix(suffix)
        stem = Path(self.picture.names[0] if self.picture.names else settings.stem).stem
        stem = re.sub("[{}%]", "_", stem)  # which would make the name a pattern
        return path / (usual_name(stem, settings) + suffix)

    def command(self, format: object = None) -> str:
        output = self.output(format)
        self.settings.for_format(output.suffix[1:])
        return self.command_for(output)

    def command_for(self, output: Path) -> str:
        said = (*FILM_FILES, "format", "output")
        others = {name: value for name, value in self.files.items() if name not in said}
        return command_line(self.picture.names, self.keywords | others | {"output": str(output)})

    def complaint(self, error: Exception) -> dict[str, object]:
        """The command's own one line, with the option that it is about."""
        message = str(error)
        if not isinstance(error, AnimationError):
            message = " ".join(f"{type(error).__name__}: {error}".split())
        for path, name in zip(self.picture.paths, self.picture.names, strict=True):
            message = message.replace(path, name)
        return {"error": message, "option": blamed(message, self.options)}
