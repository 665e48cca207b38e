"""Every option's default, limits and help, in one class for each stage of the pipeline.

None means automatic. The command's flags and the Python keywords both come from here.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import UsageError, listing
from . import formula as formulas
from . import kinds
from .kinds import RGB, Choice, Choices, Color, Number, Options, option, switch, whole
from .sampler_choice import SamplerChoice, row_of
from .tables import FORMATS, PRESETS, SAMPLERS, STYLES, THEMES, Sampler

PICTURE, SAMPLING, LOOK, OUTPUT = GROUPS = "Target", "Sampling", "Look and timing", "Output"
PYTHON_ONLY = ""
DENSITIES = ("contrast", "darkness", "shape", "edges")
DEFAULT_SIDE = 512
LEAST_DOT_SIZE = 0.5  # pixels
UNSEEN = 32  # the distance in RGB levels within which a colour is lost on its page
USUAL_LEAPS = 8
MOST_FRAMES = 10_000
LEAST_FPS = 0.1
LONGEST_FILM = 3600  # seconds
MOST_THINNING = 22  # that a chain sampler chooses for itself
CHAINS_PER_ROOT_SAMPLE = 0.32  # which makes 32 chains for 10,000 samples
SHORTEST_CHAIN = 50  # samples, when the number of chains is automatic
LONG_RUN = 5000  # samples, past which more chains are quicker than longer ones...
SAMPLES_FOR_A_CHAIN = 160  # ...so every so many more samples get one
MANY_CHAINS = 1000  # past which they no longer step as quickly as one


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FontOption(Options):
    """The one option that both the target and the look need."""

    # fmt: off
    font: str | None = option(None, PICTURE, kinds.path, "FILE",
        "A TrueType or OpenType font for --text and --caption. Default: Source Sans Pro.")
    # fmt: on


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TargetOptions(FontOption):
    """What is sampled."""

    # fmt: off
    text: str | None = option(None, PICTURE, kinds.words, "TEXT",
        "Words to animate. With a picture, they are set beside or under it as its name.")
    formula: Any = option(None, PICTURE, formulas.formula, "EXPR",
        "Sample a density in one or two variables of any name, such as exp(-x^2/2); "
        f"or one of {listing(formulas.NAMED)}.")
    log_density: Any = option(None, PICTURE, formulas.log_density, "EXPR",
        "As --formula, but the logarithm of the density, such as 7*log(p)+3*log(1-p).")
    range: formulas.Range | None = option(None, PICTURE, formulas.plot_range, "X0:X1[,Y0:Y1]",
        "Where the formula lives. An end may be inf or left out, as in 0:. "
        "Default: wherever it is defined and positive.")
    discrete: bool = option(False, PICTURE, switch, "",
        "The formula's one variable takes whole numbers.")
    weights: Any = option(None, PYTHON_ONLY, kinds.anything, "", "A 2-D array as the target.")
    draws: tuple[Any, ...] = option((), PICTURE, kinds.sources, "FILE",
        "Animate these draws, from a table, .nc, .npz or .npy, and sample nothing. "
        "Several files, as in output_*.csv, are several chains.")
    columns: tuple[str, ...] = option((), PICTURE, kinds.column_names, "X[,Y]",
        "The columns of --draws to show, or formulas of them such as log(tau). "
        "Default: x,y, or the only two.")
    density: str = option("contrast", PICTURE, Choice(DENSITIES), "NAME",
        "What becomes probability: contrast with the paper, darkness on white, "
        "shape (all ink alike) or edges.")
    gamma: float = option(1, PICTURE, Number(0.1, 10), "X",
        "Raise the weights to this power.")
    # fmt: on

    @property
    def any_formula(self) -> Any:
        """Whichever of `formula` and `log_density` was given, or None."""
        return self.log_density if self.formula is None else self.formula


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SamplingOptions(Options):
    """How it is sampled."""

    # fmt: off
    sampler: tuple[SamplerChoice, ...] = option(("mh",), SAMPLING, Choices(SAMPLERS), "NAME",
        f"{listing(SAMPLERS)}. Several, with commas between, play side by side.", "-s")
    kernel: tuple[Callable[..., Any], ...] | None = option(None, PYTHON_ONLY, kinds.kernels, "",
        "In place of a sampler, a function step(x, log_p, rng) that returns a chain's next point.")
    samples: int = option(10_000, SAMPLING, whole(1, 10_000_000), "N",
        "Kept samples, over all chains. Default: from 10,000 up, as the detail needs.", "-n")
    burn_in: int = option(500, SAMPLING, whole(0, 1_000_000), "N",
        "Steps that each chain discards. Default: 500, or 100 for nuts.")
    chains: int | None = option(None, SAMPLING, whole(1, 100_000), "N",
        "Number of chains, of which the dots follow four. Default: 32 for 10,000 samples.")
    thin: int | None = option(None, SAMPLING, whole(1, 1000), "N",
        "Steps per kept sample. Default: enough for most samples to be new points.")
    step_size: float | None = option(None, SAMPLING, Number(0.0001, 1), "X",
        "Width of a local move, as a share of the target's longer side. A list such as "
        "0.01,0.1 makes a panel for each value. Default: fitted to the target.")
    leaps: int = option(USUAL_LEAPS, SAMPLING, whole(1, 200), "N",
        "hmc: leapfrog steps in a path, whose length is --step-size. A list makes panels.")
    jump_rate: float | None = option(None, SAMPLING, Number(0, 1), "X",
        "Share of steps that propose a far jump; 0 is the textbook sampler. "
        "Default: about one jump in six kept samples.")
    textbook: bool = option(False, SAMPLING, switch, "",
        "The sampler as it is taught: one chain, no jumps, no thinning, a flat envelope.",
        negatable=True)
    start: tuple[float, ...] | None = option(None, SAMPLING, kinds.point, "X[,Y]",
        "Where every chain begins, in the target's own coordinates. Default: scattered.")
    seed: int | None = option(None, SAMPLING, whole(0, 2**64 - 1), "N",
        "The same seed and options give the same bytes. Default: a fresh one.")
    components: int = option(1024, SAMPLING, whole(1, 8192), "N",
        "dmol: size of the mixture.")
    raw: bool = option(False, SAMPLING, switch, "",
        "dmol: the model's own draws, not corrected to the target.")
    temperature: float = option(1, SAMPLING, Number(0, 100), "X",
        "dmol: factor on the logistic scales. Implies --raw.")
    tau: float = option(0, SAMPLING, Number(0, 100), "X",
        "dmol: Gumbel-softmax temperature. Implies --raw.")
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.chains or 1) > self.samples:
            raise UsageError(f"--chains cannot be more than --samples ({self.samples:,})")

    @property
    def chain_count(self) -> int:
        """The chains that were asked for, or else as many as suit the sampler."""
        return self.chains or max(self._automatic_chains(row_of(each)) for each in self.sampler)

    def _automatic_chains(self, row: Sampler) -> int:
        if self.textbook:
            return row.least_chains
        if row.usual_chains:
            return max(row.least_chains, min(row.usual_chains, self.samples))
        # Many chains step together almost as quickly as one, but each must be long enough.
        balanced = CHAINS_PER_ROOT_SAMPLE * math.sqrt(self.samples)
        quick = min((self.samples - LONG_RUN) / SAMPLES_FOR_A_CHAIN, MANY_CHAINS)
        most = self.samples / SHORTEST_CHAIN
        return max(row.least_chains, math.ceil(min(max(balanced, quick), most)))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LookOptions(FontOption):
    """How the samples are drawn."""

    # fmt: off
    preset: str | None = option(None, LOOK, Choice(PRESETS), "NAME",
        f"{listing(PRESETS)}: defaults for that use. Any option that is given wins.")
    style: str = option("dots", LOOK, Choice(STYLES), "NAME",
        f"{listing(STYLES)}. Several, with commas between, play side by side. "
        "swarm and the annealed sampler are each other's default.")
    morph: bool = option(False, LOOK, switch, "",
        "Make one swarm film in which each picture flows into the next.")
    color: str | RGB = option("logo", LOOK, Color(("logo", "chains", "channels")), "COLOR",
        "logo, chains, channels (one target per colour channel) or a CSS colour.")
    background: str | RGB | None = option(None, LOOK, Color(("transparent",)), "COLOR",
        "A CSS colour or transparent. Default: the picture's paper.")
    theme: str | None = option(None, LOOK, Choice(THEMES), "NAME",
        "light or dark: the page that the film is for. It sets the default background, "
        "and what the ink must read on if that is transparent. "
        "light,dark writes NAME-light and NAME-dark from one run.")
    accent: str | RGB | None = option(None, LOOK, Color(("none",)), "COLOR",
        "The colour of chain heads, tails and sparks, or none. "
        "Default: one that stands out in dots, and else the logo's own.")
    caption: tuple[str, ...] = option((), LOOK, kinds.captions, "TEXT",
        "Crisp words under the logo. Repeat it for smaller lines under that title.")
    dot_size: float | None = option(None, LOOK, Number(LEAST_DOT_SIZE, 200), "PIXELS",
        "Diameter of every dot. Default: fitted to the ink and the sample count.")
    size: tuple[int, ...] | None = option(None, LOOK, kinds.canvas_size, "SIZE",
        "The longer side, or WIDTHxHEIGHT to centre the logo on that canvas. "
        f"Default: {DEFAULT_SIDE}, more for several samplers.")
    margin: float | None = option(None, LOOK, Number(0, 0.45), "X",
        "The least empty space on each side, as a share of the shorter one. Default: a little.")
    trim: bool = option(True, LOOK, switch, "",
        "Crop empty margins and add a small even one, or keep the picture's own frame.")
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.color == "channels" and self.transparent:
            raise UsageError("--color channels mixes inks on paper, which cannot be transparent")
        if self.color == "channels" and self.morph:
            raise UsageError("--morph moves one swarm, and --color channels makes three")
        if (
            isinstance(self.color, tuple)
            and self.page
            and math.dist(self.color, self.page) < UNSEEN
        ):
            page = "--background" if isinstance(self.background, tuple) else "--theme"
            raise UsageError(f"this --color would not show on this {page}")

    @property
    def transparent(self) -> bool:
        return self.background == "transparent"

    @property
    def page(self) -> RGB | None:
        """The colour that the film will be seen on, if that is not the picture's own paper."""
        if isinstance(self.background, tuple):
            return self.background
        return THEMES[self.theme] if self.theme else None

    @property
    def longer_side(self) -> int:
        return max(self.size or [DEFAULT_SIDE])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TimingOptions(Options):
    """How the film plays, begins and ends."""

    # fmt: off
    frames: int = option(100, LOOK, whole(1, MOST_FRAMES), "N",
        "Number of frames.")
    duration: float | None = option(None, LOOK, Number(0.01, LONGEST_FILM), "SECONDS",
        "The film's length without its hold, in place of --frames.")
    fps: float = option(25, LOOK, Number(LEAST_FPS, 120), "X",
        "Frames per second.")
    hold: float = option(1.5, LOOK, Number(0, LONGEST_FILM), "SECONDS",
        "Time added to the last frame, or to the poster.")
    loop: bool = option(True, LOOK, switch, "",
        "Play for ever, or once.")
    poster: bool = option(False, LOOK, switch, "",
        "Start on the finished picture, for previews, and dissolve it into the first moves.",
        negatable=True)
    ending: str = option("samples", LOOK, Choice(("samples", "logo")), "NAME",
        "samples, or logo: the dots merge into the exact artwork, if they pass the check.")
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seconds > LONGEST_FILM:
            raise UsageError(
                f"--frames / --fps + --hold is {self.seconds:,.0f} seconds; the limit is an hour"
            )

    @property
    def seconds(self) -> float:
        return self.frames / self.fps + self.hold

    def ticks(self, rate: float) -> int:
        """The film's length, in ticks of 1 / `rate` seconds."""
        return max(1, round(self.seconds * rate))


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SavingOptions(Options):
    """On what terms a film is written."""

    # fmt: off
    max_bytes: int | None = option(None, OUTPUT, kinds.byte_count, "SIZE",
        "Such as 128kB or 5MB: write the best film that fits.")
    overwrite: bool = option(False, OUTPUT, switch, "",
        "Also replace files that mcmc-anim did not make, and read-only ones. Never an input.")
    check: bool = option(False, OUTPUT, switch, "",
        "If the samples do not match the target, write no film and exit with 3.")
    # fmt: on


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BatchOptions(Options):
    """Where the results of the command, or of `animate_many`, go."""

    # fmt: off
    output: tuple[str, ...] = option((), OUTPUT, kinds.paths, "FILE",
        f"Repeatable. The extension picks the format: {listing(FORMATS)} (the last frame). "
        "Also a folder/, a pattern with {stem}, {sampler} and {theme}, frames/%04d.png for a "
        "PNG of each frame, or - for standard output. "
        "Default: {stem}-{sampler}.gif.", "-o")
    format: str | None = option(None, OUTPUT, Choice(FORMATS), "NAME",
        "The format for a folder, for - or for the default name. Default: gif.")
    save_samples: str | None = option(None, OUTPUT, kinds.path, "FILE",
        "Write chain,draw,x,y,r,g,b as .csv or .npz.")
    report: str | None = option(None, OUTPUT, kinds.path, "FILE",
        "Write a page of diagnostics as .png, .svg or .pdf.")
    jobs: int | None = option(None, OUTPUT, whole(1, 1024), "N",
        "Worker processes for a batch. Default: one per core.", "-j")
    skip_existing: bool = option(False, OUTPUT, switch, "",
        "Resume a batch: skip a picture whose outputs are newer than it.")
    # fmt: on
