"""Fritsch and Butland's cubic, which never overshoots its samples.

SciPy has it as `PchipInterpolator`, but importing that would be a quarter of every short command.
"""

import numpy as np

from sinewy.core.types import Array


def monotone_cubic(time: Array, samples: Array, at: Array) -> Array:
    """(len(at), columns) from finite (frames, columns) samples at rising (frames,) times."""
    if len(time) == 1:
        return np.repeat(samples, len(at), axis=0)
    steps = np.diff(time)[:, None]
    secants = np.diff(samples.astype(float, copy=False), axis=0) / steps
    slopes = _slopes(steps, secants) if len(time) > 2 else np.repeat(secants, 2, axis=0)
    piece = np.clip(np.searchsorted(time, at, "right") - 1, 0, len(time) - 2)
    since = (at - time[piece])[:, None]
    share, first, secant = since / steps[piece], slopes[piece], secants[piece]
    bend = first + slopes[piece + 1] - 2 * secant
    return np.asarray(samples[piece] + since * (first + share * (secant - first + (share - 1) * bend)))


def _slopes(steps: Array, secants: Array) -> Array:
    """At each sample, a weighted harmonic mean of the secants on either side; 0 at a turn."""
    slopes = np.zeros((len(secants) + 1, secants.shape[1]))
    before, after = secants[:-1], secants[1:]
    weight = (2 * steps[1:] + steps[:-1]) / (3 * (steps[1:] + steps[:-1]))
    product = before * after
    np.divide(product, before + weight * (after - before), out=slopes[1:-1], where=product > 0)
    for end, inner in ((0, 1), (-1, -2)):
        near, far = secants[end], secants[inner]
        slope = near + (near - far) * steps[end] / (steps[end] + steps[inner])
        slopes[end] = np.clip(slope, np.minimum(0, 3 * near), np.maximum(0, 3 * near))
    return slopes
