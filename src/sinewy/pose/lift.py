"""From joints in a picture to a body in metres, standing on a level floor."""

from dataclasses import replace

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY, pairs
from sinewy.core.types import Array
from sinewy.kinematics.filters import fill_gaps, smooth
from sinewy.kinematics.geometry import (
    UP,
    USUAL_HEIGHT,
    angle_between,
    finite_mean,
    finite_median,
    frame,
    length,
    stature,
    unit,
)
from sinewy.kinematics.quality import require_joints
from sinewy.pose.depth import LEARNT, deepen, to_bones, to_points
from sinewy.pose.vertical import vertical

_FOCAL_LENGTH = 0.85  # of the picture's longer side, as in a phone's main camera
_USUAL_DISTANCE = 2.5  # body heights, where the picture's size is unknown
_FEET = BODY.index(*pairs("ankle", "heel", "toe"))
_UNLEARNT_LENGTHS = np.array([0.065 if joint == "nose" else 0.036 for joint in BODY.joints])[~LEARNT]
"""Shares of height."""
_LYING = "The person mostly lies or planks. If the picture is on its side instead, turn it."


def lift(
    motion: Motion,
    height: float | None = None,
    *,
    size: tuple[int, int] | None = None,
    hints: Array | None = None,
) -> Motion:
    """A 2D motion on the BODY skeleton from a still camera, as a 3D one with constant bone lengths.

    Args:
        height: the person's, in metres.
        size: the picture's (width, height) in pixels.
        hints: (frames, joints, 3) a tracker's guess at the pose: x right, y up, z towards the camera.
    """
    require_joints(motion, "estimating depth", "shoulder_l", "shoulder_r")
    height = height or USUAL_HEIGHT
    flat = fill_gaps(motion.time, motion.y_up)
    seen = np.isfinite(flat.sum(axis=2))
    hint_bones = np.full((*seen.shape, 3), np.nan) if hints is None else to_bones(hints)
    seen &= np.isfinite(to_bones(flat)[:, 1:, 0]).any(axis=1, keepdims=True)
    seen[:, ~LEARNT] &= hints is not None
    flat[~seen] = np.nan

    view_axes, points = _look_at(_rays(flat, size))
    bones, ups = deepen(motion.time, to_bones(points), hint_bones)
    bones[~seen.any(axis=1)] = np.nan
    body = _rigid_body(motion.time, bones, hint_bones, height)
    body[~seen] = np.nan
    in_camera = _place(motion.time, body, points) @ view_axes
    up = vertical(in_camera, unit(np.einsum("ti,tij->tj", ups, view_axes)[seen.any(axis=1)].mean(axis=0)))

    positions = _on_floor(in_camera @ frame(np.array([1.0, 0, 0]), up).T, height)
    lifted = replace(
        motion, positions=positions, unit="m", pixels=motion.positions if motion.unit == "px" else None
    )
    leaning = finite_median(angle_between(2 * lifted["neck"] - lifted["ankle_l"] - lifted["ankle_r"], UP))
    notes = [_LYING] if leaning > 55 else []
    return lifted.noting(quality={"camera_tilt_deg": round(float(angle_between(up, UP)))}, notes=notes)


def _centre(points: Array) -> Array:
    """(frames, 1, n): the mean of the joints that are seen."""
    return np.asarray(np.nan_to_num(finite_mean(points, axis=1)))[:, None]


def _rays(flat: Array, size: tuple[int, int] | None) -> Array:
    """(frames, joints, 3) directions from the camera, which looks down its negative z axis."""
    if size:
        middle, focal = np.array([size[0], -size[1]]) / 2, _FOCAL_LENGTH * max(size)
    else:
        middle, focal = np.nanmedian(flat, axis=(0, 1)), _USUAL_DISTANCE * stature(flat)
    return np.pad((flat - middle) / focal, ((0, 0), (0, 0), (0, 1)), constant_values=-1)


def _look_at(rays: Array) -> tuple[Array, Array]:
    """The axes of a camera turned to face the person, and the joints in its picture, at unit focal length."""
    back = -unit(_centre(rays)[:, 0])
    right = unit(np.cross(UP, back))
    axes = np.stack([right, np.cross(back, right), back], axis=1)
    turned = rays @ axes.swapaxes(1, 2)
    return axes, turned[..., :2] / -turned[..., 2:]


def _rigid_body(time: Array, bones: Array, hint_bones: Array, height: float) -> Array:
    """Joints in metres from the pelvis, with each bone at its median length and the two sides equal."""
    lengths = length(bones[np.isfinite(bones).all(axis=(1, 2))])
    lengths = np.median(lengths / lengths[:, LEARNT].sum(axis=1, keepdims=True), axis=0)
    lengths = (lengths + lengths[BODY.mirror_order]) / 2
    directions = unit(np.where(LEARNT[:, None], bones, hint_bones))
    # Depth is far noisier than what the picture shows.
    directions[..., 2] = smooth(time, directions[..., 2], 4.0)
    for joint in ("hip", "shoulder"):
        left, right = BODY.index(f"{joint}_l", f"{joint}_r")
        across = directions[:, left] - directions[:, right]
        directions[:, left], directions[:, right] = across, -across
    lengths *= height / stature(to_points(lengths[None, :, None] * UP))
    lengths[~LEARNT] = height * _UNLEARNT_LENGTHS
    return to_points(unit(directions) * lengths[:, None])


def _place(time: Array, body: Array, points: Array) -> Array:
    """The body at the distance at which it has the size that it has in the picture."""
    body = body - _centre(body)
    spread = points - _centre(points)
    with np.errstate(invalid="ignore"):
        distance = np.sqrt(np.nansum(body[..., :2] ** 2, axis=(1, 2)) / np.nansum(spread**2, axis=(1, 2)))
    # Size is a noisy measure, but the feet change their distance slowly, whatever the body does above them.
    feet = _centre(body[:, _FEET])[:, 0, 2]
    distance = smooth(time, distance - feet, 0.3) + feet
    off_ray = _centre(points * (distance[:, None, None] - body[..., 2:]))
    return np.asarray(body + np.concatenate([off_ray, -distance[:, None, None]], axis=2))


def _on_floor(positions: Array, height: float) -> Array:
    """Centred on the origin, with the floor at the feet's lowest level, or a leg's length below the hips."""
    origin = np.nanmedian(_centre(positions)[np.isfinite(positions).any(axis=(1, 2)), 0], axis=0)
    soles = np.fmin.reduce(positions[:, _FEET, 1], axis=1)
    if np.isfinite(soles).any():
        origin[1] = np.nanpercentile(soles, 25) - 0.02
    else:
        origin[1] = np.nanmedian(positions[:, BODY.index("shoulder_l", "shoulder_r"), 1]) - 0.818 * height
    return np.asarray(positions - origin)
