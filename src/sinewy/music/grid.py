"""From beats to bars of sixteenth notes."""

import numpy as np

from sinewy.core.rhythm import BEATS_PER_BAR, STEPS_PER_BAR, STEPS_PER_BEAT
from sinewy.core.types import Array


def fill_skipped(beats: Array) -> Array:
    """The beats, with even ones put in where an interval is nearly twice those around it, or more."""
    intervals = np.diff(beats)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(intervals, 4, constant_values=np.nan), 9)
    ratios = intervals / np.nanmedian(around, axis=1)
    count = np.r_[0, np.cumsum(np.where(ratios > 1.75, np.rint(ratios), 1))]
    return np.asarray(np.interp(np.arange(count[-1] + 1), count, beats))


def count_at(beats: Array, times: Array) -> Array:
    """How many beats after the first each time lies. The pace at each end carries on outside."""
    inside = np.clip(times, beats[0], beats[-1])
    pace = np.where(times < beats[0], beats[1] - beats[0], beats[-1] - beats[-2])
    return np.asarray(np.interp(inside, beats, np.arange(len(beats))) + (times - inside) / pace)


def strongest_beat(beats: Array, times: Array, strengths: Array) -> float:
    """Seconds of a beat whose place in the bar gathers most of the accents at `times`."""
    count = count_at(beats, times)
    weights = strengths**2 * np.exp(-0.5 * ((count - np.rint(count)) / 0.2) ** 2)
    totals = np.bincount(np.rint(count).astype(int) % BEATS_PER_BAR, weights, BEATS_PER_BAR)
    return float(beats[totals[: len(beats)].argmax()])


def bar_grid(beats: Array, downbeat: float, start: float, end: float) -> Array:
    """(steps + 1,) seconds of whole bars over `start` to `end`. One begins on the beat nearest `downbeat`."""
    one = np.rint(count_at(beats, np.array(downbeat)))
    bars = (count_at(beats, np.array([start, end])) - one) / BEATS_PER_BAR
    first, last = np.floor(bars[0] + 1e-9), np.ceil(bars[1] - 1e-9)
    count = one + np.arange(first * STEPS_PER_BAR, last * STEPS_PER_BAR + 1) / STEPS_PER_BEAT
    inside = np.clip(count, 0, len(beats) - 1)
    pace = np.where(count < 0, beats[1] - beats[0], beats[-1] - beats[-2])
    return np.asarray(np.interp(inside, np.arange(len(beats)), beats) + (count - inside) * pace)
