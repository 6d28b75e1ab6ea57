"""How strongly each tempo shows in the spectra of some signals, second by second."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.geometry import length
from sinewy.music.movement import RATE, Movement, blur

PLACES = 64
"""Places in a beat. A tempo is a whole number of them a second."""
ADVANCES = np.arange(58, 200)
TEMPI = 60 * ADVANCES / PLACES
_WINDOW_SECONDS = 10


def power_at(signals: Array, rate: int, frequencies: Array) -> Array:
    """(seconds, frequencies): the summed power of (frames, channels) signals around each second.

    Each channel is scaled by itself, so joints that move against each other add up and do not cancel.
    """
    size = min(_WINDOW_SECONDS * rate, len(signals))
    time = np.arange(size) / rate
    taper = np.minimum(np.hanning(size + 2)[1:-1] * 4, 1)
    turns = 2 * np.pi * frequencies[:, None] * time
    waves = (np.stack([np.cos(turns), np.sin(turns)]) * taper).astype(np.float32)
    centres = np.arange(0, len(signals), rate) + rate // 2
    starts, which = np.unique(np.clip(centres - size // 2, 0, len(signals) - size), return_inverse=True)
    power = []
    for start in starts:
        window = signals[start : start + size].astype(np.float32)
        spread = window.std(axis=0)
        window = (window - window.mean(axis=0)) / (spread + 0.2 * spread.mean() + 1e-9)
        power.append(((waves @ window) ** 2).sum(axis=(0, 2)))
    return np.array(power)[which]


def tempogram(signals: Array, rate: int, fastest: float = np.inf) -> Array:
    """(seconds, TEMPI): the power at each tempo and its double, as a logarithm against the usual power."""
    frequencies = np.r_[TEMPI, 2 * TEMPI] / 60
    power = power_at(signals, rate, frequencies).reshape(-1, 2, len(TEMPI)) + 1e-9
    relative = np.where(frequencies.reshape(2, -1) < fastest, power / power.mean(axis=2, keepdims=True), 1)
    return np.asarray(np.log(relative + 0.25).mean(axis=1))


def joint_signals(movement: Movement) -> Array:
    """(frames, 36): each keypoint's speed and vertical acceleration, less their slow changes."""
    velocity = np.nan_to_num(movement.velocity)
    signals = np.arcsinh(np.hstack([2 * length(velocity), 4 * np.gradient(velocity[..., 1], axis=0)]))
    return np.asarray(signals - blur(signals, RATE / 5))
