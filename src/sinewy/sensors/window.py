"""What the networks see of the readings: half a second round each instant, in a few averages."""

from itertools import pairwise

import numpy as np

from sinewy.core.types import Array

RATE = 50.0
"""Hz. Every log is brought to this rate."""
AHEAD = 4
"""Frames that the window reaches past its instant: a live angle is 80 ms old."""
LENGTH = 24


def _kernels() -> Array:
    """(TAPS, LENGTH), oldest frame first: the present level, then five averages less that level."""
    now = LENGTH - 1 - AHEAD
    level = np.zeros(LENGTH)
    level[now - 2 : now + 3] = np.array([1, 2, 3, 2, 1]) / 9
    frame = np.arange(LENGTH)
    averages = [
        ((frame >= start) & (frame < stop)) / (stop - start)
        for start, stop in pairwise([0, 10, 15, 18, 21, LENGTH])
    ]
    return np.vstack([level, np.array(averages) - level]).astype(np.float32)


KERNELS = _kernels()
TAPS = len(KERNELS)


def taps(readings: Array) -> Array:
    """(frames, channels, TAPS) of (frames, channels) readings at RATE; the ends are held."""
    padded = np.pad(readings.astype(np.float32), ((LENGTH - 1 - AHEAD, AHEAD), (0, 0)), mode="edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, LENGTH, axis=0)
    return np.asarray(np.einsum("fcl,tl->fct", windows, KERNELS))


def extremes(values: Array) -> Array:
    """(2, ...): the 5th and 95th percentile over the first axis."""
    return np.asarray(np.percentile(values, [5, 95], axis=0), np.float32)
