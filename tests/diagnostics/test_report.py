"""A report shows the whole run, with nothing empty and every axis named."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from mcmc_anim import animate
from mcmc_anim.diagnostics import plots
from mcmc_anim.diagnostics.report import write_report
from mcmc_anim.draws import Draws
from mcmc_anim.sampling.imported import imported_run
from mcmc_anim.targets.input import from_draws


def run_of(chains, names=("mu", "tau"), name="draws", divergent=None):
    values = np.concatenate(chains)
    chain = np.repeat(np.arange(len(chains)), [len(each) for each in chains])
    draws = Draws(values, chain, names[: values.shape[1]], divergent=divergent)
    panel = animate(draws=normal(2, 10, 2)).panels[0]._runs.panel
    return imported_run(draws, from_draws(draws, name), panel)


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


@pytest.mark.parametrize("shape", [(4, 100, 2), (1, 100, 1), (1, 1, 2), (30, 2, 1)], ids=str)
def test_no_plot_is_empty_or_nameless(shape, monkeypatch):
    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    write_report([run_of(normal(*shape))], 1, Path("r.png"), "png")
    for axes in figures[0].axes:
        assert axes.get_visible()
        assert axes.has_data()
        assert axes.get_xlabel()
    assert {"mu", "tau"} & {axes.get_ylabel() for axes in figures[0].axes} == {
        *("mu", "tau")[: shape[2]]
    }


def test_traces_show_late_faults_in_any_chain():
    chains = list(normal(40, 3000, 1))
    chains[0] = chains[0][:3]
    chains[17][:] = 0.125
    chains[33][2900:] += 50
    axes = Figure().subplots()
    plots.Plots(run_of(chains)).traces(axes, 0)
    lines = [line.get_xydata() for line in axes.lines]
    assert any(np.allclose(line[:, 1], 0.125) for line in lines)
    late = np.concatenate(lines)[np.concatenate(lines)[:, 1] > 40]
    assert late[:, 0].min() >= 2900
    assert late[:, 1].max() == pytest.approx(chains[33].max())


def test_the_samples_stand_for_the_whole_run(monkeypatch):
    monkeypatch.setattr(plots, "MOST_POINTS", 2000)
    chains = normal(4, 2000, 2)
    chains[3, 1000:] += 20
    axes = Figure().subplots()
    plots.Plots(run_of(chains)).samples(axes)
    assert (axes.collections[0].get_offsets()[:, 0] > 10).mean() == pytest.approx(1 / 8, abs=0.03)


def test_divergences_are_marked_where_they_are():
    chains, axes = normal(2, 200, 2), Figure().subplots()
    values = np.concatenate(chains)
    divergent = values[:, 1] < -1.5
    plots.Plots(run_of(chains, divergent=divergent)).samples(axes)
    marks = axes.lines[0].get_xydata()
    assert np.sort(marks, axis=0) == pytest.approx(np.sort(values[divergent], axis=0))


def test_an_svg_report_is_well_formed_whatever_the_names():
    chains = 1e-4 * normal(2, 50, 2) + (2459123.4565, 0)
    run = run_of(chains, ("a\x01<b", "_c\uffff"), "d\x1b\udcff.csv", np.arange(100) < 7)
    write_report([run], 1, Path("r.svg"), "svg")
    words = "|".join(ElementTree.parse("r.svg").getroot().itertext())
    for expected in ("a?<b − 2459123.456 (×10⁻⁴)", "_c?", "d??.csv", "7 divergences"):
        assert expected in words
