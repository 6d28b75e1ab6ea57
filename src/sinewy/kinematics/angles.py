"""Joint angles from joint positions."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, angle_between, by_name, dot, frame

_TOE_BELOW_ANKLE = 20.0  # degrees that the line from ankle to toe dips when the sole is flat


def _swing(limb: Array, axes: Array) -> tuple[Array, Array]:
    """Degrees forwards and to the left, away from hanging down.

    The elevation is shared out by direction, so that a limb held level has no singularity.
    """
    left, up, forward = np.einsum("tij,tj->it", axes, limb)
    level = np.hypot(left, forward)
    per_length = np.degrees(np.arctan2(level, -up)) / np.maximum(level, 1e-12)
    return forward * per_length, left * per_length


def joint_angles(motion: Motion) -> Signal:
    """Degrees, 0 when standing straight, for a motion on the BODY skeleton.

    A 2D motion gives knee, elbow and ankle alone, as they appear in the picture.
    """
    at = by_name(np.pad(motion.y_up, ((0, 0), (0, 0), (0, 3 - motion.dims))))

    def bone(start: str, end: str, side: str) -> Array:
        return np.asarray(at[f"{end}_{side}"] - at[f"{start}_{side}"])

    angles: dict[str, Array] = {}
    for above, joint, below in (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")):
        for side in "lr":
            angles[f"{joint}_flexion_{side}"] = angle_between(
                bone(above, joint, side), bone(joint, below, side)
            )
    for side in "lr":
        has_heel = np.isfinite(at[f"heel_{side}"]).any()
        foot = bone("heel" if has_heel else "ankle", "toe", side)
        flat = 90 if has_heel else 90 + _TOE_BELOW_ANKLE
        angles[f"ankle_dorsiflexion_{side}"] = flat - angle_between(bone("ankle", "knee", side), foot)

    if motion.dims == 3:
        spine, hip_line = at["neck"] - at["pelvis"], at["hip_l"] - at["hip_r"]
        trunk = {"hip": frame(hip_line, spine), "shoulder": frame(at["shoulder_l"] - at["shoulder_r"], spine)}
        for joint, below in (("hip", "knee"), ("shoulder", "elbow")):
            swings = {side: _swing(bone(joint, below, side), trunk[joint]) for side in "lr"}
            angles |= {f"{joint}_flexion_{side}": swings[side][0] for side in "lr"}
            angles |= {f"{joint}_abduction_l": swings["l"][1], f"{joint}_abduction_r": -swings["r"][1]}
        # Negating the spine turns its lean from the vertical into a swing from hanging down.
        backward, rightward = _swing(-spine, frame(hip_line, UP))
        angles |= {"trunk_flexion": -backward, "trunk_side_bend": -rightward}
        facing, pelvis = trunk["shoulder"][:, 2], trunk["hip"]
        angles["trunk_rotation"] = np.degrees(
            np.arctan2(dot(facing, pelvis[:, 0]), dot(facing, pelvis[:, 2]))
        )

    values = np.column_stack(list(angles.values()))
    return Signal(motion.time, values, tuple(angles), ("deg",) * len(angles), motion.summary)
