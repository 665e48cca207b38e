"""The loop that all chain samplers share: start, burn in, mix in jumps, thin and record.

All chains step together, so a position is a (chains, 2) array.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..common.arrays import Bools, Points, pool
from ..common.progress import track
from ..options.settings import MOST_THINNING, Settings
from ..target.target import Target
from .jump import Jump
from .tiles import Tiles
from .trace import Event, Trace, noted_steps

JUMPED_SHARE = 0.18  # of kept samples: enough to weigh the pieces, and still visibly a walk
SPECKS_JUMPED_SHARE = 0.5
MOVES_PER_SAMPLE = 2.2  # accepted, on average: enough that thin lettering gets new points too
LEAST_ACCEPTANCE, SMOOTH_ACCEPTANCE = 0.2, 0.8
TRIAL_POINTS = 1000


@dataclass(slots=True)
class Move:
    """A kernel's proposal and verdict for each chain, in fresh arrays that jumps may overwrite."""

    proposal: Points
    accepted: Bools
    via: Sequence[Points] = ()  # waypoints on the way to the proposal
    guides: Callable[[], Sequence[Points]] = list  # for the first chain; called only to explain
    note: str = ""


Kernel = Callable[[Points], Move]
Step = tuple[Points, Move, Bools | None, Points]  # before, the move, who tried a jump, after


def run_chains(
    kernel_of_width: Callable[[float], Kernel],
    target: Target,
    settings: Settings,
    rng: np.random.Generator,
    default_width: float = 1 / 30,
    smooth_width: float = 0,
    jumped_share: float = JUMPED_SHARE,
) -> Trace:
    """Sample with a local kernel. Widths are shares of the longer side.

    Moves are narrower than the default if the ink is thin, and up to `smooth_width` if it is not.
    """
    # Everything is tuned on exact draws before the chains start, so they are true Markov chains.
    typical = Tiles(target.pmf).draw(TRIAL_POINTS, rng)
    widths = [max(default_width, smooth_width) * 0.75**narrowed for narrowed in range(20)]
    if settings.step_size:
        widths = [settings.step_size]
    width, kernel, trial = _widest_that_works(
        kernel_of_width, widths, default_width, target.side, typical
    )
    jump = Jump(target.density, rng, typical)
    chains = settings.chain_count
    thin = settings.thin or _thinning(float(trial.accepted.mean()))
    jump_rate = settings.jump_rate
    if jump_rate is None:
        jump_rate = min(
            1,
            (SPECKS_JUMPED_SHARE if _is_specks(target) else jumped_share) / jump.acceptance / thin,
        )

    draws = math.ceil(settings.samples / chains)
    start = Tiles(target.pmf > 0).draw(chains, rng)
    steps = _steps(kernel, jump, start, jump_rate, thin)
    total = settings.burn_in + draws * thin
    events: list[Event] = []
    if settings.wants("events"):
        steps = _recorded(steps, events, settings, chains, thin, total)
    steps = track("sampling", islice(steps, total), total)
    for _ in islice(steps, settings.burn_in):
        pass

    points = np.empty((draws, chains, 2))
    walked = np.ones((draws, chains), bool)
    via = np.empty((draws, chains, len(trial.via), 2), np.float32)
    accepted = 0
    for index, (before, move, jumping, after) in enumerate(steps):
        draw, substep = divmod(index, thin)
        accepted += int(np.count_nonzero(move.accepted))
        if jumping is not None:
            walked[draw] &= ~(jumping & move.accepted)
        if move.via:  # keep the waypoints of the last move that succeeded
            if substep == 0:
                via[draw] = before[:, None]
            moved = move.accepted if jumping is None else move.accepted & ~jumping
            np.copyto(via[draw], np.stack(move.via, axis=1), where=moved[:, None, None])
        points[draw] = after

    kept = slice(settings.samples)
    return Trace(
        points.reshape(-1, 2)[kept],
        chains,
        acceptance=accepted / (draws * thin * chains),
        walked=walked.ravel()[kept],
        via=via.reshape(draws * chains, -1, 2)[kept] if via.size else None,
        events=events,
        tuning={"step_size": width, "thin": thin, "jump_rate": jump_rate},
    )


def _widest_that_works(
    kernel_of_width: Callable[[float], Kernel],
    widths: list[float],
    default: float,
    side: int,
    typical: Points,
) -> tuple[float, Kernel, Move]:
    """Try one move from each typical point at ever smaller widths, until enough are accepted."""
    for width in widths:
        kernel = kernel_of_width(width * side)
        trial = kernel(typical)
        if trial.accepted.mean() >= (SMOOTH_ACCEPTANCE if width > default else LEAST_ACCEPTANCE):
            break
    return width, kernel, trial


def _is_specks(target: Target) -> bool:
    """A few specks offer no ground to walk on, and only jumps can weigh them."""
    places = 1 / (pool(target.pmf, math.ceil(target.side / 16)) ** 2).sum()
    return bool(places <= 7)


def _thinning(acceptance: float) -> int:
    """Steps per kept sample. A kernel that always moves needs only one."""
    if acceptance > 0.95:
        return 1
    return min(math.ceil(MOVES_PER_SAMPLE / max(acceptance, 1e-9)), MOST_THINNING)


def _steps(kernel: Kernel, jump: Jump, here: Points, rate: float, thin: int) -> Iterator[Step]:
    """Step for ever, with a jump in place of the local move in a share `rate` of the steps."""
    for jumping in _jump_turns(len(here), rate, thin):
        move = kernel(here)
        if jumping is not None and len(jumpers := jumping.nonzero()[0]):
            move.proposal[jumpers], move.accepted[jumpers] = jump(here.take(jumpers, axis=0))
        # A rejection repeats the current point, and the repeat counts as a sample.
        after = here.copy()
        np.copyto(after, move.proposal, where=move.accepted[:, None])
        yield here, move, jumping, after
        here = after


def _jump_turns(chains: int, rate: float, thin: int) -> Iterator[Bools | None]:
    """For each step, which chains jump; None if none can.

    Each chain saves up for its jumps, and spends them just after a sample is kept. Regular turns
    leave less error than coin flips would, and are as valid: they ignore where the chain is.
    """
    savings = np.arange(chains) * 0.618034 % 1  # the golden ratio spreads the turns evenly
    while True:
        savings += rate * thin
        for step in range(thin):
            jumping = savings >= 1 if step < rate * thin else None
            if jumping is not None:
                savings -= jumping
            yield jumping


def _recorded(
    steps: Iterator[Step],
    events: list[Event],
    settings: Settings,
    chains: int,
    thin: int,
    total: int,
) -> Iterator[Step]:
    """Pass the steps on, noting the first chain's as events."""
    for phase, length in (("burn-in", settings.burn_in), ("sampling", total - settings.burn_in)):
        noted = set(noted_steps(1, length))
        accepted = 0
        for number, step in enumerate(islice(steps, length), 1):
            before, move, jumping, after = step
            accepted += int(np.count_nonzero(move.accepted))
            if number in noted:
                jumped = jumping is not None and jumping[0]
                stops = [before, *([] if jumped else move.via), move.proposal]
                kept = min(number // thin * chains, settings.samples) * (phase == "sampling")
                event = Event(
                    phase,
                    number,
                    kept,
                    acceptance=accepted / (number * chains),
                    path=np.array([stop[0] for stop in stops]),
                    accepted=bool(move.accepted[0]),
                    guides=[] if jumped else move.guides(),
                    note="far jump" if jumped else move.note,
                    others=after[1:64],
                )
                events.append(event)
            yield step
