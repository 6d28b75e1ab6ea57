"""A jointed figure that is posed by angles, to act out exercises that no data set has."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, dot, length, square_to, unit
from sinewy.muscles.posture import Joints

LEFT, FORWARD = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])
_THIGH, _SHANK = 0.42, 0.42


def turn(vectors: Array, axis: Array, degrees: Array) -> Array:
    """(..., 3) vectors turned about a unit axis."""
    cos, sin = (function(np.radians(degrees))[..., None] for function in (np.cos, np.sin))
    along = axis * dot(axis, vectors)[..., None]
    return np.asarray(along + (vectors - along) * cos + np.cross(axis, vectors) * sin)


def _knee_between(hip: Array, ankle: Array, toward: Array) -> tuple[Array, Array]:
    """The knee and ankle of a leg that reaches for `ankle`, with the knee bent `toward`."""
    line = unit(ankle - hip)
    reach = np.minimum(length(ankle - hip), _THIGH + _SHANK - 1e-4)[:, None]
    out = unit(square_to(toward, line))
    return hip + line * reach / 2 + out * np.sqrt(_THIGH**2 - reach**2 / 4), hip + line * reach


def pose(angles: Mapping[str, Array], anchor: str = "ankle_l") -> Array:
    """(frames, BODY joints, 3) for (frames,) angles in degrees; those not given are 0, which is standing.

    From the vertical: `lean` and `tilt` of the trunk; `thigh` and `shank`, positive when the lower
    end is ahead; `foot`, positive on tiptoe. `spread` takes a leg outwards and `splay` turns it out.
    From the trunk: `twist`; an arm's `raise`, in a `plane` from 0 (ahead) to 90 (sideways); `elbow`,
    and `roll`, which turns the bent forearm outwards. Limb angles end in `_l` or `_r`.
    With `behind` or `beside` (metres), the right ankle stands there from the left, and `lift` higher.
    `roll_over` turns the whole figure onto its side. The `anchor` joint stays put.
    """
    frames = len(next(iter(angles.values())))
    angle: dict[str, Array] = defaultdict(lambda: np.zeros(frames), angles)

    def with_trunk(vectors: Array) -> Array:
        return turn(turn(turn(vectors, UP, angle["twist"]), FORWARD, angle["tilt"]), LEFT, angle["lean"])

    at: Joints = {"pelvis": np.zeros((frames, 3)), "neck": with_trunk(0.5 * UP)}
    at["head"] = at["neck"] + with_trunk(0.19 * UP)
    at["nose"] = at["head"] + with_trunk(0.1 * FORWARD)
    for side, sign in (("l", 1), ("r", -1)):

        def leg(vector: Array, pitch: Array, spread: Array, sign: int = sign, side: str = side) -> Array:
            return turn(
                turn(turn(vector, LEFT, -pitch), UP, sign * angle[f"splay_{side}"]), FORWARD, sign * spread
            )

        hip = at["pelvis"] + 0.09 * sign * LEFT
        knee = hip + leg(-_THIGH * UP, angle[f"thigh_{side}"], angle[f"spread_{side}"])
        ankle = knee + leg(-_SHANK * UP, angle[f"shank_{side}"], angle[f"spread_{side}"])
        if side == "r" and ("behind" in angles or "beside" in angles):
            offset = np.column_stack([-0.18 - angle["beside"], angle["lift"], -angle["behind"]])
            knee, ankle = _knee_between(hip, at["ankle_l"] + offset, FORWARD - 0.5 * UP)
        at |= {f"hip_{side}": hip, f"knee_{side}": knee, f"ankle_{side}": ankle}
        for joint, ahead in (("toe", 0.14), ("heel", -0.05)):
            at[f"{joint}_{side}"] = ankle + leg(
                ahead * FORWARD - 0.05 * UP, -angle[f"foot_{side}"], np.zeros(frames)
            )

        raising = turn(-LEFT, UP, sign * angle[f"plane_{side}"])
        forearm = turn(turn(-0.25 * UP, LEFT, -angle[f"elbow_{side}"]), UP, sign * angle[f"roll_{side}"])
        at[f"shoulder_{side}"] = at["neck"] + with_trunk(0.18 * sign * LEFT)
        at[f"elbow_{side}"] = at[f"shoulder_{side}"] + with_trunk(
            turn(-0.29 * UP, raising, angle[f"raise_{side}"])
        )
        at[f"wrist_{side}"] = at[f"elbow_{side}"] + with_trunk(turn(forearm, raising, angle[f"raise_{side}"]))

    positions = np.stack([at[joint] for joint in BODY.joints], axis=1)
    positions = turn(positions, FORWARD, angle["roll_over"][:, None])
    held = positions[:, BODY.index(anchor)].copy()
    if anchor.startswith(("ankle", "toe", "wrist")):
        held[..., 0] = positions[:, BODY.index(anchor)][..., 0] if "beside" in angles else 0
    positions -= held
    positions[..., 1] += 0.02 - np.min(positions[..., 1])
    return positions
