"""From joint positions to the placing of the figure's segments.

The figure keeps its own proportions and takes only directions from the person.
"""

from dataclasses import dataclass

import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import UP, by_name, dot, finite_median, frame, length, square_to, swung, unit
from sinewy.muscles.posture import level

_ASIDE = np.radians(30)
_LIMB_PARENTS = {
    "clavicle_{}": "spine_03",
    "shoulder_{}": "clavicle_{}",
    "upperarm_{}": "clavicle_{}",
    "lowerarm_{}": "upperarm_{}",
    "thigh_{}": "pelvis",
    "calf_{}": "thigh_{}",
    "foot_{}": "calf_{}",
}
_SPINE = ("pelvis", "spine_01", "spine_02", "spine_03", "neck_01", "head")
_PARENTS = dict(zip(_SPINE[1:], _SPINE, strict=False)) | {
    child.format(side): parent.format(side) for side in "lr" for child, parent in _LIMB_PARENTS.items()
}
SEGMENTS = ("pelvis", *_PARENTS)
"""Named as in the mesh's rig, but for `shoulder`: the top of the upper arm, which takes half its twist."""

_NEEDS = {"shoulder": "elbow", "upperarm": "elbow", "lowerarm": "wrist"}
_NEEDS |= {"thigh": "knee", "calf": "ankle", "foot": "ankle"}


@dataclass(frozen=True)
class Poses:
    """The figure's pose in each frame, facing +Z over the origin.

    Attributes:
        transforms: (frames, SEGMENTS, 3, 4), from the resting mesh.
        seen: (frames, SEGMENTS), false where the joints that place a segment are unknown.
        lift: (frames,) metres between the floor and the figure.
        reach: the metres from the middle and from the floor that a picture must hold.
    """

    transforms: Array
    seen: Array
    lift: Array
    reach: tuple[float, float]


def _known(vectors: Array, otherwise: Array) -> Array:
    return np.where(length(vectors)[:, None] > 1e-6, unit(vectors), otherwise)


def _limb(upper: Array, lower: Array, trunk: Array, bend: int, droop: float) -> tuple[Array, Array]:
    """A limb's hinge axis, and the axis it would have without twist, which a straight limb falls back on."""
    untwisted = swung(trunk[:, 0], unit(trunk[:, 2] - droop * trunk[:, 1]), upper)
    normal = bend * np.cross(upper, lower)
    # A slight bend the wrong way is tracking noise, not a limb turned right round.
    trust = np.clip((1 - dot(upper, lower)) * 4 + np.minimum(dot(unit(normal), untwisted), 0), 0, 1)[:, None]
    return unit(trust * unit(normal) + (1.01 - trust) * untwisted), untwisted


def segment_axes(positions: Array) -> Array:
    """(frames, SEGMENTS, 3, 3): each segment's left, up and forward axes, as rows."""
    at = by_name(positions)
    spine = _known(at["neck"] - at["pelvis"], UP)
    shoulder_line = at["shoulder_l"] - at["shoulder_r"]
    hip_line = _known(at["hip_l"] - at["hip_r"], _known(shoulder_line, np.array([1.0, 0, 0])))
    shoulder_line = _known(shoulder_line, hip_line)
    hips, chest = frame(hip_line, spine), frame(shoulder_line, spine)
    crown = unit(_known(at["head"] - at["neck"], spine) + spine)
    gaze = _known(np.cross(crown, at["nose"] - at["head"]), shoulder_line)
    axes = {
        "pelvis": hips,
        "spine_01": frame(3 * hip_line + shoulder_line, spine),
        "spine_02": frame(hip_line + shoulder_line, spine),
        "spine_03": chest,
        "neck_01": frame(shoulder_line, crown),
        "head": frame(gaze + shoulder_line, crown),
    }
    for side, outward in (("l", 1), ("r", -1)):
        shoulder, elbow, wrist, hip, knee, ankle, heel, toe = (
            at[f"{joint}_{side}"]
            for joint in ["shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe"]
        )
        arm = _known(elbow - shoulder, -spine)
        forearm = _known(wrist - elbow, arm)
        # The figure is broader than some people, whose hanging arms would sink into it.
        sideways = outward * chest[:, 0]
        arm = unit(arm + np.clip(0.2 - dot(arm, sideways), 0, 0.15)[:, None] * sideways)
        hinge, untwisted = _limb(arm, forearm, chest, -1, 0.5)
        shrug = 0.25 * outward * (1 + dot(arm, spine))[:, None]
        axes[f"clavicle_{side}"] = frame(chest[:, 0], spine - shrug * chest[:, 0])
        axes[f"shoulder_{side}"] = frame(hinge + 1.01 * untwisted, -arm)
        axes[f"upperarm_{side}"], axes[f"lowerarm_{side}"] = frame(hinge, -arm), frame(hinge, -forearm)

        thigh = _known(knee - hip, -UP)
        shank = _known(ankle - knee, thigh)
        hinge, _ = _limb(thigh, shank, hips, 1, 1.7)
        axes[f"thigh_{side}"], axes[f"calf_{side}"] = frame(hinge, -thigh), frame(hinge, -shank)
        instep = _known(toe - ankle, unit(np.cross(shank, hinge) + 0.36 * shank))
        sole = _known(toe - heel, unit(instep + 0.36 * np.cross(instep, hinge)))
        top = unit(np.cross(sole, hinge) + 0.8 * UP)
        axes[f"foot_{side}"] = frame(np.cross(top, sole), square_to(top, sole))
    return np.stack([axes[segment] for segment in SEGMENTS], axis=1)


