"""The fonts that come with Matplotlib, found without the cost of importing it."""

from importlib.util import find_spec
from pathlib import Path


def bundled_font(name: str) -> Path:
    spec = find_spec("matplotlib")
    assert spec and spec.origin, "Matplotlib is a dependency"
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"
