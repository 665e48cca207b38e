"""The errors that users see. Each message is one line that names the cause."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class AnimationError(Exception):
    """A picture could not be read, or a file could not be written."""

    exit_code = 1


class UsageError(AnimationError):
    """An option is wrong, or does not go with another."""

    exit_code = 2


class CheckError(AnimationError):
    """The samples do not match the target."""

    exit_code = 3


@contextmanager
def errors_named(name: object) -> Iterator[None]:
    """Put a file's name in front of whatever goes wrong with it."""
    try:
        yield
    except AnimationError as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        raise AnimationError(f"{name}: {error.strerror or error}") from error
    except MemoryError as error:
        raise AnimationError(f"{name}: out of memory") from error


def listing(names: Iterable[str], last: str = "or") -> str:
    *others, final = names
    return f"{', '.join(others)} {last} {final}" if others else final


def suggestion(word: str, known: Iterable[str]) -> str:
    """Return a hint at the closest known word, or nothing."""
    from difflib import get_close_matches

    return "".join(f" (did you mean {near}?)" for near in get_close_matches(word, [*known], 1))
