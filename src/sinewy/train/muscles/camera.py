"""The faults of one camera's 3D pose, and of incomplete marker sets, put on clean clips.

Clips are (clips, frames, BODY joints, 3) at the encoder's rate.
"""

import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, by_name, dot
from sinewy.muscles.posture import facing, trunk_lines
from sinewy.train.muscles.puppet import turn


def _joints(*parts: str) -> Array:
    """(BODY joints,) true for the named joints; a name without a side means both."""
    return np.array([joint in parts or joint[:-2] in parts for joint in BODY.joints])


# Metres of error in depth, which grows along each limb.
_DEPTH_ERROR = (
    0.012
    + 0.018 * _joints("neck", "shoulder", "knee", "elbow", "ankle", "wrist", "toe")
    + 0.015 * _joints("elbow", "ankle", "wrist", "toe")
    + 0.015 * _joints("wrist", "toe")
)
_UNSEEN = (
    (0.15, _joints("toe")),
    (0.04, _joints("elbow", "wrist")),
    (0.02, _joints("neck", "shoulder", "elbow", "wrist")),
    (0.04, _joints("knee", "ankle", "toe")),
    (0.03, _joints("ankle", "toe")),
    (0.03, _joints("pelvis", "hip", "knee", "ankle", "toe")),
    *((0.02, _joints(f"{joint}_{side}")) for joint in ("wrist", "elbow") for side in "lr"),
    *((0.015, _joints(f"ankle_{side}", f"toe_{side}")) for side in "lr"),
)


def _through_knots(knots: Array, frames: int, step: int) -> Array:
    """Straight lines through (clips, knots, ...) values that lie `step` frames apart."""
    before, along = np.divmod(np.arange(frames), step)
    after = np.minimum(before + 1, knots.shape[1] - 1)
    share = (along / step).astype(np.float32).reshape(-1, *[1] * (knots.ndim - 2))
    return np.asarray(knots[:, before] * (1 - share) + knots[:, after] * share)


def one_camera(
    clips: Array, random: np.random.Generator, severity: Array, view: Array | None = None
) -> Array:
    """The clips as a pose tracker would give them. A clip's `severity` is 0 for none and 1 for usual.

    `view` is each camera's degrees round from the front; unless given, mostly the front or a side.
    """
    count, frames, joints, _ = clips.shape
    amount = severity[:, None, None]

    def normal(*shape: int) -> Array:
        return random.standard_normal((count, *shape), np.float32)

    def wander(step: int, *shape: int) -> Array:
        return _through_knots(normal(frames // step + 2, *shape), frames, step)

    at = by_name(clips)
    root = np.nan_to_num(at["pelvis"])[:, :, None]
    hips, _, spine = trunk_lines(at)
    forward = facing(hips, spine)[:, :, None]
    if view is None:
        view = random.choice([0, 0, 90, -90, 45, -45, 180], count) + 20 * normal()
    depth = turn(forward[:, :1], UP, view[:, None, None])
    body = clips - root

    error = _DEPTH_ERROR * (0.8 * normal(1, joints) + 0.5 * wander(16, joints) + 0.3 * wander(4, joints))
    for part in ("knee", "ankle", "shoulder", "wrist"):
        error += (
            0.025 * _joints(part, "toe" if part == "ankle" else "") * (normal(1, 1) + 0.5 * wander(16, 1))
        )
    # A live view is not smoothed, and now and then a joint jumps.
    error += _DEPTH_ERROR * normal(frames, joints) * np.maximum(random.uniform(-0.8, 0.4, (count, 1, 1)), 0)
    jumping = random.random((count, frames // 2 + 2, joints, 1)) < np.maximum(
        random.uniform(-0.05, 0.02, (count, 1, 1, 1)), 0
    )
    jumps = _through_knots(jumping * normal(frames // 2 + 2, joints, 3), frames, 2)
    body = body + (2 * amount * _DEPTH_ERROR)[..., None] * jumps
    flattening = random.uniform(-0.25, 0.1, (count, 1, 1))
    body = body + depth * (amount * (error + flattening * dot(body, depth)))[..., None]
    # Trackers bend straight knees and elbows, and no two rigs agree on where the toe is.
    bent = _joints("knee") * random.uniform(-0.01, 0.08, (count, 1, 1))
    bent -= _joints("elbow") * random.uniform(0, 0.05, (count, 1, 1))
    body += forward * (amount * bent)[..., None]
    body[..., 1] += _joints("toe") * (0.02 * normal(1, 1) + 0.015 * amount * wander(8, joints))
    offsets = 0.008 * normal(1, joints, 3) + 0.004 * normal(frames, joints, 3) * random.uniform(
        0, 2, (count, 1, 1, 1)
    )
    body += amount[..., None] * offsets + 0.003 * normal(1, joints, 3)
    body = turn(turn(body, np.cross(UP, depth), 5 * amount * normal(1, 1)), depth, 2 * amount * normal(1, 1))
    drift = 0.012 * wander(12, 1) + 0.003 * normal(frames, 1)
    root[..., 1] = root[..., 1] * (1 + 0.15 * amount * normal(1, 1)) + amount * drift
    noisy = (body + root).astype(np.float32)

    for step, chance in ((2, 0.15), (4, 0.08)):
        slow = random.random(count) < chance * (severity > 0)
        noisy[slow] = _through_knots(noisy[slow, ::step], frames, step)
    return np.asarray(noisy)


def without_rise(clips: Array, chosen: Array) -> Array:
    """The clips, with the chosen ones centred on the hips, as many trackers give them."""
    return np.where(chosen[:, None, None, None], clips - clips[:, :, :1], clips)


def partly_unseen(clips: Array, random: np.random.Generator) -> Array:
    """The clips, some without feet, arms, legs or trunk, for all or part of the time."""
    count, frames = clips.shape[:2]
    hidden = np.zeros(clips.shape[:3], bool)
    for chance, joints in _UNSEEN:
        start = random.integers(-3 * frames, frames, (count, 1))
        during = (np.arange(frames) >= start) ^ ((start > 0) & (random.random((count, 1)) < 0.5))
        hidden |= (during & (random.random((count, 1)) < chance))[..., None] & joints
    return np.where(hidden[..., None], np.nan, clips)
