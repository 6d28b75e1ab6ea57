"""What the encoder sees of a motion: bone directions, free of heading, build and place."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, by_name, dot, unit
from sinewy.muscles.posture import facing, known, otherwise, trunk_lines

RATE = 20.0
_LIMB_BONES = (
    ("hip", "knee"),
    ("knee", "ankle"),
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("ankle", "toe"),
)
BONES = 3 + 2 * len(_LIMB_BONES)
"""Features start with each bone's direction, then its rate of turning, then whether it is seen."""
FEATURES = 7 * BONES + 19


def _rate_of(values: Array) -> Array:
    """Change a second along (clips, frames, ...)."""
    return np.asarray(np.gradient(values, axis=1) * RATE) if values.shape[1] > 1 else np.zeros_like(values)


def features(positions: Array) -> Array:
    """(clips, frames, FEATURES) for the usual person's (clips, frames, BODY joints, 3) positions at RATE.

    What depends on an unseen joint is 0.
    """
    at = by_name(positions.astype(np.float32))
    hips, shoulders, spine = trunk_lines(at)
    forward = facing(hips, spine)
    left = np.cross(UP, forward)
    axes = np.stack([left, np.broadcast_to(UP, left.shape), forward], axis=-1).astype(np.float32)

    limbs = [at[f"{end}_{side}"] - at[f"{start}_{side}"] for start, end in _LIMB_BONES for side in "lr"]
    bones = (
        unit(np.stack([at["neck"] - at["pelvis"], hips, shoulders, *limbs], axis=2)).astype(np.float32) @ axes
    )
    thighs, shanks, upper_arms, forearms = (bones[:, :, first : first + 2] for first in (3, 5, 7, 9))
    legs = 0.42 * (thighs + shanks)
    trunk = otherwise(bones[:, :, :1], UP)
    # Rough centre of mass from the hips; its lever on a joint is most of that joint's moment.
    centre = 0.17 * trunk + 0.04 * np.nan_to_num(thighs + 0.35 * shanks).sum(axis=2, keepdims=True)
    ankle_gap = (at["ankle_l"] - at["ankle_r"])[..., 1:2]
    rise = _rate_of(otherwise(at["pelvis"], at["neck"])[..., 1:2])
    physical = [
        np.arccos(np.clip(dot(thighs, shanks), -1, 1)),
        np.arccos(np.clip(dot(upper_arms, forearms), -1, 1)),
        dot(thighs, trunk) + 1,
        5 * (0.42 * thighs - centre)[..., 2],
        4 * (legs - centre)[..., 2],
        5 * ((legs - centre)[..., 0] + 0.09 * bones[:, :, 1:2, 0] * np.array([1, -1])),
        2 * np.tanh(rise + _rate_of(legs[..., 1])),
        np.tanh(ankle_gap / 0.08),
        2 * np.tanh(ankle_gap / 0.4),
        2 * np.tanh(rise),
        2
        * np.tanh(rise + _rate_of(0.5 * trunk[..., 1] + 0.29 * upper_arms[..., 1] + 0.25 * forearms[..., 1])),
    ]
    flat = (*bones.shape[:2], -1)
    turning = 1.5 * np.tanh(_rate_of(bones) / 3)
    parts = [bones.reshape(flat), turning.reshape(flat), known(bones), *physical]
    return np.nan_to_num(np.concatenate(parts, axis=2, dtype=np.float32), copy=False)
