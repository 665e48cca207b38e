"""The page's controls, from the option table: which there are, and which apply to a film."""

from collections.abc import Mapping
from typing import Any

from ..errors import UsageError
from ..options import kinds
from ..options.kinds import Choice, Color, Number, Option, declared, flag
from ..options.settings import Settings
from ..options.stages import GROUPS, BatchOptions
from ..options.unused import unused_options

type Value = str | bool | list[str]

FIELDS = {each.name: each for each in (*declared(Settings), *declared(BatchOptions))}
OPTIONS: dict[str, Option] = {name: each.metadata["option"] for name, each in FIELDS.items()}
# The page can name no file, so it sets nothing that reads, writes or replaces one.
SETTABLE = [
    each.name
    for each in declared(Settings)
    if OPTIONS[each.name].group in GROUPS
    and OPTIONS[each.name].kind not in (kinds.path, kinds.paths, kinds.sources)
    and each.name != "overwrite"
]


def described(name: str) -> dict[str, object]:
    """All that the page needs to make an option's control."""
    option = OPTIONS[name]
    kind = option.kind
    control: dict[str, object] = {
        "name": name,
        "flag": flag(name),
        "group": option.group,
        "help": option.help,
        "metavar": option.metavar,
        "kind": "text",
        "choices": list(kind.names) if isinstance(kind, Choice) else None,
        "low": None,
        "high": None,
        "whole": False,
        "default": shown(name, FIELDS[name].default),
        "repeatable": kind is kinds.captions,
    }
    if kind is kinds.switch:
        control["kind"] = "switch"
    elif isinstance(kind, Number):
        control |= {"kind": "number", "low": kind.low, "high": kind.high, "whole": kind.whole}
    elif isinstance(kind, Choice) and not isinstance(kind, Color):
        control["kind"] = "choice"
    return control


def shown(name: str, value: Any) -> object:
    """A checked value as its control shows it."""
    kind = OPTIONS[name].kind
    if not isinstance(value, tuple):
        return value
    if kind is kinds.captions:
        return list(value)
    if isinstance(kind, Color):
        return "#" + bytes(value).hex()
    if name == "range":
        return ",".join(f"{low:g}:{high:g}" for low, high in value)
    return ("x" if kind is kinds.canvas_size else ",").join(map(str, value)) or None


def as_typed(given: Mapping[str, object]) -> dict[str, Value]:
    """The page's options as a command line would give them, so that both make the same film."""
    options: dict[str, Value] = {}
    for name, value in given.items():
        if name not in SETTABLE:
            raise UsageError(f"the page cannot set {flag(name)}")
        option = OPTIONS[name]
        items = value if isinstance(value, list | tuple) else [value]
        if value is None or not items:
            continue
        if isinstance(value, bool):
            if value or option.negatable:
                options[name] = value
        elif not all(isinstance(each, str | int | float) and _typable(str(each)) for each in items):
            raise UsageError(f"{flag(name)} takes text that a command line can hold")
        elif option.kind is kinds.captions:
            options[name] = [str(each) for each in items]
        else:
            options[name] = ",".join(map(str, items))
    return options


def _typable(text: str) -> bool:
    return not any(c == "\0" or "\ud800" <= c <= "\udfff" for c in text)


def applying(settings: Settings) -> list[str]:
    """The options that would change this film."""
    unused = unused_options(settings)
    return [name for name in SETTABLE if name not in unused]


def in_force(settings: Settings) -> dict[str, object]:
    values = {name: shown(name, getattr(settings, name)) for name in SETTABLE}
    values["style"] = ",".join(settings.styles)
    values["theme"] = ",".join(settings.themes) or None
    values["duration"] = settings.frames / settings.fps
    return values


def blamed(message: str, options: Mapping[str, object]) -> str | None:
    """The option that an error is about: the first that it names, of those set if there is one."""
    words = [word.strip(":;,") for word in message.split()]
    flags = {flag(name): name for name in SETTABLE}
    named = [flags[word] for word in words if word in flags]
    culprits = [name for name in named if name in options]
    culprits += [name for name in ("formula", "log_density") if name in options]
    return next(iter(culprits + named), None)
