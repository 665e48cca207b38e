"""Start very many chains at exact draws, and step each kernel alone.

Every chain sampler is tested for keeping its target. A row in KERNELS also tests its balance, and
that a broken twin, which is its own source with one line altered, fails.
"""

import inspect
from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from mcmc_anim import Settings
from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.sampling import chains
from mcmc_anim.sampling.conditional import ConditionalSampler
from mcmc_anim.sampling.kernel import State
from mcmc_anim.sampling.start import exact_state
from mcmc_anim.sampling.tiles import Tiles
from mcmc_anim.sampling.trace import Request
from mcmc_anim.targets.grid import Grid
from mcmc_anim.targets.target import Target

CHAINS, STEPS = 60_000, 3
PASSES, FAILS = 1e-4, 1e-9  # p-values
# Steep steps, gaps and a thin stroke, with no symmetry that could hide a fault.
GRID = Grid(np.array([[9, 6, 0, 1, 4], [5, 1, 0, 8, 0], [1, 2, 3, 9, 1], [0, 7, 0, 2, 6.0]]))
TARGET = Target(GRID)
LOG_P, CELLS = TARGET.log_density, GRID.pmf.size
WIDTH = np.array([1.5, 1.2])
RAMP = Tiles(GRID, np.linspace(1, 4, CELLS).reshape(GRID.pmf.shape))


@pytest.fixture(autouse=True)
def as_a_sampler_runs():
    with np.errstate(all="ignore"):
        yield


class Row(NamedTuple):
    module: str  # within mcmc_anim.sampling
    make: Callable  # from the module and a generator, to a kernel
    right: str  # a piece of the module's source
    wrong: str  # what the twin has in its place
    backward: Callable | None = None  # makes the kernel's reversal, unless it is its own


def gibbs(module, rng, axes=(1, 0)):
    """The reversal of a sweep takes the axes in the other order."""
    return module.gibbs({axis: ConditionalSampler(TARGET, axis, rng).draw for axis in axes})


def under_a_low_ceiling(module, rng):
    """A grid that understates the target must not bias a conditional draw."""
    target = Target(Grid(GRID.pmf))
    target.smooth, target.grid.ceiling = True, np.full_like(GRID.pmf, GRID.pmf.max() / 3)
    conditional = module.ConditionalSampler(target, 0, rng)
    return lambda state: (conditional.draw(state), None)


def dmol_correction(module, rng):
    """Run the chain through each state and one proposal. Each pair far outweighs the last one."""

    def step(state):
        pairs = np.stack([state.position, RAMP.draw(len(state.position), rng)], axis=1)
        log_weights = LOG_P(pairs) - RAMP.log_density(pairs) + 100 * np.arange(len(pairs))[:, None]
        held, _ratio = module._independence_chain(log_weights.ravel(), rng)
        return State.at(pairs.reshape(-1, 2)[held[1::2]], LOG_P), None

    return step


def annealed_settle(module, rng):
    """Blurring a point and then undoing the blur is a Gibbs step, on the point and its blur."""

    def step(state):
        particles = state.position + rng.normal(0, 0.8, state.position.shape)
        module._settle(particles, TARGET, 0.8, rng)
        return State.at(particles, LOG_P), None

    return step


def tempering(module, rng, backward=False):
    """The hot rungs start at exact draws too. The reversal of a step swaps before it walks."""
    rungs, firsts = module.Rungs(TARGET), iter([0, 1, 0])
    rungs.powers, widths = np.array([1, 0.5, 0.1]), np.array([1.5, 2, 3])
    forward = module.tempering(rungs, widths[1:], rng, widths[:1])

    def step(state):
        rows = state.auxiliary
        if rows is None:
            rows = rungs.rows(np.hstack([state.position[:, None], rungs.draw(CHAINS, rng)[:, 1:]]))
        if not backward:
            return forward(state._replace(auxiliary=rows))
        rows, _swapped = module.swap(rungs, rows, next(firsts), rng)
        rows, *_ = module.walk(rungs, rows, widths, rng)
        return State(rows[:, 0, :2], None, rows), None

    return step


