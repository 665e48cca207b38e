"""Fewer samples must stand for the whole run."""

import numpy as np
import pytest

from mcmc_anim.sampling.subset import subset
from mcmc_anim.sampling.trace import Imported, Model, Trace, Walk


def imported(lengths, **more):
    """Each point is its chain and its number in that chain."""
    pairs = sorted((draw, chain) for chain, length in enumerate(lengths) for draw in range(length))
    draw, chain = np.transpose(pairs)
    record = Imported(chain, draw, (chain + 10 * draw).astype(np.uint32))
    return Trace(
        np.column_stack([chain, draw]), len(lengths), walked=draw > 0, record=record, **more
    )


def sampled(samples, chains):
    draw, chain = np.divmod(np.arange(samples), chains)
    points = np.column_stack([chain, draw])
    return Trace(
        points, chains, walked=draw % 7 > 0, record=Walk(points[:, None], None, points[:0, None])
    )


@pytest.mark.parametrize(
    "trace",
    [imported([30_000, 3, 9000, 1000]), imported([40_000]), sampled(40_003, 32), sampled(9001, 1)],
)
@pytest.mark.parametrize("count", [4000, 8999])
def test_every_chain_shows_early_and_late_along_its_real_path(trace, count):
    shown = subset(trace, count)
    chain, draw = shown.points.T
    assert len(np.unique(shown.points, axis=0)) == count
    assert (shown.chain == chain).all()
    assert shown.walked.mean() > 0.7
    for number, length in enumerate(np.bincount(trace.chain)):
        own, walked = draw[chain == number], shown.walked[chain == number]
        assert len(own) >= 1
        assert len(own) == pytest.approx(count * length / len(trace.points), abs=3)
        assert (np.diff(own)[walked[1:]] == 1).all()
        assert not walked[0]
        assert trace.walked[trace.chain == number][own[walked]].all()
        if length > 100:
            assert (own < length / 2).sum() == pytest.approx(len(own) / 2, abs=12)


def test_what_belongs_to_a_sample_stays_with_it():
    shown = subset(imported([900, 400]), 100)
    assert (shown.record.colors == shown.points @ [1, 10]).all()
    assert (shown.draw == shown.points[:, 1]).all()
    shown = subset(sampled(1000, 4), 3)
    assert (shown.record.via[:, 0] == shown.points).all()
    assert shown.chains == 3
    shown = subset(
        Trace(np.arange(1000).repeat(2).reshape(-1, 2), record=Model(0, np.arange(1000))), 50
    )
    assert (shown.record.colors == shown.points[:, 0]).all()


def test_rare_divergences_are_kept():
    divergent = np.isin(np.arange(20_000), [77, 12_001, 19_998])
    trace = imported([10_000, 10_000], divergent=divergent)
    shown = subset(trace, 1000)
    assert sorted(shown.points[shown.divergent].tolist()) == sorted(
        trace.points[divergent].tolist()
    )


def test_bare_points_in_any_pattern_keep_their_shares():
    index = np.arange(40_000)
    shown = subset(Trace(np.column_stack([index % 4, index // 10_000])), 4000)
    for column in shown.points.T:
        assert np.bincount(column) == pytest.approx([1000] * 4, rel=0.1)
