"""A film's options as a command that can be pasted into a shell."""

import re
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence

from ..options.kinds import flag


def command_line(
    pictures: Sequence[str], options: Mapping[str, object], windows: bool = sys.platform == "win32"
) -> str:
    names = [f"./{name}" if name.startswith("-") else name for name in pictures]
    words = ["mcmc-anim", *names, *_arguments(options)]
    return " ".join(map(_quoted_for_windows if windows else shlex.quote, words))


def _arguments(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        if isinstance(value, bool):
            yield flag(name if value else f"no_{name}")
            continue
        for each in map(str, value if isinstance(value, list | tuple) else [value]):
            if each.startswith("-"):
                yield f"{flag(name)}={each}"
            else:
                yield "-o" if name == "output" else flag(name)
                yield each


def _quoted_for_windows(word: str) -> str:
    """For both cmd and PowerShell where one spelling suits both, and else for PowerShell."""
    if re.fullmatch(r"[\w./\\:-]+", word):
        return word
    if not re.search(r'["“”„$`%\r\n]|\\$', word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