def adaptive(module, rng):
    """Frozen, after it has learned a tilt."""
    tilted = rng.standard_normal((100, 2)) @ [[1, 0.6], [0, 0.5]]
    estimate = module.Estimate(tilted, 20)
    while not estimate.frozen:
        estimate.learn(tilted, module.Move("", tilted, np.ones(100, bool)))
    return module.learning(module.shaped_walk(LOG_P, estimate, rng, WIDTH), estimate)


def importance(module, rng):
    """Resampled draws are a step that forgets where it was."""

    def step(state):
        points, weights = module.weighted_draws(TARGET, RAMP, 2 * CHAINS, rng)
        return State.at(points[module.resample(weights, CHAINS, rng)], LOG_P), None

    return step


def metropolis(module, rng):
    def step(state):
        proposal = State.at(state.position + rng.normal(0, 1.5, state.position.shape), LOG_P)
        return module.metropolis(state, proposal, rng)

    return step


KERNELS = {
    "the verdict": Row(
        "kernel", metropolis, "log_uniform < log_ratio", "log_uniform < 1.3 * log_ratio"
    ),
    "mh": Row(
        "samplers.mh",
        lambda m, rng: m.random_walk(LOG_P, rng, WIDTH),
        "width * noise",
        "width * (noise + 0.2)",
    ),
    "gibbs": Row(
        "samplers.gibbs",
        gibbs,
        "state = draw(state)",
        "state = draw(draw(state)._replace(position=state.position[:, ::-1] % 4))",
        lambda m, rng: gibbs(m, rng, (0, 1)),
    ),
    "conditional": Row(
        "conditional", under_a_low_ceiling, " & verdict(log_ratio, self._rng).accepted", ""
    ),
    "slice": Row(
        "samplers.slice",
        lambda m, rng: m.slice_along_a_line(LOG_P, rng, 1.7 * WIDTH),
        "offset = rng.random(len(here))",
        "offset = np.full(len(here), 0.5)",  # always centred
    ),
    "mala": Row(
        "samplers.mala",
        lambda m, rng: m.langevin(LOG_P, TARGET.gradient(WIDTH), rng, WIDTH),
        ", log_hastings)",
        ")",
    ),
    "nuts": Row(
        "samplers.nuts",
        lambda m, rng: m.no_u_turn(LOG_P, TARGET.gradient(WIDTH / 2), rng, WIDTH / 2, np.inf),
        "~tree.failed & ~tree.turned",
        "~tree.failed",
    ),
    "hmc": Row(
        "samplers.hmc",
        lambda m, rng: m.hamiltonian(LOG_P, TARGET.gradient(WIDTH / 6), rng, WIDTH / 6, 8),
        ", kinetic_loss)",
        ")",
    ),
    "far jump": Row(
        "jump",
        lambda m, rng: m.far_jump(LOG_P, Tiles.covering(GRID, 2), rng),
        ", log_hastings)",
        ")",
    ),
    "tempering": Row(
        "samplers.tempering",
        tempering,
        "gain[:, lower] + gain[:, upper]",
        "gain[:, lower]",
        lambda m, rng: tempering(m, rng, backward=True),
    ),
    "adaptive": Row(
        "samplers.adaptive",
        adaptive,
        "noise @ root.T",
        "noise @ root.T * state.position[:, :1] / 3",  # a shape that depends on where the chain is
    ),
    "ensemble": Row(
        "samplers.ensemble",
        lambda m, rng: m.stretch_move(LOG_P, rng),
        "(dimensions - 1) * np.log(z)",
        "0 * np.log(z)",
        lambda m, rng: m.stretch_move(LOG_P, rng, (0, 1)),
    ),
    "importance": Row("samplers.importance", importance, " - q.log_density(drawn)", ""),
    "annealed settling": Row(
        "samplers.annealed",
        annealed_settle,
        "- log_ceilings[waiting]",
        "- log_ceilings[waiting] + 1",
    ),
    "dmol correction": Row(
        "samplers.dmol",
        dmol_correction,
        "log_uniforms(log_weights.shape, rng)",
        "np.zeros(len(log_weights))",
    ),
}


