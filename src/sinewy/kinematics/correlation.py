"""How alike two recordings are, as they stand and as one slides along the other."""

import numpy as np

from sinewy.core.types import Array


def correlation(a: Array, b: Array) -> float:
    """Pearson's r where both are known; 0 if either is constant there."""
    both = np.isfinite(a + b)
    a, b = a[both], b[both]
    return float(np.corrcoef(a, b)[0, 1]) if len(a) > 2 and np.ptp(a) > 0 and np.ptp(b) > 0 else 0.0


def standardise(values: Array) -> Array:
    """(frames, channels) with mean 0 and variance 1, and 0 where unknown."""
    known = np.ma.masked_invalid(values)
    return np.asarray(((known - known.mean(axis=0)) / known.std(axis=0)).filled(0))


def sliding_correlation(channel: Array, others: Array) -> tuple[Array, Array]:
    """Pearson's r of a (frames, 1) channel with each of (frames, n) others at each lag, and the overlaps.

    Both are standardised. Row `k` has the channel's first frame on the others' frame `k + 1 - len(channel)`.
    """
    from scipy.signal import fftconvolve

    lags = np.arange(1 - len(channel), len(others))
    first, last = np.maximum(lags, 0), np.minimum(lags + len(channel), len(others))
    count = (last - first)[:, None]

    def moments(values: Array, start: Array, stop: Array) -> tuple[Array, Array]:
        sums = np.pad(np.cumsum([values, values**2], axis=1), ((0, 0), (1, 0), (0, 0)))
        mean, square = (sums[:, stop] - sums[:, start]) / count
        return mean, np.sqrt(np.maximum(square - mean**2, 0.01))

    our_mean, our_spread = moments(channel, first - lags, last - lags)
    their_mean, their_spread = moments(others, first, last)
    product = fftconvolve(others, channel[::-1], axes=0) / count
    return (product - our_mean * their_mean) / (our_spread * their_spread), count[:, 0]
