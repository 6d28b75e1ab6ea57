"""From muscles back to motion."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import interpolate, resample, smooth
from sinewy.muscles.names import MEASURED
from sinewy.runtime.models import load_network
from sinewy.runtime.windows import cross_faded, overlapping

WEIGHTS = "decoder.onnx"
RATE = 10.0
WINDOW = 30
FRAME_SIZE = np.array([1080, 1920])
"""The picture, in pixels, in which the 2D decoder places the person."""
PIXELS_PER_UNIT = 600


def emg_levels(envelopes: Array) -> Array:
    """One person's (..., channels) envelopes in any unit, as about 0 to 1.

    Each channel is scaled by its own range and a share of the largest, so that a quiet one stays quiet.
    """
    flat = envelopes.reshape(-1, envelopes.shape[-1])
    low, high = np.zeros((2, flat.shape[1]))
    present = np.isfinite(flat).any(axis=0)
    low[present], high[present] = np.nanpercentile(flat[:, present], [5, 95], axis=0)
    return np.asarray(np.clip((envelopes - low) / (high - low + 0.25 * (high - low).max() + 1e-30), -0.2, 2))


def decoder_input(levels: Array) -> Array:
    """(..., 2 × channels): the levels, and which of them are known."""
    return np.concatenate([np.nan_to_num(levels), np.isfinite(levels)], axis=-1).astype(np.float32)


def run_in_windows(weights: str, features: Array) -> Array:
    """A network's (frames, outputs) for (frames, inputs) at RATE, from windows that fade into each other."""
    network, hop = load_network(weights, 1), WINDOW // 2
    padded = np.pad(features, ((hop, hop + -len(features) % hop), (0, 0)), "edge")
    windows = overlapping(len(padded), WINDOW, hop)
    answers = (
        answer
        for first in range(0, len(windows), 64)
        for answer in network.run(None, {"features": padded[windows[first : first + 64]]})[0]
    )
    fade = np.sin(np.pi * (np.arange(WINDOW) + 0.5) / WINDOW) ** 2
    return cross_faded(windows, answers, fade)[hop : hop + len(features)]


def decode_levels(levels: Array) -> Array:
    """(frames, BODY joints, 5) from (frames, MEASURED) at RATE: metres from between the feet, then 2D."""
    joints = run_in_windows(WEIGHTS, decoder_input(levels)).reshape(len(levels), len(BODY.joints), 5)
    feet = joints[:, BODY.index("ankle_l", "ankle_r"), :3]
    ground = feet.mean(axis=1)
    ground[:, 1] = feet[..., 1].min(axis=1) - 0.08
    joints[..., :3] -= ground[:, None]
    return joints


def decode(emg: Signal) -> Motion:
    """The motion that envelopes named from MEASURED suggest, on their timestamps.

    The figure faces +Z and stands on Y = 0. Its `pixels` are the 2D decoder's, in FRAME_SIZE.
    """
    envelopes = np.full((len(emg), len(MEASURED)), np.nan)
    for name in set(emg.names) & set(MEASURED):
        envelopes[:, MEASURED.index(name)] = emg[name]
    if np.isnan(envelopes).all():
        raise SinewyError("the decoder needs EMG of quadriceps, hamstrings, latissimus or biceps")
    if emg.duration < 1:
        raise SinewyError(f"the decoder needs a second of EMG or more, and this is {emg.duration:.2f} s")
    time, even = resample(emg.time, envelopes, RATE)
    joints = interpolate(
        time, smooth(time, decode_levels(emg_levels(even)), 2.5), np.minimum(emg.time, time[-1])
    )
    joints[np.isnan(envelopes).all(axis=1)] = np.nan
    return Motion(emg.time, joints[..., :3], pixels=FRAME_SIZE / 2 + PIXELS_PER_UNIT * joints[..., 3:])
