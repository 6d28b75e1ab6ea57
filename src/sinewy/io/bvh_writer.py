"""Writing BVH: joint rotations, in centimetres from a T-pose, under the names that animation tools know."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.io.points import evenly_timed, moved_clock
from sinewy.io.sheet import write_numbers
from sinewy.kinematics.filters import fill_gaps
from sinewy.kinematics.geometry import length, swung, unit
from sinewy.kinematics.mapping import to_body
from sinewy.kinematics.quality import missing_joints, require_joints

_X, _Y, _Z = np.eye(3)
# name: (parent, BODY joint, direction from the parent in the T-pose)
_RIG = {
    "Hips": ("", "pelvis", _Y),
    "Spine": ("Hips", "pelvis", _Y),
    "Neck": ("Spine", "neck", _Y),
    "Head": ("Neck", "head", _Y),
}
for _side, _mark, _out in (("Left", "l", _X), ("Right", "r", -_X)):
    _RIG |= {
        f"{_side}Shoulder": ("Neck", "neck", _out),
        f"{_side}Arm": (f"{_side}Shoulder", f"shoulder_{_mark}", _out),
        f"{_side}ForeArm": (f"{_side}Arm", f"elbow_{_mark}", _out),
        f"{_side}Hand": (f"{_side}ForeArm", f"wrist_{_mark}", _out),
        f"{_side}UpLeg": ("Hips", f"hip_{_mark}", _out),
        f"{_side}Leg": (f"{_side}UpLeg", f"knee_{_mark}", -_Y),
        f"{_side}Foot": (f"{_side}Leg", f"ankle_{_mark}", -_Y),
        f"{_side}ToeBase": (f"{_side}Foot", f"toe_{_mark}", unit(_Z - 0.36 * _Y)),
    }
# The axis about which the joint below bends; it settles the twist of an upper arm or a thigh.
_HINGES = {"LeftArm": -_Y, "RightArm": _Y, "LeftUpLeg": _X, "RightUpLeg": _X}


def _axes(main: Array, other: Array) -> Array:
    """(..., 3, 3) whose columns are `main`, `other` squared to it, and their cross product."""
    third = unit(np.cross(main, other))
    return np.stack([unit(main), np.cross(third, unit(main)), third], axis=-1)


def _aim(rest: Array, bone: Array, rest_other: Array, other: Array) -> Array:
    """(frames, 3, 3) rotations that lay `rest` along `bone`, and `rest_other` nearest to `other`."""
    return np.asarray(_axes(bone, other) @ _axes(rest, rest_other).T)


def _whole(motion: Motion) -> tuple[list[str], Motion]:
    """The rig's joints that the motion has, over the frames from the first whole pose to the last."""
    require_joints(motion, "BVH", "hip_l", "hip_r", "knee_l", "knee_r")
    names: list[str] = []
    for name, (parent, joint, _) in _RIG.items():
        if parent in ("", *names) and not missing_joints(motion, joint):
            names.append(name)
    joints = [_RIG[name][1] for name in names]
    motion = replace(motion, positions=fill_gaps(motion.time, motion.positions))
    seen = motion.seen[:, motion.skeleton.index(*joints)]
    whole = np.flatnonzero(seen.all(axis=1))
    span = slice(whole[0], whole[-1] + 1) if len(whole) else slice(None)
    for frame, joint_index in np.argwhere(~seen[span])[:1]:
        raise SinewyError(
            f"BVH cannot hold gaps, and {joints[joint_index]} is unseen from "
            f"{motion.time[span][frame]:.2f} s; write .trc or .c3d instead"
        )
    return names, motion.frames(span)


def write_bvh(path: Path, motion: Motion) -> str | None:
    from scipy.spatial.transform import Rotation

    names, motion = _whole(evenly_timed(to_body(motion), "BVH"))
    at = {name: 100 * motion[_RIG[name][1]] for name in names}
    children = {name: [child for child in names if _RIG[child][0] == name] for name in names}
    turns = {"": np.broadcast_to(np.eye(3), (len(motion), 3, 3))}
    lines, channels = ["HIERARCHY"], [at["Hips"]]

    def turn_of(name: str, above: Array) -> Array:
        if name == "Hips":
            return _aim(_X, at["LeftUpLeg"] - at["RightUpLeg"], _Y, at.get("Neck", at[name] + _Y) - at[name])
        child = next(iter(children[name]), name)
        rest, bone = _RIG[child][2], unit(at[child] - at[name])
        if not bone.any():
            return above
        axis = _HINGES.get(name, _Y if rest[0] else _X)
        other = swung(above @ axis, above @ rest, bone)
        if name == "Spine" and {"LeftArm", "RightArm"} <= {*names}:
            other = at["LeftArm"] - at["RightArm"]
        elif name in _HINGES and children[child]:
            bend = np.cross(bone, unit(at[children[child][0]] - at[child]))
            other = 0.02 * other + bend * length(bend)[:, None] ** 2 * 4
        return _aim(rest, bone, axis, other)

    def add(name: str, indent: str) -> None:
        parent, _, rest = _RIG[name]
        turns[name] = turn_of(name, turns[parent])
        local = Rotation.from_matrix(turns[parent].swapaxes(1, 2) @ turns[name])
        channels.append(
            np.unwrap(local.as_euler("ZXY", degrees=True, suppress_warnings=True), axis=0, period=360)
        )
        offset = rest * np.median(length(at[name] - at.get(parent, at[name])))
        moves = "3" if parent else "6 Xposition Yposition Zposition"
        lines.extend([f"{indent}{'JOINT' if parent else 'ROOT'} {name}", indent + "{"])
        lines.append(f"{indent}\tOFFSET " + " ".join(f"{value + 0:.4f}" for value in offset))
        lines.append(f"{indent}\tCHANNELS {moves} Zrotation Xrotation Yrotation")
        for child in children[name]:
            add(child, indent + "\t")
        if not children[name]:
            tip = " ".join(f"{value + 0:.4f}" for value in 5 * rest)
            lines.extend(f"{indent}\t{line}" for line in ("End Site", "{", f"\tOFFSET {tip}", "}"))
        lines.append(indent + "}")

    add("Hips", "")
    lines += ["MOTION", f"Frames: {len(motion)}", f"Frame Time: {1 / np.nan_to_num(motion.rate, nan=1):.9f}"]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\n".join(lines) + "\n")
        write_numbers(file, np.hstack(channels), ["%.4f"] * 3 * len(channels), " ", "0")
    return moved_clock(motion, 0)
