"""Finding the repetitions of an exercise."""

from typing import NamedTuple

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.filters import runs, smooth

SMALLEST_REPETITION = 20.0
"""Degrees. Smaller swings are sway or tracking noise."""
_LAST_MOMENT = 0.5  # seconds


class Repetition(NamedTuple):
    """Seconds at which a repetition starts, turns round and ends."""

    start: float
    peak: float
    end: float


def _turning_points(values: Array, swing: float) -> list[int]:
    """Alternating lows and highs at least `swing` apart, from a low to the last one reached."""
    points, best, sign = [], 0, -1
    samples = values.tolist()
    for index, value in enumerate(samples):
        if sign * (value - samples[best]) > 0:
            best = index
        elif sign * (samples[best] - value) >= swing:
            points.append(best)
            best, sign = index, -sign
    # A last repetition counts once it is clearly on its way back.
    if sign > 0 and samples[best] - samples[-1] >= SMALLEST_REPETITION:
        return [*points, best, len(samples) - 1]
    return [*points, best]


def find_repetitions(time: Array, angle: Array) -> list[Repetition]:
    """Each time that a (frames,) angle in degrees leaves its starting side and comes back."""
    known = angle[np.isfinite(angle)]
    if len(known) < 3:
        return []
    low, high = np.percentile(known, [2, 98])
    starts_high = known[0] > low + 0.75 * (high - low)
    angle = smooth(time, -angle if starts_high else angle, 3.0)
    found = []
    for first, stop in runs(np.isfinite(angle)):
        turns = first + np.array(
            _turning_points(angle[first:stop], max(SMALLEST_REPETITION, 0.35 * (high - low)))
        )
        for before, peak, after in zip(turns[:-2:2], turns[1::2], turns[2::2], strict=False):
            # Rests between repetitions belong to neither.
            start = before + np.flatnonzero(angle[before:peak] <= 0.9 * angle[before] + 0.1 * angle[peak])[-1]
            end = peak + np.flatnonzero(angle[peak : after + 1] <= 0.9 * angle[after] + 0.1 * angle[peak])[0]
            found.append(Repetition(*time[[start, peak, end]].tolist()))
    return found


def whole(repetitions: list[Repetition], time: Array, angle: Array) -> list[Repetition]:
    """Without the last, if the recording ends with the (frames,) angle still far from where that began."""
    if not repetitions or repetitions[-1].end < time[np.isfinite(angle)][-1] - _LAST_MOMENT:
        return repetitions
    start, peak, end = np.interp(repetitions[-1], time, angle)
    return repetitions[:-1] if (end - start) / (peak - start) > 0.3 else repetitions


def leading_angle(angles: Signal) -> str:
    """The name of the angle that best shows an exercise's repetitions."""

    def prominence(name: str) -> float:
        known = angles[name][np.isfinite(angles[name])]
        # Arms swing widely in leg exercises without leading them.
        weight = (
            1.5 if name.startswith("knee") else 1.0 if name.startswith(("hip", "elbow", "trunk")) else 0.7
        )
        return float(weight * known.std() * len(known)) if len(known) else -1.0

    return max(angles.names, key=prominence)


def exercise_repetitions(angles: Signal) -> list[Repetition]:
    """The repetitions in a set of joint angles."""
    return find_repetitions(angles.time, angles[leading_angle(angles)])
