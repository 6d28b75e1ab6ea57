"""The paper's style: where the body stops or turns sharply. Also how large the movement is."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import runs
from sinewy.kinematics.geometry import dot, length, unit
from sinewy.music.movement import KEYPOINTS, RATE, Movement, blur

STYLE_ACCENT = 0.3
"""An accent this strong is an onset of the rhythm, though it be off the beat."""
# Heels and toes move with the ankle, and would count a foot three times.
_WEIGHTS = np.array([0.0 if joint.startswith(("heel", "toe")) else 1.0 for joint in KEYPOINTS])
_FASTEST_LIMB = 4.0
"""Statures a second. More is a fault of the tracker."""
_GRAVITY = 0.6
_STILL = 0.012
"""Statures. The busiest keypoints of a person who stands still wander less than this in a second."""
_SHORTEST_REST = 0.7


def turning(velocity: Array, smoothing: float = 0.7) -> tuple[Array, Array]:
    """(frames, 18) each: the speed that keypoints lose along their way, and how steeply that way rose."""
    velocity = velocity / np.maximum(length(velocity) / _FASTEST_LIMB, 1)[..., None]
    velocity = blur(velocity, smoothing)
    before, after = velocity[:-2], velocity[2:]
    way = unit(before)
    both = np.nan_to_num(np.maximum([length(before) - dot(after, way), way[..., 1]], 0))
    lost, rise = np.pad(both, [(0, 0), (1, 1), (0, 0)])
    return lost, rise


def _blind_to_sides(velocity: Array) -> Array:
    """In a picture, trackers swap the sides of trunk and legs. A pair's middle does not move then."""
    if velocity.shape[2] == 3:
        return velocity
    velocity = velocity.copy()
    for part in ("shoulder", "hip", "knee", "ankle"):
        pair = [KEYPOINTS.index(f"{part}_{side}") for side in "lr"]
        middle = velocity[:, pair, 0].mean(axis=1, keepdims=True)
        velocity[:, pair, 0] = np.where(np.isnan(middle), velocity[:, pair, 0], middle)
    return velocity


def local_peaks(curve: Array, reach: int) -> Array:
    """Indices of the positive values that top all within `reach` of them."""
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(curve, reach), 2 * reach + 1)
    return np.flatnonzero(nearby.argmax(axis=1) == reach)


def find_accents(movement: Movement, energy: Array) -> tuple[Array, Array]:
    """The seconds of the accents, and their strengths from 0 to 1. 0.5 or more is strong."""
    velocity = _blind_to_sides(movement.velocity)
    # The turns of a slow movement are gentler than a tracker's jitter, and show only over more frames.
    pace = np.quantile(_busiest(length(blur(velocity, 2)))[energy > 0], 0.95)
    smoothing = float(np.clip(1.2 / (pace + 1e-9), 0.7, 3))
    lost, rise = turning(velocity, smoothing)
    # The top of a jump is gravity's doing; the landing is the accent.
    curve = (lost * (1 - _GRAVITY * rise**2)) @ _WEIGHTS
    peaks = local_peaks(curve, round(2 + 2 * smoothing))
    peaks = peaks[energy[peaks] > 0]
    if not len(peaks):
        return np.empty(0), np.empty(0)
    before, top, after = curve[peaks - 1], curve[peaks], curve[peaks + 1]
    between_frames = 0.5 * (before - after) / (before - 2 * top + after)
    # An accent stands out from the seconds around it, and is not small beside the clip's largest.
    height = top - 0.5 * blur(curve, RATE)[peaks]
    strong = max(0.95 * np.quantile(height, 0.75), 0.4 * np.quantile(height, 0.98), 1e-9)
    strength = np.interp(height, [0, strong, 2 * strong], [0, 0.5, 1])
    return movement.time[peaks] + between_frames / RATE, strength


def _busiest(values: Array) -> Array:
    """(frames,) mean of the three largest among (frames, 18) values."""
    return np.asarray(np.sort(np.nan_to_num(values), axis=1)[:, -3:].mean(axis=1))


def _held(positions: Array) -> Array:
    """(frames, 18, dims) as the sum of the displacements that were seen, so that a gap is no movement."""
    return np.cumsum(np.nan_to_num(np.diff(positions, axis=0, prepend=positions[:1])), axis=0)


def find_energy(movement: Movement) -> Array:
    """(frames,) how large the movement is, from 0 to 1. It is 0 at rest and where nobody is seen."""
    path = blur(_held(movement.positions), 1.5)
    spread = np.sqrt(np.maximum(blur(dot(path, path), 9) - length(blur(path, 9)) ** 2, 0))
    speeds = length(np.gradient(path, axis=0)) * RATE
    speed = blur((_busiest(speeds) + speeds.mean(axis=1)) / 2, 2)
    astir = _busiest(spread) > _STILL
    if not astir.any():
        return np.zeros(len(speed))
    usual = np.quantile(speed[astir], 0.75)
    jitter = np.median(speed[~astir]) if not astir.all() else 0
    moving = astir & (speed > min(max(0.1 * usual, 2 * jitter), 0.5 * usual))
    for start, stop in runs(~moving):
        moving[start:stop] = stop - start < _SHORTEST_REST * RATE and start > 0 and stop < len(moving)
    for start, stop in runs(moving):
        moving[start:stop] = stop - start >= 0.2 * RATE
    if not moving.any():
        return np.zeros(len(speed))
    size = blur(speed * moving, 8) / np.maximum(blur(moving * 1.0, 8), 1e-9)
    return np.where(moving, np.clip(size / np.quantile(size[moving], 0.95), 0.1, 1), 0)
