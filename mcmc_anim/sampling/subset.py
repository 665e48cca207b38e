"""Fewer samples that stand for a whole run, for a format that cannot show them all."""

from dataclasses import replace

import numpy as np

from ..common.arrays import Bools, Ints
from .trace import Ensemble, Imported, Model, Relaxation, Trace, Walk

# Long stretches of a chain show its path, and many short ones show its distribution.
SHORTEST_STRETCH, LONGEST_STRETCH, ENOUGH_STRETCHES = 2, 12, 500
DIVERGENT_SHARE = 0.01  # of the subset, at most, is added so that rare divergences still show


def subset(trace: Trace, count: int) -> Trace:
    """About `count` samples from every chain, early and late, in stretches of its real path."""
    if count >= len(trace.points):
        return trace
    if isinstance(trace.record, Ensemble | Relaxation):
        # Particles come in no order, so the first are as good as any, and only they are recorded.
        return _select(trace, np.arange(count), np.zeros(count, bool))

    stretch = 1
    if trace.walked is not None:
        stretch = int(np.clip(count // ENOUGH_STRETCHES, SHORTEST_STRETCH, LONGEST_STRETCH))
    # A place is an index into the chains, once they are laid end to end.
    end_to_end = np.argsort(trace.chain, kind="stable")
    lengths = np.bincount(trace.chain)
    places = _stretches(lengths, _shares(lengths, count), stretch)
    if trace.divergent is not None:
        divergent = np.flatnonzero(trace.divergent[end_to_end])
        most = max(1, int(DIVERGENT_SHARE * count))
        places = np.union1d(places, divergent[:: 1 + len(divergent) // most])

    chain = trace.chain[end_to_end[places]]
    draw = _numbered_within(np.bincount(chain))
    follows = (np.diff(places, prepend=0) == 1) & (draw > 0)
    in_turn = np.lexsort((chain, draw))
    return _select(trace, end_to_end[places[in_turn]], follows[in_turn])


def _shares(lengths: Ints, count: int) -> Ints:
    """Split `count` in proportion to the lengths. Each chain gets one before any gets two."""
    chain = np.repeat(np.arange(len(lengths)), lengths)
    progress = _numbered_within(lengths) / lengths[chain]
    earliest = np.argsort(progress, kind="stable")[:count]
    return np.bincount(chain[earliest], minlength=len(lengths))


def _stretches(lengths: Ints, shares: Ints, stretch: int) -> Ints:
    """The places of each chain's share: one stretch from each of its equal parts."""
    rng = np.random.default_rng(0)  # even gaps could fall in step with a pattern in the draws
    places = []
    for start, length, share in zip(lengths.cumsum() - lengths, lengths, shares, strict=True):
        if not share:
            continue
        parts = -(-share // stretch)
        skipped = (length - share + 1) * (np.arange(parts) + rng.random(parts)) / parts
        kept = np.arange(share)
        places.append(start + kept + skipped[kept * parts // share].astype(np.intp))
    return np.concatenate(places)


def _numbered_within(lengths: Ints) -> Ints:
    """For lengths 2 and 3, it is 0, 1, 0, 1, 2."""
    numbers: Ints = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return numbers


def _select(trace: Trace, chosen: Ints, follows: Bools) -> Trace:
    """`follows` says of each chosen sample whether the one before it in its chain is chosen too."""
    record = trace.record
    chains = min(trace.chains, len(chosen))
    match record:
        case Walk():
            record = record._replace(via=record.via[chosen])
        case Model():
            record = record._replace(colors=record.colors[chosen])
        case Ensemble() | Relaxation():
            record = record._replace(states=record.states[:, : len(chosen)])
        case Imported():
            chains = trace.chains
            record = record._replace(
                chain=record.chain[chosen],
                draw=record.draw[chosen],
                colors=None if record.colors is None else record.colors[chosen],
            )
    return replace(
        trace,
        points=trace.points[chosen],
        chains=chains,
        walked=None if trace.walked is None else trace.walked[chosen] & follows,
        record=record,
        divergent=None if trace.divergent is None else trace.divergent[chosen],
    )
