"""Telling people apart by the colours of their clothes."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.layouts import BLAZEPOSE_33

# Each part is sampled along two lines. Both sides count as one, so that turning round changes little.
_PARTS = (
    ("shoulder_l", "hip_r", "shoulder_r", "hip_l"),
    ("shoulder_l", "elbow_l", "shoulder_r", "elbow_r"),
    ("hip_l", "knee_l", "hip_r", "knee_r"),
    ("knee_l", "ankle_l", "knee_r", "ankle_r"),
)
_WEIGHTS = np.array([3.0, 1.0, 2.0, 1.0])
_ENDS = np.array([BLAZEPOSE_33.index(*part) for part in _PARTS]).reshape(-1, 2, 2)
_ALONG = np.linspace(0.2, 0.8, 9)[:, None]
# Brightness changes with the light, so it counts for less than hue.
_OPPONENTS = np.array([[0.2, 0.2, 0.2], [1.0, -1.0, 0.0], [0.5, 0.5, -1.0]]) / 255


def appearance(image: Array, points: Array, inside: Array) -> Array:
    """(parts, 3) colours in an 8-bit RGB square, from landmarks that run from 0 to 1; NaN if out of view."""
    start, end = points[_ENDS[..., 0], None], points[_ENDS[..., 1], None]
    cells = ((start + _ALONG * (end - start)) * len(image)).astype(int).clip(0, len(image) - 1)
    samples = np.sort(image[cells[..., 1], cells[..., 0]].reshape(len(_PARTS), -1, 3) @ _OPPONENTS.T, axis=1)
    return np.where(inside[_ENDS].all(axis=(1, 2))[:, None], samples[:, 4:-4].mean(axis=1), np.nan)


def difference(looks: Array, others: Array) -> Array:
    """How unlike (..., parts, 3) `others` are: about 0.03 for one person; 0 with no part in common."""
    apart = np.linalg.norm(others - looks, axis=-1)
    weights = _WEIGHTS * np.isfinite(apart)
    return np.asarray((np.nan_to_num(apart) * weights).sum(axis=-1) / np.maximum(weights.sum(axis=-1), 1))
