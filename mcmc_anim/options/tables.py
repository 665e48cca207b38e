"""The samplers, styles and formats. Each is one row here and one module of the same name.

Rows are plain data, so options can be checked before anything heavy is imported.
"""

from collections.abc import Mapping
from typing import NamedTuple


class Sampler(NamedTuple):
    """`sampling/samplers/NAME.py` has `sample(target, options, rng, request) -> Trace`."""

    uses: tuple[str, ...] = ()  # of the options that only some samplers can use
    records: tuple[str, ...] = ("events",)  # what its Trace can hold beside the points
    automatic_count: bool = True  # whether more samples only make its picture better
    most_samples: int = 10_000_000
    needs_gradient: bool = False  # which whole numbers do not have
    least_chains: int = 1
    usual_chains: int | None = None  # None: the more samples, the more chains
    step_name: str = ""  # what `--step-size` measures, if the sampler keeps to it for a whole run
    defaults: Mapping[str, object] = {}


class Style(NamedTuple):
    """`scene/styles/NAME.py` has `draw(run, layout) -> Scene`."""

    uses: tuple[str, ...] = ()  # of the options that only some styles can use
    needs: str | None = None  # what the sampler must record
    colors: tuple[str, ...] = ("logo", "chains", "channels")  # any CSS colour works too
    squareness: float = 0  # the least share of the longer side that the shorter one takes
    fills_canvas: bool = False  # whether it has more to show than the picture
    endless: bool = False  # whether it is a loop with no seam, and so has no hold, poster or ending
    ending_share: float = 0.2  # of the frames, that the logo ending has to itself
    samples_factor: float = 1  # on the automatic number of samples
    most_samples: int = 1_000_000  # that are chosen automatically
    vector_samples: int = 0  # of those, how many a vector film shows; 0 if it cannot show the style
    selects: bool = False  # whether it shows only some samples, so more add nothing to its size
    vector_particles: float = 0.6  # that fly in a vector film, for each one in a raster film
    defaults: Mapping[str, object] = {}


class Format(NamedTuple):
    """`output/formats/NAME.py` has `write(timeline, path, encoding)`.

    The file must hold SIGNATURE as plain bytes, so that a later run may replace it.
    """

    transparency: bool = True
    still: bool = False
    only_adds: bool = False  # whether a transparent frame is laid over those before it
    vector: bool = False  # stores shapes, and can hold a light and a dark theme
    footage: bool = False  # for an editor, who chooses what lies behind it
    video: bool = False  # which an <img> cannot show


_CHAIN = ("burn_in", "chains", "thin", "jump_rate", "start", "textbook")
_WALKER = Sampler(uses=(*_CHAIN, "step_size"), records=("events", "walk"))

SAMPLERS = {
    "rejection": Sampler(uses=("textbook",)),
    "gibbs": _WALKER._replace(uses=_CHAIN),
    "mh": _WALKER._replace(step_name="proposal SD"),
    "dmol": Sampler(uses=("components", "raw", "temperature", "tau")),
    "annealed": Sampler(records=("events", "ensemble"), defaults={"style": "swarm"}),
    "slice": _WALKER._replace(step_name="stride"),
    "mala": _WALKER._replace(needs_gradient=True, step_name="proposal SD"),
    "hmc": _WALKER._replace(
        uses=(*_WALKER.uses, "leaps"), needs_gradient=True, step_name="path length"
    ),
    # Each of its steps is a whole trajectory.
    "nuts": _WALKER._replace(needs_gradient=True, step_name="leap", defaults={"burn_in": 100}),
    "tempering": _WALKER._replace(
        uses=tuple(use for use in _WALKER.uses if use != "jump_rate"), step_name="proposal SD"
    ),
    "adaptive": _WALKER,
    # Each half of its walkers must span the plane, with room to spare.
    "ensemble": _WALKER._replace(uses=_CHAIN, least_chains=8),
    "importance": Sampler(uses=("textbook",)),
    "stipple": Sampler(
        records=("events", "ensemble"), automatic_count=False, most_samples=2_000_000
    ),
}
OWN_SAMPLER = _WALKER._replace(records=("events", "walk", "ensemble"))  # known only once it has run
# A user's kernel moves one chain at a time, so more chains would save it nothing.
OWN_KERNEL = Sampler(uses=_CHAIN, records=("events", "walk"), automatic_count=False, usual_chains=4)
DRAWS = Sampler(records=("events", "walk"), automatic_count=False)  # stands in for a sampler

