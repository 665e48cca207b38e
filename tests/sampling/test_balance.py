"""Start very many chains at exact draws, and step each kernel alone.

To add a kernel, add a row to KERNELS. Its broken twin is its own source with one line altered.
"""

import inspect
from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest
from scipy import stats

from mcmc_anim.options.tables import SAMPLERS
from mcmc_anim.sampling.kernel import State
from mcmc_anim.sampling.start import exact_state
from mcmc_anim.sampling.tiles import Tiles
from mcmc_anim.targets.target import Target

CHAINS, STEPS = 60_000, 3
PASSES, FAILS = 1e-4, 1e-9  # p-values
# Steep steps, gaps and a thin stroke, with no symmetry that could hide a fault.
TARGET = Target(np.array([[9, 6, 0, 1, 4], [5, 1, 0, 8, 0], [1, 2, 3, 9, 1], [0, 7, 0, 2, 6.0]]))
CELLS = TARGET.pmf.size


class Row(NamedTuple):
    module: str  # within mcmc_anim.sampling
    make: Callable  # from the module and a generator, to a kernel
    right: str  # a piece of the module's source
    wrong: str  # what the twin has in its place
    backward: Callable | None = None  # makes the kernel's reversal, unless it is its own


def gibbs_backward(module, rng):
    """The reversal of a sweep takes the axes in the other order."""
    sweep = module.gibbs(Target(TARGET.pmf.T), rng)
    return lambda state: (swapped(sweep(swapped(state))[0]), None)


def swapped(state):
    return state._replace(position=state.position[:, ::-1])


def dmol_correction(module, rng):
    """Run the chain through each state and one proposal. Each pair far outweighs the last one."""
    q = Tiles(np.linspace(1, 4, CELLS).reshape(TARGET.pmf.shape))

    def step(state):
        pairs = np.stack([state.position, q.draw(len(state.position), rng)], axis=1)
        weights = TARGET.density(pairs) / q.height(pairs)
        weights *= np.tile(1e12 ** np.arange(20.0), len(pairs) // 20)[:, None]
        held = [module._independence_chain(each, rng) for each in weights.reshape(-1, 40)]
        return State.at(
            pairs[np.arange(len(pairs)), np.ravel(held)[1::2] % 2], TARGET.density
        ), None

    return step


def annealed_walk(module, rng):
    return module.random_walk(module._floored(TARGET.density), rng, 1.5)


def annealed_settle(module, rng):
    """Blurring a point and then undoing the blur is a Gibbs step, on the point and its blur."""

    def step(state):
        particles = state.position + rng.normal(0, 0.8, state.position.shape)
        module._settle(particles, TARGET, 0.8, rng)
        return State.at(particles, TARGET.density), None

    return step


def tempering(module, rng, backward=False):
    """The hot rungs start at exact draws too. The reversal of a step swaps before it walks."""
    rungs, firsts = module.Rungs(TARGET), iter([0, 1, 0])
    rungs.powers, widths = np.array([1, 0.5, 0.1]), np.array([1.5, 2, 3])
    forward = module.tempering(rungs, widths[1:], rng, widths[0])

    def step(state):
        rows = state.auxiliary
        if rows is None:
            rows = rungs.rows(np.hstack([state.position[:, None], rungs.draw_hot(CHAINS, rng)]))
        if not backward:
            return forward(state._replace(auxiliary=rows))
        rows, _swapped = module.swap(rungs, rows, next(firsts), rng)
        rows, _move = module.walk(rungs, rows, widths, rng)
        return State(rows[:, 0, :2], None, rows), None

    return step


def importance(module, rng):
    """Resampled draws are a step that forgets where it was."""
    q = Tiles(np.linspace(1, 4, CELLS).reshape(TARGET.pmf.shape))

    def step(state):
        points, weights = module.weighted_draws(TARGET, q, 2 * CHAINS, rng)
        return State.at(points[module.resample(weights, CHAINS, rng)], TARGET.density), None

    return step


KERNELS = {
    "mh": Row(
        "samplers.mh",
        lambda m, rng: m.random_walk(TARGET.density, rng, 1.5),
        "uniform < ratio",
        "uniform < ratio**1.3",
    ),
    "gibbs": Row(
        "samplers.gibbs",
        lambda m, rng: m.gibbs(TARGET, rng),
        "x_given_y.draw(corner)",
        "np.column_stack([x_given_y.draw(state.position)[:, 0], corner[:, 1]])",
        gibbs_backward,
    ),
    "slice": Row(
        "samplers.slice",
        lambda m, rng: m.slice_along_a_line(TARGET.density, rng, 2.5),
        "angle = 2 * np.pi * turn",
        "angle, offset = 2 * np.pi * turn, np.full(len(here), 0.5)",  # always centred
    ),
    "mala": Row("samplers.mala", lambda m, rng: m.langevin(TARGET, rng, 1.2), " * hastings", ""),
    "nuts": Row(
        "samplers.nuts",
        lambda m, rng: m.no_u_turn(TARGET, rng, 0.7, 4),
        " & ~_turns_within(half)",
        "",
    ),
    "hmc": Row(
        "samplers.hmc",
        lambda m, rng: m.hamiltonian(TARGET, rng, 2),
        " + kinetic_gain",
        "",
    ),
    "far jump": Row(
        "jump",
        lambda m, rng: m.far_jump(TARGET.density, Tiles.covering(TARGET.pmf, 2), rng),
        " * hastings",
        "",
    ),
    "tempering": Row(
        "samplers.tempering",
        tempering,
        "gain[:, lower] + gain[:, upper]",
        "gain[:, lower]",
        lambda m, rng: tempering(m, rng, backward=True),
    ),
    "importance": Row("samplers.importance", importance, " / q.height(drawn)", ""),
    "annealed walk": Row("samplers.annealed", annealed_walk, "FLOOR = 1e-300", "FLOOR = 1e-2"),
    "annealed settling": Row(
        "samplers.annealed", annealed_settle, "* ceilings[waiting] <", "* ceilings[waiting] / 2 <"
    ),
    "dmol correction": Row(
        "samplers.dmol", dmol_correction, "weights / (1 - rng.random(len(weights)))", "weights"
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
    return np.ravel_multi_index((y, x), TARGET.pmf.shape, "clip")


def moves(kernel, rng):
    """Count the chains that go from each cell to each cell."""
    start = state = exact_state(TARGET, CHAINS, rng)
    for _ in range(STEPS):
        state, _move = kernel(state)
    pairs = cells_of(start) * CELLS + cells_of(state)
    return np.bincount(pairs, minlength=CELLS**2).reshape(CELLS, CELLS)


def p_values(row, module):
    """Test that the distribution is unchanged, and that moves there and back are as many."""
    rng, ink = np.random.default_rng(0), TARGET.pmf.ravel() > 0
    forward = moves(row.make(module, rng), rng)
    ends = forward.sum(axis=0)
    unchanged = 0
    if not ends[~ink].any():
        unchanged = stats.chisquare(ends[ink], CHAINS * TARGET.pmf.ravel()[ink]).pvalue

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


def test_every_walking_sampler_has_a_row():
    assert {name for name, row in SAMPLERS.items() if "walk" in row.records} <= set(KERNELS)
