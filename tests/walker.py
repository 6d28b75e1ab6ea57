"""A made-up walk, and ways to save it as other tools would."""

from dataclasses import replace

import numpy as np

from sinewy import Motion, Skeleton
from sinewy.core.skeleton import BODY
from sinewy.kinematics.coordinates import pose
from sinewy.kinematics.mapping import plain_name


def walk(frames=40, rate=50.0):
    """Along +X, with every joint but the nose."""
    time = np.arange(frames) / rate
    given = {
        "pelvis_tx": 1 + 1.2 * time,
        "pelvis_ty": np.full(frames, 0.96),
        "pelvis_tz": np.full(frames, 0.6),
    }
    for side, shift in (("r", 0), ("l", np.pi)):
        phase = 2 * np.pi * time + shift
        given |= {
            f"hip_flexion_{side}": 5 + 25 * np.sin(phase),
            f"knee_angle_{side}": 32 + 30 * np.cos(phase),
        }
        given |= {f"arm_flex_{side}": -20 * np.sin(phase), f"elbow_flex_{side}": 30 - 10 * np.sin(phase)}
    positions = pose(given)
    positions[:, BODY.index("head")] = positions[:, BODY.index("neck")] + [0, 0.2, 0]
    return Motion(time, positions)


def named(motion, positions=None, prefix=""):
    """The same points under another tool's names, so that nothing is assumed of them."""
    names = tuple(f"{prefix}{name.title()}" for name in motion.skeleton.joints)
    return Motion(motion.time, motion.positions if positions is None else positions, Skeleton("other", names))


def filmed(motion, layout, size=300.0, left=100.0):
    """(frames, joints, 3) x, y and score in a layout's order, seen from the front and side."""
    stand_ins = {
        "midhip": "pelvis",
        "bigtoel": "toe_l",
        "bigtoer": "toe_r",
        "smalltoel": "toe_l",
        "smalltoer": "toe_r",
    }
    known = {plain_name(joint): joint for joint in BODY.joints if joint != "nose"} | stand_ins
    points = np.stack([motion[known.get(plain_name(joint), "head")] for joint in layout.joints], axis=1)
    x, y = 0.7 * (points[..., 0] + points[..., 2]), 2 - points[..., 1]
    return np.stack([left + size * x, size * y, np.full(x.shape, 0.9)], axis=-1)


def without(motion, *parts):
    hidden = np.array([joint.startswith(parts) for joint in BODY.joints])
    return replace(motion, positions=np.where(hidden[:, None], np.nan, motion.positions))
