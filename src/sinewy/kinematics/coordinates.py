"""Joint positions from the coordinates of OpenSim's gait models (gait2392, Rajagopal and their kin)."""

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.rigid import turned


def coordinates(signal: Signal) -> dict[str, Array]:
    """Columns by their coordinate's name, if they are in degrees and hold a gait model's hip and knee."""
    names = [name.lower().removesuffix("/value").rpartition("/")[2] for name in signal.names]
    found = dict(zip(names, signal.values.T, strict=True))
    legs = {"hip_flexion_r", "knee_angle_r", "hip_flexion_l", "knee_angle_l"}
    return found if legs <= found.keys() else {}


def pose(given: dict[str, Array]) -> Array:
    """(frames, BODY joints, 3) in metres, on a body of the models' unscaled size. X is forward, Z right."""
    frames = len(given["hip_flexion_r"])
    at: dict[str, Array] = {}

    def ball(axes: Array, flexion: str, bend: str, twist: str, sign: int = 1) -> Array:
        for about, name, way in ((2, flexion, 1), (0, bend, sign), (1, twist, sign)):
            axes = turned(axes, about, way * given.get(name, 0.0))
        return axes

    def along(axes: Array, *offset: float) -> Array:
        return np.tensordot(offset, axes, 1)

    origin = np.array([given.get(f"pelvis_t{axis}", np.full(frames, 0.95 * (axis == "y"))) for axis in "xyz"])
    pelvis = ball(np.eye(3)[..., None] * np.ones(frames), "pelvis_tilt", "pelvis_list", "pelvis_rotation")
    lumbar = ("lumbar_extension", "lumbar_bending", "lumbar_rotation")
    trunk = ball(
        pelvis,
        *(
            ("l5_s1_flex_ext", "l5_s1_lat_bending", "l5_s1_axial_rotation")
            if "l5_s1_flex_ext" in given
            else lumbar
        ),
    )
    for side, sign in (("r", 1), ("l", -1)):
        thigh = ball(pelvis, f"hip_flexion_{side}", f"hip_adduction_{side}", f"hip_rotation_{side}", sign)
        # Some models count knee flexion as positive, others as negative.
        knee = given[f"knee_angle_{side}"]
        shank = turned(thigh, 2, -knee if np.nansum(knee) > 0 else knee)
        foot = turned(shank, 2, given.get(f"ankle_angle_{side}", 0.0))
        at[f"hip_{side}"] = origin + along(pelvis, -0.07, -0.07, 0.083 * sign)
        at[f"knee_{side}"] = at[f"hip_{side}"] + along(thigh, 0, -0.40, 0)
        ankle = at[f"ankle_{side}"] = at[f"knee_{side}"] + along(shank, 0, -0.42, 0)
        at[f"heel_{side}"] = ankle + along(foot, -0.05, -0.04, 0)
        at[f"toe_{side}"] = ankle + along(foot, 0.13, -0.04, 0)
        at[f"shoulder_{side}"] = origin + along(pelvis, -0.1, 0.08, 0) + along(trunk, 0, 0.37, 0.17 * sign)
        if f"arm_flex_{side}" in given:
            arm = ball(trunk, f"arm_flex_{side}", f"arm_add_{side}", f"arm_rot_{side}", sign)
            elbow = at[f"elbow_{side}"] = at[f"shoulder_{side}"] + along(arm, 0, -0.29, 0)
            at[f"wrist_{side}"] = elbow + along(
                turned(arm, 2, given.get(f"elbow_flex_{side}", 0.0)), 0, -0.25, 0
            )
    at["pelvis"], at["neck"] = ((at[f"{joint}_l"] + at[f"{joint}_r"]) / 2 for joint in ("hip", "shoulder"))
    return np.array([at.get(joint, np.full((3, frames), np.nan)) for joint in BODY.joints]).transpose(2, 0, 1)
