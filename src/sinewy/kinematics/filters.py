"""Gap filling, smoothing and resampling on timestamps. Values are (frames, ...) with NaN for missing."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.timeline import usual_step
from sinewy.core.types import Array
from sinewy.kinematics.spline import monotone_cubic

LONGEST_FILLED_GAP = 0.3
"""Seconds. A longer gap stays empty in every output."""
_VALUES_AT_ONCE = 200_000  # A spline takes ten times the memory of its values.


def runs(mask: Array) -> Array:
    """(runs, 2): start and stop index of each stretch where the (frames,) mask is true."""
    return np.flatnonzero(np.diff(mask.astype(np.int8), prepend=0, append=0)).reshape(-1, 2)


def _alike_columns(present: Array) -> Iterator[list[int]]:
    """Groups of equal columns, so that channels with the same gaps are solved together."""
    groups: dict[bytes, list[int]] = {}
    for column, pattern in enumerate(np.ascontiguousarray(present.T)):
        if pattern.any():
            groups.setdefault(pattern.tobytes(), []).append(column)
    width = 1 + _VALUES_AT_ONCE // len(present)
    for columns in groups.values():
        yield from (columns[start : start + width] for start in range(0, len(columns), width))


def interpolate(time: Array, values: Array, at: Array, *, longest_gap: float = LONGEST_FILLED_GAP) -> Array:
    """Values at the times `at`, by a spline that does not overshoot; NaN in long gaps and outside."""
    flat = values.reshape(len(time), -1)
    result = np.full((len(at), flat.shape[1]), np.nan)
    present = np.isfinite(flat)
    step = np.nan_to_num(usual_step(time))
    for columns in _alike_columns(present):
        rows = present[:, columns[0]]
        known, samples = time[rows], flat[:, columns][rows]
        before = np.searchsorted(known, at + 1e-9) - 1
        after = np.searchsorted(known, at - 1e-9)
        inside = np.flatnonzero((before >= 0) & (after < len(known)))
        near = inside[known[after[inside]] - known[before[inside]] <= step + longest_gap + 1e-6]
        result[np.ix_(near, columns)] = monotone_cubic(known, samples, at[near])
    return result.reshape(len(at), *values.shape[1:])


def fill_gaps(time: Array, values: Array, *, longest_gap: float = LONGEST_FILLED_GAP) -> Array:
    """The values with gaps of up to `longest_gap` seconds filled."""
    flat = values.reshape(len(time), -1).astype(float)
    present = np.isfinite(flat)
    gappy = present.any(axis=0) & ~present.all(axis=0)
    if gappy.any():
        flat[:, gappy] = interpolate(time, flat[:, gappy], time, longest_gap=longest_gap)
    return flat.reshape(values.shape)


def smooth(time: Array, values: Array, cutoff: float) -> Array:
    """Low-pass without lag, half power at `cutoff` Hz. Gaps stay gaps.

    A smoothing spline: it responds as a second-order Butterworth filter run both ways, but takes
    uneven timestamps.
    """
    from scipy.linalg import solveh_banded

    if len(time) < 3:
        return values.astype(float)
    flat = values.reshape(len(time), -1)
    steps = np.maximum(np.diff(time), usual_step(time) / 4)
    share = (np.r_[steps[0], steps] + np.r_[steps, steps[-1]]) / 2
    curvature = [1 / steps[:-1], -1 / steps[:-1] - 1 / steps[1:], 1 / steps[1:]]
    stiffness = (np.sqrt(2) - 1) / (2 * np.pi * cutoff) ** 4 / share[1:-1]
    bands = np.zeros((3, len(time)))
    for row in range(3):
        for column in range(row + 1):
            bands[row - column, column : len(time) - 2 + column] += (
                stiffness * curvature[row] * curvature[column]
            )

    present = np.isfinite(flat)
    result = np.full(flat.shape, np.nan)
    for columns in _alike_columns(present):
        rows = present[:, columns[0]]
        level = flat[rows.argmax(), columns]
        trust = share * np.maximum(rows, 1e-6)
        system = np.vstack([bands[0] + trust, bands[1:]])
        target = np.where(rows[:, None], flat[:, columns] - level, 0) * trust[:, None]
        result[:, columns] = solveh_banded(system, target, lower=True, check_finite=False) + level
    result[~present] = np.nan
    return result.reshape(values.shape)


def resample(time: Array, values: Array, rate: float) -> tuple[Array, Array]:
    """Even times at `rate` Hz from the first frame, and the values there, free of aliasing."""
    at = time[0] + np.arange(int((time[-1] - time[0]) * rate + 1e-6) + 1) / rate
    if usual_step(time) * rate < 0.7:
        values = smooth(time, values, 0.4 * rate)
    return at, interpolate(time, values, at)


def clean(motion: Motion) -> Motion:
    """The motion with short gaps filled, smoothed at 8 Hz."""
    return replace(motion, positions=smooth(motion.time, fill_gaps(motion.time, motion.positions), 8.0))
