"""What an option is: a dataclass field with its help, and a kind that checks its value.

A kind takes a Python value or the command line's text, and raises ValueError with what it wanted.
"""

import os
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..errors import UsageError, listing, suggestion
from .formula import FARTHEST
from .sampler_choice import OwnKernel

type Kind = Callable[[Any], object]
type RGB = tuple[int, int, int]
LONGEST_TEXT = 2000  # characters
LEAST_SIDE, MOST_SIDE = 16, 4096  # of a canvas, in pixels
MOST_BYTES = 1e12  # that --max-bytes may be


class Option(NamedTuple):
    group: str
    kind: Kind
    metavar: str
    help: str
    short: str | None
    negatable: bool  # a switch that also has a --no- form


def option(
    default: object,
    group: str,
    kind: Kind,
    metavar: str,
    help: str,
    short: str | None = None,
    negatable: bool = False,
) -> Any:
    declaration = Option(group, kind, metavar, help, short, negatable or default is True)
    return field(default=default, metadata={"option": declaration})


def flag(name: str) -> str:
    """An option as its user writes it."""
    if name == "kernel":  # which only Python can give
        return "kernel="
    return "--" + name.replace("_", "-")


@dataclass(frozen=True, eq=False)
class Options:
    """Checks its values as it is made, so that none can be invalid."""

    def __post_init__(self) -> None:
        values = parse(type(self), {each.name: getattr(self, each.name) for each in declared(self)})
        for each in declared(self):
            object.__setattr__(self, each.name, values.get(each.name, each.default))


def declared(owner: Options | type[Options]) -> list[Field[Any]]:
    return [each for each in fields(owner) if "option" in each.metadata]


def parse(owner: type[Options], given: Mapping[str, object]) -> dict[str, Any]:
    """Check values for the options of the dataclass `owner`. None means "not given"."""
    kinds = {each.name: each.metadata["option"].kind for each in declared(owner)}
    values = {}
    for name, value in given.items():
        if name not in kinds:
            raise UsageError(f"no such option: {name}{suggestion(name, kinds)}")
        try:
            if value is not None:
                values[name] = kinds[name](value)
        except ValueError as wanted:
            shown = value[0] if isinstance(value, tuple | list) and len(value) == 1 else value
            raise UsageError(f"{flag(name)} cannot be {shown!r}: use {wanted}") from None
    return values


