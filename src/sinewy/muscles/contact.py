"""Where the world holds the body up, judged from motion alone. Arrays are (frames, ...) at an even rate."""

from typing import NamedTuple

import numpy as np

from sinewy.core.skeleton import pairs
from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, dot, length, unit
from sinewy.muscles.posture import Joints, level

# Metres from a joint's centre to the floor when it rests there.
_CLEARANCE = {
    "ankle": 0.07,
    "toe": 0.02,
    "knee": 0.07,
    "wrist": 0.05,
    "elbow": 0.06,
    "pelvis": 0.13,
    "neck": 0.13,
}
_PIVOT_ABOVE_CENTRE = 0.25  # m. People's ground forces point at a place above the centre of mass.
_FRICTION = 0.35


class Support(NamedTuple):
    """(frames,) shares of the body's weight on a seat, and hanging from the hands."""

    seat: Array
    bar: Array


class Push(NamedTuple):
    """A force on the body: the joint whose segment takes it, where, and newtons."""

    joint: str
    point: Array
    force: Array


def ramp(values: Array, zero: float, one: float) -> Array:
    """A smooth step from 0 at `zero` to 1 at `one`."""
    along = np.clip((values - zero) / (one - zero), 0, 1)
    return np.asarray(along * along * (3 - 2 * along))


def rate_of(values: Array, rate: float) -> Array:
    """Change a second."""
    return np.asarray(np.gradient(values, axis=0) * rate) if len(values) > 1 else np.zeros_like(values)


def _nearby_mean(values: Array, frames: int) -> Array:
    return np.convolve(np.pad(values, frames, "edge"), np.ones(2 * frames + 1), "valid") / (2 * frames + 1)


def touching(at: Joints, rate: float) -> Joints:
    """For each joint that can bear weight, 0 to 1: it is as low as any, and as slow as any low one."""
    heights = {
        name: at[name][:, 1] - _CLEARANCE[name.split("_")[0]]
        for name in at
        if name.split("_")[0] in _CLEARANCE
    }
    for joint, beside in (("pelvis", "hip"), ("neck", "shoulder")):
        heights[joint] = np.minimum(at[f"{beside}_l"][:, 1], at[f"{beside}_r"][:, 1]) - _CLEARANCE[joint]
    floor = np.min(list(heights.values()), axis=0)
    speeds = {name: length(rate_of(at[name], rate)) for name in heights}
    slowest = np.min([speeds[name] + 20 * (heights[name] - floor) for name in heights], axis=0)
    return {
        name: ramp(heights[name] - floor, 0.11, 0.03) * ramp(speeds[name] - slowest, 1.0, 0.2)
        for name in heights
    }


def find_support(at: Joints, centre: Array, forward: Array, rate: float) -> Support:
    """A seat holds a body that rests behind its heels. A bar holds raised hands while the feet rise."""
    ankles, knees, wrists = (
        (at[f"{joint}_l"] + at[f"{joint}_r"]) / 2 for joint in ("ankle", "knee", "wrist")
    )
    behind = np.minimum(*(dot(at[f"ankle_{side}"] - centre, forward) for side in "lr"))
    thighs_level = ramp(at["pelvis"][:, 1] - knees[:, 1], 0.28, 0.2)
    upright = ramp(unit(at["neck"] - at["pelvis"])[:, 1], 0.3, 0.6)
    still = ramp(length(rate_of(at["pelvis"], rate)), 0.25, 0.08)
    seat = _nearby_mean(ramp(behind, 0.06, 0.16) * thighs_level * upright * still, round(0.1 * rate))

    feet, hands = (
        _nearby_mean(np.abs(rate_of(part[:, 1], rate)), round(1.5 * rate)) for part in (ankles, wrists)
    )
    raised = ramp(np.minimum(at["wrist_l"][:, 1], at["wrist_r"][:, 1]) - at["neck"][:, 1], -0.15, -0.05)
    return Support(seat, raised * upright * ramp(feet - 3 * hands, 0.02, 0.06))


