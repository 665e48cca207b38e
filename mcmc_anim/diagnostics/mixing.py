"""R-hat, autocorrelation and effective sample size, of one value shaped (chains, draws)."""

import math

import numpy as np

from ..common.arrays import Floats


def split(chains: Floats) -> Floats:
    """Count each half of a chain as a chain, so that drift shows as disagreement."""
    half = chains.shape[1] // 2
    return np.vstack([chains[:, :half], chains[:, chains.shape[1] - half :]])


def _variances(chains: Floats) -> tuple[float, float]:
    """The variance within (chains, draws), and the estimate that adds the variance between them."""
    draws = chains.shape[1]
    within = float(chains.var(axis=1, ddof=1).mean())
    return within, within * (draws - 1) / draws + float(chains.mean(axis=1).var(ddof=1))


def r_hat(chains: Floats) -> float:
    within, pooled = _variances(chains)
    return math.sqrt(pooled / within) if within else math.inf


def autocorrelation(chains: Floats) -> Floats:
    """At each lag, over two or more chains. Chains that disagree raise it at every lag."""
    draws = chains.shape[1]
    within, pooled = _variances(chains)
    padded = 1 << (2 * draws - 1).bit_length()
    spectrum = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), padded)
    covariance = np.fft.irfft((np.abs(spectrum) ** 2).mean(axis=0))[:draws] / draws
    correlation: Floats = 1 - (within - covariance) / (pooled or 1)
    correlation[0] = 1
    return correlation


def effective_size(chains: Floats) -> float:
    """Geyer's initial monotone sequence: add up pairs of lags while the pairs stay positive."""
    correlation = autocorrelation(chains)
    last = max(0, (len(correlation) - 3) // 2)
    pairs = correlation[: 2 * last + 2].reshape(-1, 2).sum(axis=1)
    stop = int(np.append(pairs[:last] <= 0, True).argmax())
    time = 2 * np.minimum.accumulate(pairs[:stop]).sum() - 1 + max(correlation[2 * stop], 0)
    return float(chains.size / max(time, 1 / math.log10(chains.size)))
