"""The options as Python keywords, for editors and type checkers. `stages` says what they mean."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypedDict

if TYPE_CHECKING:
    from numpy.random import Generator

    from ..common.arrays import Floats
    from ..sampling.trace import Trace
    from ..targets.target import Target
    from .stages import SamplingOptions

type FileName = str | PathLike[str]
type SamplerFunction = Callable[[Target, SamplingOptions, Generator], Trace | Floats]
type KernelFunction = Callable[[Floats, Callable[[Any], float], Generator], Any]


class HasLogpdf(Protocol):
    def logpdf(self, x: Any, /) -> Any: ...


class HasLogpmf(Protocol):
    def logpmf(self, k: Any, /) -> Any: ...


class LookKeywords(TypedDict, total=False):
    """Those that can change once the samples are drawn."""

    font: FileName | None
    preset: str | None
    style: str | Sequence[str] | None
    color: str | tuple[int, int, int] | None
    background: str | tuple[int, int, int] | None
    theme: Literal["light", "dark", "light,dark"] | Sequence[Literal["light", "dark"]] | None
    accent: str | tuple[int, int, int] | None
    caption: str | Sequence[str] | None
    margin: float | None
    dot_size: float | None
    size: int | str | tuple[int, int] | None
    trim: bool | None
    frames: int | None
    duration: float | None
    fps: float | None
    hold: float | None
    loop: bool | None
    poster: bool | None
    ending: Literal["samples", "logo"] | None


class Keywords(LookKeywords, total=False):
    text: str | None
    formula: str | Callable[..., Any] | HasLogpdf | HasLogpmf | None
    log_density: str | Callable[..., Any] | None
    range: str | Sequence[float | None] | Sequence[Sequence[float | None] | None] | None
    discrete: bool
    weights: Any
    draws: Any
    columns: str | Sequence[str]
    density: Literal["contrast", "darkness", "shape", "edges"]
    gamma: float
    sampler: str | SamplerFunction | Sequence[str | SamplerFunction]
    kernel: KernelFunction | Sequence[KernelFunction] | None
    samples: int
    burn_in: int
    chains: int | None
    thin: int | None
    step_size: float | Sequence[float] | None
    leaps: int | Sequence[int] | None
    jump_rate: float | Sequence[float] | None
    textbook: bool
    start: float | str | Sequence[float] | None
    seed: int | None
    components: int | Sequence[int]
    raw: bool
    temperature: float | Sequence[float]
    tau: float | Sequence[float]
    morph: bool
    max_bytes: int | str | None
    overwrite: bool
    check: bool


class BatchKeywords(Keywords, total=False):
    format: str | None
    save_samples: FileName | None
    report: FileName | None
    jobs: int | None
    skip_existing: bool