STYLES = {
    "dots": Style(uses=("dot_size", "accent"), vector_samples=20_000),
    "trails": Style(uses=("dot_size", "accent"), needs="walk"),
    "lines": Style(
        uses=("accent",), needs="walk", samples_factor=0.3, most_samples=40_000, vector_samples=4000
    ),
    "density": Style(colors=("logo", "channels"), samples_factor=6),
    "swarm": Style(
        uses=("dot_size", "morph"),
        needs="ensemble",
        most_samples=100_000,
        vector_samples=12_000,
        defaults={"sampler": "annealed"},
    ),
    "wind": Style(
        uses=("dot_size",),
        ending_share=0.11,
        samples_factor=2,
        vector_particles=0.85,
        most_samples=200_000,
        vector_samples=6500,
    ),
    "shimmer": Style(
        uses=("dot_size",),
        endless=True,
        vector_samples=16_000,
        defaults={"frames": 60, "fps": 20, "hold": 0},
    ),
    "bubbles": Style(samples_factor=3, most_samples=400_000, vector_samples=400_000, selects=True),
    "explain": Style(
        uses=("dot_size",),
        needs="events",
        colors=("logo", "chains"),
        squareness=0.52,
        fills_canvas=True,
        most_samples=10_000,
        defaults={"frames": 200, "fps": 10},
    ),
}

FORMATS = {
    "gif": Format(only_adds=True),
    "mp4": Format(transparency=False, video=True),
    "webp": Format(only_adds=True),
    "webm": Format(video=True),
    "mov": Format(footage=True, video=True),
    "apng": Format(),
    "svg": Format(vector=True),
    "png": Format(still=True),
}
FOOTAGE = "mov"  # the format whose frames numbered PNGs and `Film.frames` show too
NUMBERED = "numbered"  # stands for the format of a name such as %04d.png

THEMES = {"light": (255, 255, 255), "dark": (13, 17, 23)}


class Preset(NamedTuple):
    format: str
    defaults: Mapping[str, object]
    logo_style: str | None = None  # which gives way to any option that asks for another look


_BANNER = {"size": "1280x320", "poster": True, "ending": "logo", "hold": 3, "margin": 0.11}
_SLIDE = {"size": "1920x1080", "loop": False}
PRESETS = {
    "banner": Preset("gif", _BANNER, "wind"),
    "card": Preset(
        "gif", _BANNER | {"size": "1280x640", "margin": 0.22, "max_bytes": 999_000}, "bubbles"
    ),
    "emoji": Preset(
        "gif",
        _BANNER
        | {"size": "128x128", "margin": 0.02, "background": "transparent", "max_bytes": 127_000}
        | {"frames": 49, "fps": 20, "hold": 2},  # the poster is the fiftieth
        "bubbles",
    ),
    "slide": Preset("mp4", _SLIDE | {"ending": "logo", "margin": 0.2}, "wind"),
    "lecture": Preset("mp4", _SLIDE | {"style": "explain", "textbook": True, "frames": 300}),
}
BANNER_BYTES = {"gif": 1_500_000, "svg": 300_000}  # at most, in these styles:
BANNER_STYLES = ("wind", "bubbles", "shimmer")
CAPTIONED_MARGINS = {"card": 0.16, "slide": 0.17}  # since words need room too
WEB_PRESETS = ("banner", "card", "emoji")  # their films go on pages that may be light or dark

SAMPLE_FORMATS = ("csv", "npz")
SAMPLE_COLUMNS = ("chain", "draw", "x", "y", "r", "g", "b")
REPORT_FORMATS = ("png", "svg", "pdf")

SIGNATURE = "Sampled and drawn by mcmc-anim #00000000"  # the digits become the file's checksum
STANDARD_STREAM = "-"
