"""Inverse dynamics: the moments that muscles must make about each joint."""

from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP
from sinewy.kinematics.mass import MASSES, between
from sinewy.muscles.burden import Burden
from sinewy.muscles.contact import Push, Support, braced, find_support, ground_pushes, ramp, rate_of, touching
from sinewy.muscles.posture import Joints

GRAVITY = 9.81

_GRIP = 1.25  # forearm lengths from the elbow
_LIMBS = (("hip", "knee", "ankle", "toe"), ("shoulder", "elbow", "wrist"))


class Loading(NamedTuple):
    """By joint, the (frames, 3) moment (N m) and force (N) that the body puts on the part beyond it."""

    moments: Joints
    forces: Joints


def _weight_and_inertia(at: Joints, touch: Joints, burden: Burden, rate: float) -> tuple[list[Push], Array]:
    """Each mass's push on the body, and the centre of those masses that do not lie on the floor."""
    left, right, back = burden.loads
    masses = [(start, end, along, share * burden.mass) for start, end, along, share in MASSES]
    masses += [("elbow_l", "wrist_l", _GRIP, left), ("elbow_r", "wrist_r", _GRIP, right)]
    masses += [("pelvis", "neck", 1.0, back)]
    lying_on = {"hip": "pelvis", "shoulder": "neck"}
    pushes, borne = [], []
    for start, end, along, kilograms in masses:
        point = between(at, start, end, along)
        acceleration = np.zeros_like(point)
        acceleration[1:-1] = np.diff(point, 2, axis=0) * rate**2
        lying = np.minimum(touch[lying_on.get(start[:-2], start)], touch[end]) * (not end.startswith("toe"))
        borne.append(kilograms * (1 - 0.98 * lying)[:, None])
        pushes.append(Push(end, point, -borne[-1] * (acceleration + GRAVITY * UP)))
    return pushes, np.asarray(
        sum(push.point * mass for push, mass in zip(pushes, borne, strict=True)) / sum(borne)
    )


def joint_loading(
    at: Joints, forward: Array, burden: Burden, rate: float, support: Support | None
) -> Loading:
    """The loading of the limbs' joints and of `lumbar`, for joints with no gaps at `rate` Hz."""
    touch = touching(at, rate)
    pushes, centre = _weight_and_inertia(at, touch, burden, rate)
    seat, bar = (share[:, None] for share in support or find_support(at, centre, forward, rate))
    needed = -np.sum([push.force for push in pushes], axis=0)
    pushes += ground_pushes(at, touch, centre, needed * (1 - seat) * (1 - bar))
    for side in "lr":
        pushes.append(Push(f"wrist_{side}", braced(at, f"wrist_{side}"), needed * UP * bar / 2))

    def borne_by(pivot: Array, beyond: list[str]) -> tuple[Array, Array]:
        own = [push for push in pushes if push.joint in beyond]
        moment = sum(np.cross(push.point - pivot, push.force) for push in own)
        return -np.asarray(moment), -np.sum([push.force for push in own], axis=0)

    loading = Loading({}, {})
    for limb in _LIMBS:
        for side in "lr":
            chain = [f"{joint}_{side}" for joint in limb]
            for index, joint in enumerate(chain[:-1]):
                loading.moments[joint], loading.forces[joint] = borne_by(at[joint], chain[index + 1 :])
    arms = ["elbow_l", "wrist_l", "elbow_r", "wrist_r"]
    loading.moments["lumbar"], _ = borne_by(between(at, "pelvis", "neck", 0.18), ["neck", *arms])

    for side in "lr":
        # The seat carries the thigh, and the floor or the hanging shank the rest, unless the foot is raised.
        below_knee = at[f"knee_{side}"][:, 1] - at[f"ankle_{side}"][:, 1]
        resting = (
            ramp(below_knee, 0.27, 0.37)[:, None]
            * ramp(np.abs(rate_of(below_knee, rate)), 0.1, 0.02)[:, None]
        )
        lying = (touch["pelvis"] * touch[f"ankle_{side}"])[:, None]
        loading.moments[f"hip_{side}"] *= (1 - seat) * (1 - lying)
        loading.moments[f"knee_{side}"] *= (1 - seat * resting) * (1 - lying)
        loading.moments[f"ankle_{side}"] *= 1 - lying
    loading.moments["lumbar"] *= 1 - 0.5 * bar
    return loading
