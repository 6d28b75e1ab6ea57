"""Vectors and body frames. Arrays are (..., 3) unless said otherwise."""

import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array

UP = np.array([0.0, 1.0, 0.0])
LIMBS_PER_HEIGHT = 0.245 + 0.246 + 0.288
"""Thigh, shank and trunk (hips to shoulders) as a share of height, after Drillis and Contini."""
USUAL_HEIGHT = 1.7
"""Metres, for a person whose height is not given."""


def dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("...i,...i->...", a, b))


def length(vectors: Array) -> Array:
    return np.asarray(np.sqrt(dot(vectors, vectors)))


def unit(vectors: Array) -> Array:
    """Vectors of length 1; zero stays zero."""
    return np.asarray(vectors / np.maximum(length(vectors), 1e-12)[..., None])


def square_to(vectors: Array, line: Array) -> Array:
    """The part of the vectors at right angles to a unit direction."""
    return np.asarray(vectors - dot(vectors, line)[..., None] * line)


def swung(vectors: Array, start: Array, end: Array) -> Array:
    """Vectors after the shortest rotation from one unit direction to another: two reflections."""
    for normal in (start, unit(start + end)):
        vectors = vectors - 2 * dot(vectors, normal)[..., None] * normal
    return vectors


def angle_between(a: Array, b: Array) -> Array:
    """Degrees from 0 to 180; NaN if either vector has no length."""
    angle = np.degrees(np.arctan2(length(np.cross(a, b)), dot(a, b)))
    return np.where(length(a) * length(b) > 0, angle, np.nan)


def frame(left: Array, up: Array) -> Array:
    """(..., 3, 3) whose rows are the left, up and forward axes. `up` is kept, `left` is squared to it."""
    up = unit(np.broadcast_to(up, left.shape))
    forward = unit(np.cross(left, up))
    return np.stack([np.cross(up, forward), up, forward], axis=-2)


def finite_mean(values: Array, axis: int = 0) -> Array:
    """The mean of what is not NaN, or NaN. Unlike NumPy's, it does not warn where all are."""
    count = np.isfinite(values).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(count, count, np.nan))


def finite_median(values: Array) -> float:
    """The median of what is not NaN, or NaN."""
    known = values[np.isfinite(values)]
    return float(np.median(known)) if known.size else float("nan")


def by_name(positions: Array) -> dict[str, Array]:
    """(..., BODY joints, 3) positions as a (..., 3) view for each joint."""
    return dict(zip(BODY.joints, np.moveaxis(positions, -2, 0), strict=True))


def bone_length(positions: Array, *bones: tuple[str, str]) -> float:
    """The median length of some bones, in (frames, BODY joints, 2 or 3) positions."""
    ends = np.array([BODY.index(*bone) for bone in bones])
    return finite_median(length(positions[:, ends[:, 0]] - positions[:, ends[:, 1]]))


def stature(positions: Array) -> float:
    """Standing height from bone lengths, in the unit of (frames, BODY joints, 2 or 3) positions."""
    trunk = bone_length(positions, ("pelvis", "neck"))
    thigh = bone_length(positions, ("hip_l", "knee_l"), ("hip_r", "knee_r"))
    shank = bone_length(positions, ("knee_l", "ankle_l"), ("knee_r", "ankle_r"))
    if np.isfinite(trunk + thigh + shank):
        return (trunk + thigh + shank) / LIMBS_PER_HEIGHT
    upper_arm = bone_length(positions, ("shoulder_l", "elbow_l"), ("shoulder_r", "elbow_r"))
    return finite_median(np.array([trunk / 0.288, thigh / 0.245, shank / 0.246, upper_arm / 0.17]))


def mirror(positions: Array) -> Array:
    """(..., BODY joints, 2 or 3) positions as seen in a mirror: x negated, left and right swapped."""
    return np.asarray(positions[..., BODY.mirror_order, :] * np.array([-1, 1, 1])[: positions.shape[-1]])