def module_of(row, broken=False):
    module = import_module(f"mcmc_anim.sampling.{row.module}")
    if not broken:
        return module
    source, names = inspect.getsource(module), {"__package__": module.__package__}
    assert source.count(row.right) == 1
    exec(source.replace(row.right, row.wrong), names)
    return SimpleNamespace(**names)


def cells_of(state):
    x, y = np.floor(state.position).astype(int).T
    return np.ravel_multi_index((y, x), GRID.pmf.shape, "clip")


def moves(kernel, rng):
    """Count the chains that go from each cell to each cell."""
    start = state = exact_state(TARGET, CHAINS, rng)
    for _ in range(STEPS):
        state, _move = kernel(state)
    pairs = cells_of(start) * CELLS + cells_of(state)
    return np.bincount(pairs, minlength=CELLS**2).reshape(CELLS, CELLS)


def p_value_of_ends(counts):
    ends, ink = counts.sum(axis=0), GRID.pmf.ravel() > 0
    if ends[~ink].any():
        return 0
    return stats.chisquare(ends[ink], CHAINS * GRID.pmf.ravel()[ink]).pvalue


def p_values(row, module):
    """Test that the distribution is unchanged, and that moves there and back are as many."""
    rng = np.random.default_rng(0)
    forward = moves(row.make(module, rng), rng)
    unchanged = p_value_of_ends(forward)

    if row.backward:
        there, back = forward, moves(row.backward(module, rng), rng).T
    else:
        there, back = np.triu(forward, 1), np.triu(forward.T, 1)
    used = there + back >= 10
    statistic = ((there - back)[used] ** 2 / (there + back)[used]).sum()
    assert forward.trace() < 0.9 * CHAINS  # a kernel that stays put would balance
    return unchanged, stats.chi2.sf(statistic, used.sum())


@pytest.mark.parametrize("name", KERNELS)
def test_the_kernel_keeps_the_target_and_balances(name):
    assert min(p_values(KERNELS[name], module_of(KERNELS[name]))) > PASSES


@pytest.mark.parametrize("name", KERNELS)
def test_its_broken_twin_fails(name):
    assert min(p_values(KERNELS[name], module_of(KERNELS[name], broken=True))) < FAILS


def test_a_gibbs_sweep_keeps_the_target_but_is_not_its_own_reversal():
    row = KERNELS["gibbs"]._replace(backward=None)
    unchanged, balanced = p_values(row, module_of(row))
    assert unchanged > PASSES > FAILS > balanced


@pytest.mark.parametrize("name", [name for name, row in SAMPLERS.items() if "walk" in row.records])
def test_every_chain_sampler_keeps_the_target_from_exact_starts(name, monkeypatch):
    """Only a ladder needs a burn-in, since its hot rungs start where the cold one does."""
    rng, module = np.random.default_rng(0), import_module(f"mcmc_anim.sampling.samplers.{name}")
    monkeypatch.setattr(chains, "starting_state", lambda *_: exact_state(TARGET, CHAINS, rng))
    monkeypatch.setattr(module, "starting_state", chains.starting_state, raising=False)
    given = {"sampler": name, "samples": CHAINS, "chains": CHAINS, "textbook": True, "thin": 3}
    settings = Settings.choose(given | {"burn_in": 150 if name == "tempering" else 0})
    trace = module.sample(TARGET, settings.panels[0].options, rng, Request(False, None))
    ends = np.bincount(cells_of(State(trace.points, None)), minlength=CELLS)
    assert trace.acceptance > 0.1
    assert p_value_of_ends(ends[None]) > PASSES