def braced(at: Joints, wrist: str) -> Array:
    """Where a hand's upward force acts in effect: sideways friction brings it halfway to the shoulder."""
    return np.asarray(at[wrist] + 0.5 * level(at[wrist.replace("wrist", "shoulder")] - at[wrist]))


def _shares(points: Array, ease: Array, target: Array) -> Array:
    """(frames, points) shares of the weight, spread by `ease`, whose centre of pressure nears `target`."""
    offsets = (points - target[:, None])[..., ::2]
    lean = np.zeros((len(points), 2))
    for _ in range(8):
        # Newton steps on the dual of the most even spread; 2 cm of imbalance is tolerated.
        logits = np.log(ease + 1e-30) - dot(offsets, lean[:, None])
        shares = np.exp(logits - logits.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        miss = np.einsum("tp,tpi->ti", shares, offsets)
        around = offsets - miss[:, None]
        stiffness = (around * shares[..., None]).swapaxes(1, 2) @ around + 2e-3 * np.eye(2)
        step = np.linalg.solve(stiffness, (miss - 2e-3 * lean)[..., None])[..., 0]
        lean += step * np.minimum(1, 8 / np.maximum(length(step), 1e-9))[:, None]
    return np.asarray(shares)


def ground_pushes(at: Joints, touch: Joints, centre: Array, force: Array) -> list[Push]:
    """The (frames, 3) `force` that the floor must give, shared among the joints that touch it."""
    spots = []
    for side in "lr":
        ankle, toe = at[f"ankle_{side}"], at[f"toe_{side}"]
        foot = np.maximum(touch[f"ankle_{side}"], touch[f"toe_{side}"]) * (1 - 0.9 * touch[f"knee_{side}"])
        dip = np.degrees(np.arcsin(np.clip(unit(ankle - toe)[:, 1], -1, 1)))
        # Rigs place the toe differently, so a flat foot's dip is taken from the recording.
        flat = np.clip(np.percentile(dip[foot >= 0.9 * foot.max()], 30), 5, 32)
        heel = ankle - 0.3 * level(toe - ankle) - _CLEARANCE["ankle"] * UP
        spots.append((f"toe_{side}", heel, foot * ramp(dip - flat, 18, 5)))
        spots.append((f"toe_{side}", toe + 0.1 * level(toe - ankle), foot * ramp(dip - flat, -18, -3)))
    others = ["pelvis", "neck", *pairs("knee", "wrist", "elbow")]
    lying = np.maximum(touch["pelvis"], touch["neck"])
    for name in others:
        if name in ("pelvis", "neck"):
            spots.append((name, at[name], touch[name]))
        elif touch[name].any():
            point = braced(at, name) if name.startswith("wrist") else at[name]
            spots.append((name, point, touch[name] * (1 - lying)))

    points = np.stack([point for _, point, _ in spots], axis=1)
    ease = np.stack([ease for _, _, ease in spots], axis=1) ** 2
    height = centre[:, 1] - points[..., 1].min(axis=1)
    upward = np.maximum(force[:, 1:2], 0)
    slant = np.clip(level(force) / np.maximum(upward, 100), -2 * _FRICTION, 2 * _FRICTION)
    shares = _shares(points, ease, centre - slant * height[:, None])

    # Standing legs push along their length; a body on all fours is pushed straight up.
    standing = shares[:, :4].sum(axis=1) ** 2
    toward = level(centre[:, None] - points) / (height + _PIVOT_ABOVE_CENTRE)[:, None, None]
    toward = np.clip(toward, -_FRICTION, _FRICTION) * standing[:, None, None]
    toward += 0.5 * (slant - np.einsum("tp,tpi->ti", shares, toward))[:, None]
    forces = (shares * upward)[..., None] * (UP + toward)
    return [Push(name, point, forces[:, index]) for index, (name, point, _) in enumerate(spots)]
