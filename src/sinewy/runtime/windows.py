"""Running a network that sees a fixed number of frames along a recording of any length."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from sinewy.core.types import Array


def overlapping(frames: int, width: int, hop: int) -> Array:
    """(windows, width) frame numbers. The last window ends with the recording, and none is longer than it."""
    last = max(frames - width, 0)
    return np.asarray(np.r_[0:last:hop, last][:, None] + np.arange(min(frames, width)))


def cross_faded(windows: Array, answers: Iterable[Array], fade: Array) -> Array:
    """(frames, outputs): the mean of the windows' (width, outputs) answers, weighted by the (width,) fade."""
    weight = np.bincount(windows.ravel(), np.tile(fade, len(windows)))
    answers = iter(answers)
    first = next(answers)
    total = np.zeros((len(weight), first.shape[1]))
    for window, answer in zip(windows, chain([first], answers), strict=True):
        total[window[0] : window[-1] + 1] += fade[:, None] * answer
    return np.asarray(total / weight[:, None])
