"""Rigid bodies: turning them, and following the markers on a pelvis or on a plate strapped to a thigh."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.geometry import length


def best_rotation(source: Array, target: Array) -> Array:
    """(..., 3, 3) rotations that take (..., vectors, 3) `source` closest to `target` (Kabsch)."""
    u, _, vt = np.linalg.svd(np.einsum("...ni,...nj->...ij", target, source))
    u[..., 2] *= np.sign(np.linalg.det(u @ vt))[..., None]
    return np.asarray(u @ vt)


def _follow(cluster: Array) -> tuple[Array, Array, Array]:
    """The shape of (frames, markers, 3), and its rotation and place: NaN where under three are seen."""
    seen = np.isfinite(cluster.sum(axis=2))
    whole = np.flatnonzero(seen.all(axis=1))
    shape = cluster[whole[len(whole) // 2] if len(whole) else seen.sum(axis=1).argmax()]
    seen &= np.isfinite(shape).all(axis=1)
    weights = (seen / np.maximum(seen.sum(axis=1, keepdims=True), 1))[..., None]
    known, points = np.nan_to_num(shape), np.nan_to_num(cluster)
    own, centre = (weights * known).sum(axis=1), (weights * points).sum(axis=1)
    rotation = best_rotation(weights * (known - own[:, None]), points - centre[:, None])
    rotation[seen.sum(axis=1) < 3] = np.nan
    return shape, rotation, centre - np.einsum("fij,fj->fi", rotation, own)


def complete(cluster: Array) -> Array:
    """(frames, markers, 3), with a hidden marker put back wherever three others are seen."""
    if cluster.shape[1] < 4 or np.isfinite(cluster).all():
        return cluster
    shape, rotation, place = _follow(cluster)
    return np.where(np.isfinite(cluster), cluster, np.einsum("fij,mj->fmi", rotation, shape) + place[:, None])


def hinge_centre(upper: list[Array], lower: list[Array], start: Array, end: Array) -> Array:
    """(frames, 3): the point that the markers above and below a knee or elbow both turn about.

    Any point on the hinge's axis would do, so it is drawn gently to the middle of the limb, from its
    `start` to its `end`, in the frames where that is straightest.
    """
    if min(len(upper), len(lower)) < 3:
        return np.full(start.shape, np.nan)
    (_, turn_a, place_a), (_, turn_b, place_b) = _follow(np.stack(upper, 1)), _follow(np.stack(lower, 1))
    both = np.isfinite(place_a + place_b).all(axis=1)
    reach = np.where(both, length(end - start), np.nan)
    if not np.isfinite(reach).any():
        return np.full(start.shape, np.nan)
    straight = reach >= np.nanquantile(reach, 0.8)
    middle, pull = (start + end) / 2, 0.3
    system = np.concatenate(
        [np.dstack([turn_a, -turn_b])[both], pull * np.dstack([turn_a, turn_b])[straight] / 2]
    )
    wanted = np.concatenate([(place_b - place_a)[both], pull * (middle - (place_a + place_b) / 2)[straight]])
    point = np.linalg.lstsq(system.reshape(-1, 6), wanted.ravel())[0]
    return np.asarray((turn_a @ point[:3] + place_a + turn_b @ point[3:] + place_b) / 2)


def turned(axes: Array, about: int, degrees: Array | float) -> Array:
    """(3 axes, 3, frames) after a turn about their own axis 0, 1 or 2."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    a, b = (about + 1) % 3, (about + 2) % 3
    result = np.empty_like(axes)
    result[about], result[a], result[b] = (
        axes[about],
        cos * axes[a] + sin * axes[b],
        cos * axes[b] - sin * axes[a],
    )
    return result
