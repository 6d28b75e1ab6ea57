"""Clean exercises, and raw EMG that goes with them."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.train.muscles.exercises import perform


def exercise(legs="squat", arms="hang", *, seconds=8.0, rate=30, seed=1):
    positions = perform(
        legs, arms, np.random.default_rng(seed), seconds=seconds, rate=rate, held=False
    ).positions
    return Motion(np.arange(len(positions)) / rate, positions)


def uneven_squats(seconds=30.0, rate=30):
    """Squats whose pace keeps changing, so that no two stretches are alike."""
    source = exercise(seconds=seconds + 1, rate=rate)
    time = np.arange(round(seconds * rate)) / rate
    knots = np.arange(0, seconds + 2, 2.0)
    warped = np.cumsum(np.interp(time, knots, np.random.default_rng(0).uniform(0.4, 1, len(knots)))) / rate
    flat = source.positions.reshape(len(source), -1)
    positions = np.column_stack([np.interp(warped, source.time, column) for column in flat.T])
    return Motion(time, positions.reshape(len(time), -1, 3))


def raw_emg(time, amplitude, names, *, hum=50, seed=0):
    """Noise whose size follows (frames, channels) `amplitude`, with mains hum, an offset and sway."""
    noise = np.random.default_rng(seed).normal(size=amplitude.shape)
    faults = (
        2 + 0.5 * np.sin(2 * np.pi * hum * time) + 0.2 * np.sin(6 * np.pi * hum * time) + np.sin(2 * time)
    )
    return Signal(time, amplitude * noise + faults[:, None], tuple(names))
