"""What the rhythm is read from: the displacements of 18 keypoints, 30 times a second."""

from dataclasses import dataclass

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import resample
from sinewy.kinematics.geometry import USUAL_HEIGHT, finite_mean, finite_median, length, stature

RATE = 30
_SIDE = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe")
KEYPOINTS = ("pelvis", "neck", *(f"{joint}_{side}" for side in "lr" for joint in _SIDE))
"""Those that the paper lists. It counts them as 17."""
_GLITCH = 0.04
"""Statures. A keypoint that leaves both neighbouring frames by more than this was mistracked."""


@dataclass(frozen=True, eq=False)
class Movement:
    """Keypoints on an even clock, in units of the body's height.

    Attributes:
        time: (frames,) seconds, at RATE.
        positions: (frames, 18, 2 or 3), Y up, NaN where unseen.
        velocity: (frames, 18, 2 or 3) a second, NaN where unseen. Frame i holds the displacement
            from half a frame before `time[i]` to half a frame after.
        fastest: the highest frequency that the recording can hold, in Hz.
    """

    time: Array
    positions: Array
    velocity: Array
    fastest: float


def keypoints(motion: Motion) -> Array:
    """(frames, 18, 2 or 3) in statures, Y up. Of a tracked video, the picture is surer than the depth."""
    points = motion.y_up if motion.pixels is None else motion.pixels * np.array([1, -1])
    chosen = points[:, BODY.index(*KEYPOINTS)]
    if not np.isfinite(chosen).any():
        raise SinewyError("no trunk or limb of a person was found, so there is no movement to follow")
    size = stature(points)
    if not size > 0:
        # Too few joints for a bone: those that there are span about half a body.
        spans = length(np.fmax.reduce(chosen, axis=1) - np.fmin.reduce(chosen, axis=1))
        size = 2 * finite_median(spans) or (
            USUAL_HEIGHT if motion.unit == "m" and motion.pixels is None else 500
        )
    return np.asarray(chosen / size)


def without_glitches(positions: Array) -> Array:
    """(frames, 18, dims) with one-frame jumps of the tracker replaced by the median of three frames."""
    before, now, after = positions[:-2], positions[1:-1], positions[2:]
    median = np.clip(now, np.minimum(before, after), np.maximum(before, after))
    mended = positions.copy()
    mended[1:-1] = np.where(length(now - median)[..., None] > _GLITCH, median, now)
    return mended


def movement_of(motion: Motion) -> Movement:
    """The movement of a motion on the BODY skeleton, at any frame rate."""
    points = keypoints(motion)
    # Between the frames of a slow recording, a real stroke looks like a glitch.
    time, points = resample(motion.time, without_glitches(points) if motion.rate > 20 else points, RATE)
    return Movement(
        time=(time[1:] + time[:-1]) / 2,
        positions=(points[1:] + points[:-1]) / 2,
        velocity=np.diff(points, axis=0) * RATE,
        fastest=0.45 * min(motion.rate, RATE),
    )


def blur(values: Array, frames: float) -> Array:
    """(frames, ...) values smoothed along time by a Gaussian with this deviation. Ends are held."""
    reach = int(3 * frames + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / frames) ** 2)
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="edge")
    return np.asarray(
        np.lib.stride_tricks.sliding_window_view(padded, len(weights), 0) @ weights / weights.sum()
    )


def mean_speed(motion: Motion) -> tuple[Array, Array]:
    """Seconds, and the seen keypoints' mean speed then, in statures a second. NaN where nobody is seen."""
    movement = movement_of(motion)
    return movement.time, blur(finite_mean(length(movement.velocity), axis=1), 0.7)
