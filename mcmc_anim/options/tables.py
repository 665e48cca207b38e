"""The samplers, styles and formats. Each is one row here and one module of the same name.

Rows are plain data, so options can be checked before anything heavy is imported.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Sampler(NamedTuple):
    """`sampling/samplers/NAME.py` has `sample(target, options, rng, request) -> Trace`."""

    uses: tuple[str, ...] = ()  # of the options that only some samplers can use
    records: tuple[str, ...] = ("events",)  # what its Trace can hold beside the points
    defaults: Mapping[str, object] = {}


class Style(NamedTuple):
    """`scene/styles/NAME.py` has `draw(run, layout) -> Scene`."""

    uses: tuple[str, ...] = ()  # of the options that only some styles can use
    needs: str | None = None  # what the sampler must record
    colors: tuple[str, ...] = ("logo", "chains", "channels")  # any CSS colour works too
    squareness: float = 0  # the least share of the longer side that the shorter one takes
    defaults: Mapping[str, object] = {}


class Format(NamedTuple):
    """`output/formats/NAME.py` has `write(timeline, path, encoding)`.

    The file must hold SIGNATURE as plain bytes, so that a later run may replace it.
    """

    transparency: bool = True
    still: bool = False


_CHAIN = ("burn_in", "chains", "thin", "jump_rate")
_WALKER = Sampler(uses=(*_CHAIN, "step_size"), records=("events", "walk"))

SAMPLERS = {
    "rejection": Sampler(),
    "gibbs": _WALKER._replace(uses=_CHAIN),
    "mh": _WALKER,
    "dmol": Sampler(uses=("components", "raw", "temperature", "tau")),
    "annealed": Sampler(records=("events", "ensemble"), defaults={"style": "swarm"}),
    "slice": _WALKER,
    "hmc": _WALKER,
}
OWN_SAMPLER = _WALKER._replace(records=("events", "walk", "ensemble"))  # known only once it has run

STYLES = {
    "dots": Style(uses=("dot_size",)),
    "trails": Style(uses=("dot_size",), needs="walk"),
    "lines": Style(needs="walk"),
    "density": Style(colors=("logo", "channels"), defaults={"samples": 300_000}),
    "swarm": Style(uses=("dot_size", "morph"), needs="ensemble", defaults={"sampler": "annealed"}),
    "explain": Style(
        uses=("dot_size",),
        needs="events",
        colors=("logo", "chains"),
        squareness=0.52,
        defaults={"frames": 200, "fps": 10},
    ),
}

FORMATS = {
    "gif": Format(),
    "mp4": Format(transparency=False),
    "webp": Format(),
    "webm": Format(),
    "apng": Format(),
    "png": Format(still=True),
}
SAMPLE_FORMATS = ("csv", "npz")
REPORT_FORMATS = ("png", "svg", "pdf")

SIGNATURE = "Sampled and drawn by mcmc-anim #00000000"  # the digits become the file's checksum
STANDARD_STREAM = "-"
