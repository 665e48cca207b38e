"""Every option's default, limits and help. The command and the Python keywords come from here."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from ..errors import UsageError, listing
from . import kinds
from .kinds import RGB, Choice, Choices, Color, Number, flag, option, parse, switch, whole
from .tables import FORMATS, OWN_SAMPLER, SAMPLERS, STYLES, Sampler

PICTURE, SAMPLING, LOOK, OUTPUT = GROUPS = "Picture", "Sampling", "Look and timing", "Output"
DENSITIES = ("contrast", "darkness", "shape", "edges")
DEFAULT_SIDE = 512
LONGEST_FILM = 3600  # seconds
MOST_STEPS, MOST_STEPS_IN_A_CHAIN = 2_000_000_000, 20_000_000
MOST_THINNING = 22  # that a chain sampler chooses for itself
MOST_PAINTED = 1_000_000_000  # pixels, summed over all dots and over the frames that redraw them
MOST_MORPHED = 20
MORPH_FRAMES = 60  # for each picture

SamplerChoice = str | Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Settings:
    """How one film is sampled and drawn. None means automatic. Make one with `choose`."""

    # fmt: off
    text: str | None = option(None, PICTURE, kinds.words, "TEXT",
        "Animate these words instead of a file.")
    font: str | None = option(None, PICTURE, kinds.path, "FILE",
        "A TrueType or OpenType font for --text. Default: DejaVu Sans Bold.")
    density: str = option("contrast", PICTURE, Choice(DENSITIES), "NAME",
        "What becomes probability: contrast with the paper, darkness on white, "
        "shape (all ink alike) or edges.")
    gamma: float = option(1, PICTURE, Number(0.1, 10), "X",
        "Raise the weights to this power.")

    sampler: tuple[SamplerChoice, ...] = option(("mh",), SAMPLING, Choices(SAMPLERS), "NAME",
        f"{listing(SAMPLERS)}. Several, with commas between, play side by side.", "-s")
    samples: int = option(10_000, SAMPLING, whole(1, 10_000_000), "N",
        "Kept samples, over all chains.", "-n")
    burn_in: int = option(500, SAMPLING, whole(0, 1_000_000), "N",
        "Steps that each chain discards.")
    chains: int | None = option(None, SAMPLING, whole(1, 100_000), "N",
        "Number of chains. Default: 32 for 10,000 samples, which the dots show in turns.")
    thin: int | None = option(None, SAMPLING, whole(1, 1000), "N",
        "Steps per kept sample. Default: enough for most samples to be new points.")
    step_size: float | None = option(None, SAMPLING, Number(0.0001, 1), "X",
        "Width of a local move, as a share of the ink's longer side: mh's standard deviation, "
        "slice's interval, hmc's trajectory. Default: fitted to the picture.")
    jump_rate: float | None = option(None, SAMPLING, Number(0, 1), "X",
        "Share of steps that propose a far jump; 0 is the textbook sampler. "
        "Default: about one jump in six kept samples.")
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

    style: str = option("dots", LOOK, Choice(STYLES), "NAME",
        f"{listing(STYLES)}. swarm and the annealed sampler are each other's default.")
    morph: bool = option(False, LOOK, switch, "",
        "Make one swarm film in which each picture flows into the next.")
    color: str | RGB = option("logo", LOOK, Color(("logo", "chains", "channels")), "COLOR",
        "logo, chains, channels (one target per colour channel) or a CSS colour.")
    background: str | RGB | None = option(None, LOOK, Color(("transparent",)), "COLOR",
        "A CSS colour or transparent. Default: the picture's paper.")
    dot_size: float | None = option(None, LOOK, Number(0.5, 200), "PIXELS",
        "Diameter of every dot. Default: fitted to the ink and the sample count.")
    size: tuple[int, ...] | None = option(None, LOOK, kinds.canvas_size, "SIZE",
        "The longer side, or WIDTHxHEIGHT to centre the logo on that canvas. "
        f"Default: {DEFAULT_SIDE}, more for several samplers.")
    trim: bool = option(True, LOOK, switch, "",
        "Crop empty margins and add a small even one, or keep the picture's own frame.")
    frames: int = option(100, LOOK, whole(1, 10_000), "N",
        "Number of frames.")
    fps: float = option(25, LOOK, Number(0.1, 120), "X",
        "Frames per second.")
    hold: float = option(1.5, LOOK, Number(0, LONGEST_FILM), "SECONDS",
        "Time added to the last frame.")
    loop: bool = option(True, LOOK, switch, "",
        "Play for ever, or once.")
    poster: bool = option(False, LOOK, switch, "",
        "Put the hold first, so that previews show the finished logo.")

    max_bytes: int | None = option(None, OUTPUT, kinds.byte_count, "SIZE",
        "Such as 128kB or 5MB: write the best film that fits.")
    overwrite: bool = option(False, OUTPUT, switch, "",
        "Also replace files that mcmc-anim did not make, and read-only ones. Never an input.")
    check: bool = option(False, OUTPUT, switch, "",
        "If the samples do not match the target, write no film and exit with 3.")
    # fmt: on

    @classmethod
    def choose(cls, given: Mapping[str, object], pictures: int = 1) -> Self:
        """Check what the user gave, and fill in the defaults that follow from it."""
        values = parse(cls, given)
        asked = {name for name, value in values.items() if value is not False}

        def default_to(defaults: Mapping[str, object]) -> dict[str, Any]:
            return parse(cls, defaults) | values

        if bool(pictures) == ("text" in asked):
            raise UsageError(
                "give a picture or --text, not both"
                if pictures
                else "give a picture to animate, or --text"
            )
        if "morph" in asked:
            if not 2 <= pictures <= MOST_MORPHED:
                raise UsageError(f"--morph needs from 2 to {MOST_MORPHED} pictures")
            values = default_to({"style": "swarm", "frames": MORPH_FRAMES * pictures, "hold": 0})
        if len(values.get("sampler", ())) == 1:
            values = default_to(_row(values["sampler"][0]).defaults)
        values = default_to(STYLES[values.get("style", cls.style)].defaults)
        if asked & {"temperature", "tau"}:
            values["raw"] = True

        values.setdefault("seed", int.from_bytes(os.urandom(3)))
        settings = cls(**values)
        settings._refuse_unusable(asked)
        return settings

    def __post_init__(self) -> None:
        seconds = self.frames / self.fps + self.hold
        if seconds > LONGEST_FILM:
            raise UsageError(
                f"--frames / --fps + --hold is {seconds:,.0f} seconds; the limit is an hour"
            )
        if (self.chains or 1) > self.samples:
            raise UsageError(f"--chains cannot be more than --samples ({self.samples:,})")
        if any("chains" in _row(choice).uses for choice in self.sampler):
            self._limit_steps()
        redrawn = self.frames if self.wants("states") else 1
        if self.dot_size and self.samples * self.dot_size**2 * redrawn > MOST_PAINTED:
            raise UsageError(
                f"--samples × --dot-size²{' × --frames' * (redrawn > 1)} is over the limit of "
                f"{MOST_PAINTED:,} pixels"
            )
        if self.font and not self.text:
            raise UsageError("--font needs --text")
        if self.color == "channels" and self.transparent:
            raise UsageError("--color channels mixes inks on paper, which cannot be transparent")
        if self.color == "channels" and self.morph:
            raise UsageError("--morph moves one swarm, and --color channels makes three")

    def _limit_steps(self) -> None:
        chains = self.chain_count
        if chains * self.burn_in + self.samples * (self.thin or MOST_THINNING) > MOST_STEPS:
            raise UsageError(
                f"{chains:,} chains × --burn-in + --samples × --thin is over the limit of "
                f"{MOST_STEPS:,} steps"
            )
        if self.burn_in + self.samples / chains * (self.thin or 1) > MOST_STEPS_IN_A_CHAIN:
            raise UsageError(
                f"each chain would take over {MOST_STEPS_IN_A_CHAIN:,} steps, which is the limit; "
                "use more --chains"
            )

    @property
    def chain_count(self) -> int:
        """Many chains step together almost as quickly as one, but each must be long enough."""
        many = 8 * math.ceil(math.sqrt(self.samples) / 25)
        return self.chains or min(math.ceil(self.samples / 50), many)

    def _refuse_unusable(self, asked: set[str]) -> None:
        style, samplers = STYLES[self.style], [_row(choice) for choice in self.sampler]
        chosen = f"--sampler {','.join(self.sampler_names)}"
        for name in sorted(asked):
            able = [key for key, row in SAMPLERS.items() if name in row.uses]
            if able and not any(name in row.uses for row in samplers):
                raise UsageError(f"{flag(name)} works with {listing(able)}, not with {chosen}")
            able = [key for key, row in STYLES.items() if name in row.uses]
            if able and name not in style.uses:
                raise UsageError(
                    f"{flag(name)} works with {listing(able)}, not with --style {self.style}"
                )
        if style.needs and not all(style.needs in row.records for row in samplers):
            able = [key for key, row in SAMPLERS.items() if style.needs in row.records]
            what = "--morph" if self.morph else f"--style {self.style}"
            raise UsageError(f"{what} works with {listing(able)}, not with {chosen}")
        if isinstance(self.color, str) and self.color not in style.colors:
            raise UsageError(f"--color {self.color} does not work with --style {self.style}")
        if self.color == "chains" and not any("paths" in row.records for row in samplers):
            raise UsageError(f"--color chains needs walking chains, and {chosen} has none")

    def require_writable(self, format: str) -> None:
        if self.transparent and not FORMATS[format].transparency:
            able = listing([name for name, row in FORMATS.items() if row.transparency])
            raise UsageError(
                f"{format} has no transparency; for --background transparent use {able}"
            )

    @property
    def sampler_names(self) -> list[str]:
        """A user's function goes by its own name, less what cannot be in a file's."""
        return [
            choice if isinstance(choice, str) else getattr(choice, "__name__", "own").strip("<>")
            for choice in self.sampler
        ]

    @property
    def transparent(self) -> bool:
        return self.background == "transparent"

    @property
    def longer_side(self) -> int:
        return max(self.size or [DEFAULT_SIDE])

    def wants(self, record: str) -> bool:
        """Whether the style needs the sampler to keep this record."""
        return STYLES[self.style].needs == record


@dataclass(frozen=True, eq=False)
class Delivery:
    """Where the results of the command, or of `animate_many`, go."""

    # fmt: off
    output: tuple[str, ...] = option((), OUTPUT, kinds.paths, "FILE",
        f"Repeatable. The extension picks the format: {listing(FORMATS)} (the last frame). "
        "Also a folder/, a pattern with {stem} and {sampler}, or - for standard output. "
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


def _row(choice: SamplerChoice) -> Sampler:
    return SAMPLERS[choice] if isinstance(choice, str) else OWN_SAMPLER
