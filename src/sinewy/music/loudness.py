"""Loudness after ITU-R BS.1770, and the gain that reaches it without clipping. Sound is (samples, 2)."""

import numpy as np

from sinewy.core.score import SAMPLE_RATE
from sinewy.core.types import Array

TARGET_LUFS = -14.0
_CEILING = 10 ** (-2 / 20)
"""Leaves room for the peaks between samples, and for those that AAC adds."""
_BLOCK, _HOP = 96, SAMPLE_RATE // 10
_REACH = 4
"""Blocks over which the limiter closes and opens."""
_MOST_LIMITING = 24.0


def _k_weighting() -> Array:
    """The standard's two filters at 48 kHz, as a response for each bin of a hop's spectrum."""
    z = np.exp(2j * np.pi * np.fft.rfftfreq(_HOP))
    shelf = np.polyval([1.53512486, -2.69169619, 1.19839281], z) / np.polyval([1, -1.69065929, 0.73248077], z)
    high_pass = np.polyval([1, -2, 1], z) / np.polyval([1, -1.99004745, 0.99007225], z)
    return np.asarray(shelf * high_pass, np.complex64)


def _powers_and_peaks(sound: Array) -> tuple[Array, Array]:
    """The K-weighted power and the peak of each block."""
    response, powers, peaks = _k_weighting(), [], []
    for start in range(0, len(sound), 50 * _HOP):
        part = sound[start : start + 50 * _HOP].T
        hops = np.pad(part, [(0, 0), (0, -part.shape[1] % _HOP)]).reshape(2, -1, _HOP)
        weighted = np.fft.irfft(np.fft.rfft(hops) * response).reshape(2, -1, _BLOCK)
        powers.append(np.einsum("cbs,cbs->b", weighted, weighted) / _BLOCK)
        peaks.append(np.abs(hops).reshape(2, -1, _BLOCK).max(axis=(0, 2)))
    return np.concatenate(powers), np.concatenate(peaks)


def _gated(powers: Array) -> float:
    hops = powers.reshape(-1, _HOP // _BLOCK).mean(axis=1)
    windows = np.convolve(hops, np.full(4, 0.25), "valid")
    heard = windows[windows > 10 ** ((-70 + 0.691) / 10)]
    return float(10 * np.log10(heard[heard > 0.1 * heard.mean()].mean()) - 0.691) if len(heard) else -np.inf


def loudness(sound: Array) -> float:
    """Integrated loudness in LUFS; minus infinity for silence."""
    return _gated(_powers_and_peaks(sound)[0])


def mastering_gain(sound: Array) -> tuple[Array, float]:
    """The (samples, 1) gain that gives TARGET_LUFS with the peaks limited, and the LUFS reached."""
    powers, peaks = _powers_and_peaks(sound)
    reached, gains = _gated(powers), np.ones(len(powers))
    held = np.lib.stride_tricks.sliding_window_view(np.pad(peaks, 2 * _REACH + 1), 2 * _REACH + 3).max(axis=1)
    allowed, ramp = _CEILING / np.maximum(held, 1e-9), np.full(2 * _REACH + 1, 1 / (2 * _REACH + 1))
    # Limiting takes loudness away, so the decibels that make up for it are found by bisection.
    low, high = TARGET_LUFS - reached - 1, TARGET_LUFS - reached + _MOST_LIMITING
    for _ in range(12 if np.isfinite(reached) else 0):
        middle = (low + high) / 2
        gains = np.convolve(np.minimum(allowed, 10 ** (middle / 20)), ramp, "valid")
        reached = _gated(powers * gains**2)
        low, high = (middle, high) if reached < TARGET_LUFS else (low, middle)
    edges = np.r_[gains, gains[-1]].astype(np.float32)
    within = np.arange(_BLOCK, dtype=np.float32) / _BLOCK
    curve = edges[:-1, None] + np.diff(edges)[:, None] * within
    return curve.reshape(-1, 1)[: len(sound)], reached