def _as_list(value: Any) -> Sequence[Any]:
    """One value may stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


class Number:
    def __init__(self, low: float, high: float, whole: bool = False) -> None:
        self.low = low
        self.high = high
        self.whole = whole

    def __call__(self, value: Any) -> float:
        accepted = isinstance(value, (str, Integral if self.whole else Real))
        try:
            if accepted and not isinstance(value, bool):
                number = int(value) if self.whole else float(value)
                if self.low <= number <= self.high:  # false for NaN
                    return number
        except ValueError, OverflowError:
            pass
        wanted = "a whole number" if self.whole else "a number"
        raise ValueError(f"{wanted} from {self.low:,} to {self.high:,}")


def whole(low: int, high: int) -> Number:
    return Number(low, high, whole=True)


class Choice:
    def __init__(self, names: Collection[str]) -> None:
        self.names = names

    def __call__(self, value: object) -> str:
        name = str(value).strip().lower()
        if name not in self.names:
            raise ValueError(listing(self.names) + suggestion(name, self.names))
        return name


class Choices(Choice):
    """Several names, as a list or with commas between them. A function stands for itself."""

    def __call__(self, value: Any) -> Any:
        items = _as_list(value)
        if isinstance(value, str):
            items = value.split(",")
        chosen = tuple(map(self._one, items))
        if not chosen or len(set(chosen)) < len(chosen):
            raise ValueError("one or more different names")
        return chosen

    def _one(self, item: object) -> object:
        if callable(item) or isinstance(item, OwnKernel):
            return item
        return super().__call__(item)


def names_in(value: object, option: str, known: Collection[str]) -> tuple[str, ...]:
    """All the names that were given to an option whose field holds only one."""
    if value is None:
        return ()
    try:
        return tuple(map(Choice(known), Choices(known)(value)))
    except ValueError as wanted:
        raise UsageError(f"{flag(option)} cannot be {value!r}: use {wanted}") from None


def kernels(value: object) -> tuple[object, ...]:
    items = _as_list(value)
    if not items or not all(map(callable, items)):
        raise ValueError("a function step(x, log_p, rng), or a list of them")
    return tuple(items)


class Color(Choice):
    """One of some keywords, or a CSS colour as RGB."""

    def __call__(self, value: Any) -> Any:
        if isinstance(value, tuple | list) and len(value) == 3:
            return tuple(map(whole(0, 255), value))
        name = str(value).strip().lower()
        if name in self.names:
            return name
        with suppress(ValueError):
            red, green, blue, alpha = css_color(name)
            if alpha == 255:
                return red, green, blue
        from PIL import ImageColor

        hint = suggestion(name, [*self.names, *ImageColor.colormap])
        css = "an opaque CSS colour such as teal or #008080"
        raise ValueError(listing([*self.names, css]) + hint)


def css_color(text: str) -> tuple[int, ...]:
    """Red, green, blue and alpha, from 0 to 255."""
    if "(" not in text:  # a name or a hex code is not worth coloraide's slow import
        from PIL import ImageColor

        return tuple(ImageColor.getcolor(text, "RGBA"))  # type: ignore[arg-type]
    from coloraide import Color

    return tuple(
        round(255 * each) for each in Color(text).convert("srgb").clip().normalize(nans=False)
    )


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("True or False")
    return value


def words(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or len(value) > LONGEST_TEXT:
        raise ValueError(f"some visible text, of at most {LONGEST_TEXT:,} characters")
    return value


def captions(value: object) -> tuple[str, ...]:
    each_one = tuple(map(words, _as_list(value)))
    if each_one:
        words("".join(each_one))  # the limit holds for them all together
    return each_one


def path(value: object) -> str:
    if not isinstance(value, str | os.PathLike) or not os.fspath(value) or "\0" in str(value):
        raise ValueError("a file name")
    return os.fsdecode(value)


def paths(value: object) -> tuple[str, ...]:
    return tuple(map(path, _as_list(value)))


def canvas_size(value: object) -> tuple[int, ...]:
    """Return (longer side,) or (width, height)."""
    side = whole(LEAST_SIDE, MOST_SIDE)
    parts = value if isinstance(value, list | tuple) else re.split("[xX×]", str(value))
    try:
        if len(parts) in (1, 2):
            return tuple(int(side(part)) for part in parts)
    except ValueError:
        pass
    raise ValueError(f"one side or WIDTHxHEIGHT, each from {side.low} to {side.high} pixels")


def byte_count(value: object) -> int:
    match = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([kmg])(i?))?b?", str(value).strip().lower())
    if match:
        number, prefix, binary = match.groups()
        count = float(number) * (1024 if binary else 1000) ** " kmg".index(prefix or " ")
        if 1 <= count <= MOST_BYTES:
            return int(count)
    raise ValueError("a size such as 128kB or 5MB")


def anything(value: object) -> object:
    return value


def sources(value: Any) -> tuple[object, ...]:
    """Files, arrays or posteriors. A list of numbers, or of lists of them, is one array."""
    several = isinstance(value, list | tuple) and not any(
        isinstance(each, list | tuple | Real) for each in value
    )
    items = value if several or (isinstance(value, tuple) and len(value) == 1) else [value]
    return tuple(path(each) if isinstance(each, str | os.PathLike) else each for each in items)


def column_names(value: Any) -> tuple[str, ...]:
    """Only the table can tell whether "mass, kg" is one name or two, so its reader counts them."""
    names = _split_outside_brackets(value) if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(
        isinstance(each, str) and each.strip() for each in names
    ):
        raise ValueError("one or two names")
    return tuple(each.strip() for each in names)


def _split_outside_brackets(text: str) -> list[str]:
    """Split at commas, but not those of theta[1,2], max(a, b) or a name in quotes."""
    parts = [""]
    depth = 0
    for piece in re.findall(r'"[^"]*"|`[^`]*`|.', text, re.DOTALL):
        if piece in ("(", "[", "{"):
            depth += 1
        elif piece in (")", "]", "}"):
            depth -= 1
        if piece == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def point(value: Any) -> tuple[float, ...]:
    parts = value.split(",") if isinstance(value, str) else value
    with suppress(TypeError, ValueError):
        coordinate = Number(-FARTHEST, FARTHEST)
        coordinates = tuple(map(coordinate, [parts] if isinstance(parts, Real) else parts))
        if len(coordinates) in (1, 2):
            return coordinates
    raise ValueError("X or X,Y")
