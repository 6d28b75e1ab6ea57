"""A made-up sleeve, for demonstrations and tests."""

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.types import Array

_PLACES = np.linspace(-50, 50, 6)  # degrees round the arm from the point of the elbow
_RELAXATION = 0.04  # seconds


def simulate_sleeve(
    time: Array, flexion: Array, *, turn: float = 0.0, drift: float = 0.0, noise: float = 1.0, seed: int = 0
) -> Signal:
    """Six strain sensors, `r1` to `r6`, over a joint with (frames,) flexion in degrees.

    Args:
        turn: degrees by which the sleeve is turned round the arm.
        drift: the mean rise of the resting readings, which are about 700. A full bend adds up to 150.
        noise: the standard deviation of the readings' noise.
    """
    rng = np.random.default_rng(seed)
    known = np.isfinite(flexion)
    bend = np.interp(time - _RELAXATION, time[known], flexion[known]).clip(0)[:, None] / 140
    nearness = np.exp(-0.5 * ((_PLACES + turn) / 22) ** 2)
    rest = 700 + 8 * np.cos(_PLACES) + 12 * nearness + drift * rng.uniform(0.5, 1.5, len(_PLACES))
    readings = rest + (20 + 130 * nearness) * bend ** (1.8 - 0.6 * nearness)
    readings = np.round(readings + rng.normal(0, noise, readings.shape))
    readings[~known] = np.nan
    return Signal(time, readings, tuple(f"r{index + 1}" for index in range(len(_PLACES))))
