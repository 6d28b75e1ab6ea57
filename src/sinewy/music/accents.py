"""The paper's style: where the body stops or turns sharply. Also how large the movement is."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import runs
from sinewy.kinematics.geometry import dot, length, unit
from sinewy.music.movement import KEYPOINTS, RATE, Movement, blur

# Heels and toes move with the ankle, and would count a foot three times.
_WEIGHTS = np.array([0.0 if joint.startswith(("heel", "toe")) else 1.0 for joint in KEYPOINTS])
_FASTEST_LIMB = 4.0
"""Statures a second. More is a fault of the tracker."""
_STILL = 0.012
"""Statures. The busiest keypoints of a person who stands still wander less than this in a second."""
_SHORTEST_REST = 0.7


def turning(velocity: Array, weights: Array = _WEIGHTS) -> Array:
    """(frames,) how much speed the (frames, 18, dims) keypoints lose along the way that they were going."""
    velocity = velocity / np.maximum(length(velocity) / _FASTEST_LIMB, 1)[..., None]
    velocity = blur(velocity, 0.7)
    before, after = velocity[:-2], velocity[2:]
    lost = np.nan_to_num(np.maximum(length(before) - dot(after, unit(before)), 0))
    return np.pad(lost @ weights, 1)


def find_accents(movement: Movement, energy: Array) -> tuple[Array, Array]:
    """The seconds of the accents, and their strengths from 0 to 1. 0.5 or more is strong."""
    curve = turning(movement.velocity)
    nearby = np.lib.stride_tricks.sliding_window_view(np.pad(curve, 3), 7)
    peaks = np.flatnonzero((nearby.argmax(axis=1) == 3) & (energy > 0))
    if not len(peaks):
        return np.empty(0), np.empty(0)
    before, top, after = curve[peaks - 1], curve[peaks], curve[peaks + 1]
    between_frames = 0.5 * (before - after) / (before - 2 * top + after)
    # An accent stands out from the seconds around it, and is not small beside the clip's largest.
    height = top - 0.5 * blur(curve, RATE)[peaks]
    strong = max(np.quantile(height, 0.75), 0.4 * np.quantile(height, 0.98), 1e-9)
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