def _stood_up(positions: Array) -> Array:
    """Someone who mostly lies or planks, turned upright, so that front and back both show."""
    at = by_name(positions)
    up, left = (
        np.array([finite_median(axis) for axis in unit(line).T])
        for line in (at["neck"] - (at["ankle_l"] + at["ankle_r"]) / 2, at["hip_l"] - at["hip_r"])
    )
    return positions @ frame(left, up).T if unit(up)[1] < 0.55 and length(left) > 0.5 else positions


def _facing(time: Array, hips: Array) -> Array:
    """(frames, 3, 3) turns about the vertical that show the person from a little to one side."""
    across = _known(smooth(time, level(hips[:, 0]), 0.3), np.array([1.0, 0, 0]))
    return frame(np.cos(_ASIDE) * across + np.sin(_ASIDE) * np.cross(across, UP), UP)


def pose_figure(time: Array, positions: Array, rest: Array, rest_axes: Array, pivots: Array) -> Poses:
    """The poses for (frames, BODY joints, 3) positions in metres. One frame is enough.

    The other arguments are a Mesh's `joints`, `axes` and `pivots`.
    """
    positions = _stood_up(positions)
    axes = segment_axes(positions)
    rotations = _facing(time, axes[:, 0])[:, None] @ axes.swapaxes(-1, -2) @ rest_axes
    places = np.zeros((len(time), len(SEGMENTS), 3))
    for index, segment in enumerate(SEGMENTS[1:], start=1):
        parent = SEGMENTS.index(_PARENTS[segment])
        places[:, index] = places[:, parent] + rotations[:, parent] @ (pivots[index] - pivots[parent])
    centre = places[:, [SEGMENTS.index(name) for name in ("pelvis", "neck_01", "foot_l", "foot_r")]]
    places -= centre.mean(axis=1, keepdims=True)
    shifts = places - np.einsum("tsij,sj->tsi", rotations, pivots)

    lowest = np.fmin.reduce(positions[..., 1], axis=1)
    lift = np.clip(np.nan_to_num(lowest - finite_median(lowest)) - 0.06, 0, 0.4)
    hands = [
        shifts[:, arm] + rotations[:, arm] @ (1.7 * rest[wrist] - 0.7 * pivots[arm])
        for arm, wrist in zip(
            map(SEGMENTS.index, ("lowerarm_l", "lowerarm_r")), BODY.index("wrist_l", "wrist_r"), strict=True
        )
    ]
    ends = np.concatenate([places, np.stack(hands, axis=1)], axis=1)
    ends[:, SEGMENTS.index("head")] += rotations[:, SEGMENTS.index("head")] @ (0.15 * UP)
    heights = np.ptp(ends[..., 1], axis=1) + lift + 0.1
    reach = np.quantile(np.abs(ends[..., 0]).max(axis=1), 0.9), np.quantile(heights, 0.995)

    known = np.isfinite(positions.sum(axis=2))
    needed = [_NEEDS[name[:-2]] + name[-2:] if name[:-2] in _NEEDS else "neck" for name in SEGMENTS]
    transforms = np.concatenate([rotations, shifts[..., None]], axis=-1).astype(np.float32)
    return Poses(transforms, known[:, BODY.index(*needed)], lift, (float(reach[0]), float(reach[1])))
