"""The network that gives each bone its depth, and finds the vertical.

Everything here is in view axes: x right, y up and z towards a camera that looks straight at the person.
"""

import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import interpolate
from sinewy.kinematics.geometry import dot, finite_mean, mirror, unit
from sinewy.runtime.models import load_network

RATE = 15
DILATIONS = (1, 2, 4, 8)
PARENTS, CHILDREN = np.array([BODY.index(*bone) for bone in BODY.bones]).T
LEARNT = np.array([not joint.startswith(("nose", "heel")) for joint in BODY.joints])
"""The joints that the training motion has. The others keep the tracker's depth."""
_CHUNK = 1000


def to_bones(points: Array) -> Array:
    """(..., joints, n): each joint less its parent; zero for the pelvis."""
    bones = np.zeros_like(points)
    bones[..., CHILDREN, :] = points[..., CHILDREN, :] - points[..., PARENTS, :]
    return bones


def to_points(bones: Array) -> Array:
    """The inverse of `to_bones`, with the pelvis at the origin."""
    points = np.zeros_like(bones)
    for parent, child in zip(PARENTS, CHILDREN, strict=True):
        points[..., child, :] = points[..., parent, :] + bones[..., child, :]
    return points


def apparent_size(bones: Array) -> Array:
    """(..., frames): the root mean square length of the known (..., frames, joints, 2) bones."""
    squares = dot(bones, bones)[..., LEARNT][..., 1:]
    return np.asarray(np.sqrt(np.nan_to_num(finite_mean(squares, axis=-1))))


def features(bones: Array, hints: Array) -> Array:
    """(..., frames, features) from (..., frames, joints, 2) bones and the tracker's 3D ones."""
    size = apparent_size(bones)
    log_size = np.log(np.where(size > 0, size, np.nan))
    growth = 5 * np.diff(log_size, axis=-1, prepend=log_size[..., :1]).clip(-0.2, 0.2)
    seen = np.isfinite(bones[..., :1])
    parts = [bones / np.exp(log_size)[..., None, None], seen, np.where(seen, unit(hints), 0)]
    per_bone = np.concatenate(parts, axis=-1, dtype=np.float32)[..., LEARNT, :][..., 1:, :]
    flat = np.concatenate([per_bone.reshape(*size.shape, -1), growth[..., None]], axis=-1, dtype=np.float32)
    return np.where(np.isfinite(flat), flat, 0)


def _run(bones: Array, hints: Array) -> Array:
    inputs, reach, answers = features(bones, hints), sum(DILATIONS), []
    for start in range(0, len(inputs), _CHUNK):
        lead = min(start, reach)
        (answer,) = load_network("lift.onnx", 1).run(
            None, {"features": inputs[None, start - lead : start + _CHUNK + reach]}
        )
        answers.append(answer[0, lead : lead + _CHUNK])
    return np.concatenate(answers)


def deepen(time: Array, bones: Array, hints: Array) -> tuple[Array, Array]:
    """3D bones (frames, joints, 3) in the unit of the 2D `bones`, and (frames, 3) the upward direction.

    `hints` is NaN where no tracker has guessed at depth. Bones that are not seen are inferred.
    """
    grid = np.linspace(time[0], time[-1], int(np.ceil((time[-1] - time[0]) * RATE)) + 1)
    both = interpolate(time, np.concatenate([bones, hints], axis=-1), grid, longest_gap=1.0)
    flat, hint = both[..., :2], both[..., 2:]
    # The mean with the mirror image's answer treats left and right alike.
    answer = (_run(flat, hint) + mirror(_run(mirror(flat), mirror(hint)))) / 2
    answer = interpolate(grid, answer, time)
    up = unit(answer[:, 0])
    deep = answer * apparent_size(bones)[:, None, None] + np.nan_to_num(
        np.pad(bones, ((0, 0), (0, 0), (0, 1)))
    )
    deep[:, 0] = 0
    return deep, up
