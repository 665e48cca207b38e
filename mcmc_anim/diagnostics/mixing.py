"""R-hat and the effective sample size, as Stan and ArviZ print them (Vehtari and others, 2021).

Chains may differ in length. Each then counts with all of its draws, in proportion to their number.
"""

import math
from functools import cache, cached_property

import numpy as np

from ..common.arrays import Floats, Ints

LEAST_DRAWS = 4  # of a chain whose halves have a variance
TAILS = (0.05, 0.95)
NO_VARIANCE = 1e-20  # less is only rounding
BLOM = 3 / 8  # Blom's offset, by which a rank becomes a share
TABLE_REACH = 6  # standard deviations
TABLE_POINTS = 2001


class Halves:
    """One value, with each half of each chain as a chain, so that drift shows as disagreement."""

    def __init__(self, values: Floats, lengths: Ints) -> None:
        """`values` holds the halves end to end."""
        self.values = values
        self.lengths = lengths
        self._starts = lengths.cumsum() - lengths
        self.means: Floats = np.add.reduceat(values, self._starts) / lengths
        self._centred = values - self.means.repeat(lengths)

        count = len(values)
        halves = len(lengths)
        squares = float(self._centred @ self._centred)
        between = float(lengths @ (self.means - values.mean()) ** 2) / count * halves / (halves - 1)
        self.within = squares / (count - halves)
        self.pooled = squares / count + between

    @property
    def r_hat(self) -> float:
        if self.within < NO_VARIANCE:
            return math.inf if self.pooled > NO_VARIANCE else 1
        return math.sqrt(self.pooled / self.within)

    @property
    def autocorrelation(self) -> Floats:
        """At each lag. Chains that disagree raise it at every lag."""
        correlation: Floats = 1 - (self.within - self._autocovariance) / (self.pooled or 1)
        correlation[0] = 1
        return correlation

    @property
    def ess(self) -> float:
        count = len(self.values)
        if not self.pooled:
            return count
        return count / max(_integrated_time(self.autocorrelation), 1 / math.log10(count))

    @property
    def time_within(self) -> float:
        """The autocorrelation time that the halves show by themselves, agree or not."""
        return _integrated_time(self._autocovariance / (self._autocovariance[0] or 1))

    @cached_property
    def _autocovariance(self) -> Floats:
        sums = np.zeros(self.lengths.max())
        for length in set(self.lengths.tolist()):
            rows = self._centred[self._starts[self.lengths == length, None] + np.arange(length)]
            padded = 1 << (2 * length - 1).bit_length()
            power = np.abs(np.fft.rfft(rows, padded)) ** 2
            sums[:length] += np.fft.irfft(power.sum(axis=0))[:length]
        return sums / len(self.values)


class Mixing:
    """The figures of one coordinate. At least one chain must have LEAST_DRAWS."""

    def __init__(self, values: Floats, chain: Ints) -> None:
        """`chain` numbers the chain of each value. A chain's values are in the order drawn."""
        lengths = np.bincount(chain)
        self.chains = np.flatnonzero(lengths >= LEAST_DRAWS)  # those that count
        used = (lengths >= LEAST_DRAWS).repeat(lengths)
        self._whole = values[np.argsort(chain, kind="stable")][used]
        lengths = lengths[self.chains]
        middles = (lengths.cumsum() - lengths // 2 - 1)[lengths % 2 == 1]
        self._values = np.delete(self._whole, middles)
        self._lengths = (lengths // 2).repeat(2)

    @cached_property
    def bulk(self) -> Halves:
        """Ranks tell whether the chains agree in place, however heavy the tails."""
        return Halves(_rank_normalised(self._values), self._lengths)

    @cached_property
    def folded(self) -> Halves:
        """Distances from the median tell whether they agree in spread."""
        middle = len(self._values) // 2  # their number is even
        median = np.sort(self._values)[middle - 1 : middle + 1].mean()  # np.median is slow to load
        distances = np.abs(self._values - median)
        return Halves(_rank_normalised(distances), self._lengths)

    @property
    def r_hat(self) -> float:
        return max(self.bulk.r_hat, self.folded.r_hat)

    @property
    def ess(self) -> float:
        return self.bulk.ess

    @property
    def ess_tail(self) -> float:
        below = (self._values <= quantile for quantile in np.quantile(self._whole, TAILS))
        return min(Halves(each.astype(float), self._lengths).ess for each in below)


def mixing_of(values: Floats, chain: Ints) -> dict[int, Mixing]:
    """For each column of `values` that varies; for none if the chains are too short."""
    if not len(chain) or np.bincount(chain).max() < LEAST_DRAWS:
        return {}
    varying = [axis for axis, column in enumerate(values.T) if np.ptp(column)]
    return {axis: Mixing(values[:, axis], chain) for axis in varying}


def _integrated_time(correlation: Floats) -> float:
    """Geyer's initial monotone sequence: add up pairs of lags while the pairs stay positive."""
    last = max(0, (len(correlation) - 3) // 2)
    pairs = correlation[: 2 * last + 2].reshape(-1, 2).sum(axis=1)
    stop = int(np.append(pairs[:last] <= 0, True).argmax())
    return float(2 * np.minimum.accumulate(pairs[:stop]).sum() - 1 + max(correlation[2 * stop], 0))


def _rank_normalised(values: Floats) -> Floats:
    """The Normal quantile of each value's rank. Equal values share their mean rank."""
    _, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    shares = (ranks - BLOM) / (len(values) + 1 - 2 * BLOM)
    scores: Floats = np.interp(shares, *_normal_table())[index]
    return scores


@cache
def _normal_table() -> tuple[Floats, Floats]:
    """The Normal distribution function, which NumPy lacks, at points close enough to invert it."""
    z = np.linspace(-TABLE_REACH, TABLE_REACH, TABLE_POINTS)
    return np.array([math.erfc(-each / math.sqrt(2)) / 2 for each in z.tolist()]), z
