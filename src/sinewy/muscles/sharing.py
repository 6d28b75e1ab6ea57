"""Static optimisation: which muscles make the joints' moments.

A muscle is described by its leverage: the moment (N m) that it makes about each axis at a demand of 1.
That is a hard effort in exercise, about half of the usual person's maximum.
"""

import numpy as np

from sinewy.core.skeleton import other_side
from sinewy.core.types import Array
from sinewy.kinematics.geometry import dot, frame, length, square_to, unit
from sinewy.muscles.contact import ramp, rate_of
from sinewy.muscles.dynamics import Loading
from sinewy.muscles.posture import Joints, bend, trunk_lines

Demands = dict[str, Array]

# Hip extension, hip abduction, knee extension, plantar flexion.
_LEG = {
    "iliopsoas": (-90, 0, 0, 0),
    "gluteus maximus": (110, 10, 0, 0),
    "gluteus medius": (10, 90, 0, 0),
    "adductors": (15, -80, 0, 0),
    "long hamstrings": (75, 0, -40, 0),
    "short hamstring": (0, 0, -15, 0),
    "rectus femoris": (-20, 0, 22, 0),
    "vasti": (0, 0, 95, 0),
    "gastrocnemius": (0, 0, -12, 38),
    "soleus": (0, 0, 0, 50),
    "tibialis": (0, 0, 0, -30),
    "knee ligaments": (0, 0, -250, 0),
}
# The direction (outwards, up, forwards) toward which each draws the upper arm, and its leverage.
_SHOULDER = {
    "front deltoid": ((0.0, 0.9, 0.45), 24),
    "middle deltoid": ((0.35, 0.94, 0.0), 26),
    "rear deltoid": ((0.3, 0.25, -0.9), 16),
    "pectorals": ((-0.8, -0.25, 0.55), 45),
    "upper latissimus": ((-0.2, -0.05, -0.98), 36),
    "lower latissimus": ((-0.25, -0.95, -0.15), 50),
}
_BICEPS, _TRICEPS = 22, 24
_BACK_EXTENSORS, _ABDOMINALS, _SIDE_BENDERS = 190, 90, 190
_STEPS = np.array([1, 0.5, 0.2, 0.05, 0.01])
_RESERVE = 4.0  # N m from muscles that are not modelled, at the cost of a demand of 1


def least_effort(leverage: Array, moments: Array) -> Array:
    """(frames, muscles) demands of least squared sum that make (frames, axes) moments.

    `leverage` is (frames, muscles, axes). Muscles only pull, so Newton's method runs on the dual.
    """
    reserve = _RESERVE**2 * np.eye(moments.shape[1])
    prices = np.zeros_like(moments)
    demands = np.zeros(leverage.shape[:2])
    unsettled = np.arange(len(moments))
    for _ in range(12):
        own, wanted = leverage[unsettled], moments[unsettled]
        active = own * (demands[unsettled] >= 0)[..., None]
        aim = np.linalg.solve(active.swapaxes(1, 2) @ active + reserve, wanted[..., None])[..., 0]
        # Full steps can cycle, so each frame takes the best of a few.
        tried = prices[unsettled, None] + _STEPS[:, None] * (aim - prices[unsettled])[:, None]
        pulls = tried @ own.swapaxes(1, 2)
        cost = dot(pulls, np.maximum(pulls, 0)) + dot(tried, _RESERVE**2 * tried - 2 * wanted[:, None])
        rows, best = np.arange(len(cost)), cost.argmin(axis=1)
        settled = ((pulls[:, 0] >= 0) == (demands[unsettled] >= 0)).all(axis=1)
        prices[unsettled], demands[unsettled] = tried[rows, best], pulls[rows, best]
        unsettled = unsettled[~settled]
    return np.asarray(np.maximum(demands, 0))


def _beyond(moment: Array, slack: Array | float) -> Array:
    """What is left of a moment once ligaments and resting tone have taken their part."""
    return np.asarray(moment - slack * np.tanh(moment / np.maximum(slack, 1e-6)))


def _at_speed(shortening: Array) -> Array:
    """Demand for the same force at radians a second of shortening. Lengthening muscle is stronger."""
    return np.asarray(1 + 0.3 * np.tanh(shortening / 2))


def leg_demands(at: Joints, loading: Loading, side: str, rate: float) -> Demands:
    hip, knee, ankle = (loading.moments[f"{joint}_{side}"] for joint in ("hip", "knee", "ankle"))
    hips, _, spine = trunk_lines(at)
    thigh = unit(at[f"knee_{side}"] - at[f"hip_{side}"])
    shank = unit(at[f"ankle_{side}"] - at[f"knee_{side}"])
    foot = unit(at[f"toe_{side}"] - at[f"ankle_{side}"])
    left, up, forward = frame(hips, spine).swapaxes(0, 1)
    knee_axis, knee_flexion = bend(thigh, shank, left * (1 + ramp(dot(thigh, shank), 0.85, 0.95))[:, None])
    ankle_axis, dorsiflexion = bend(shank, foot, -left)
    hip_flexion = np.arctan2(dot(thigh, forward), -dot(thigh, up))
    outwards = np.cross(thigh, left) * (1 if side == "l" else -1)

    extension = -dot(knee, knee_axis)
    weighted = ramp(dot(loading.forces[f"knee_{side}"], shank), 50, 250)
    # A standing person rests on a locked knee, and a raised straight leg stretches its hamstrings.
    locked = weighted * ramp(np.degrees(knee_flexion), 25, 12) * ramp(length(rate_of(shank, rate)), 0.8, 0.3)
    extension += 14 * (1 - weighted) * ramp(np.degrees(hip_flexion - knee_flexion), 20, 80)
    pointing = -dot(ankle, ankle_axis)
    moments = np.column_stack(
        [
            _beyond(dot(hip, left), 2 + 8 * weighted),
            _beyond(dot(hip, outwards), 2 + 10 * weighted),
            _beyond(extension, 0.5 + 4 * weighted),
            _beyond(pointing, weighted * np.where(pointing > 0, 16 * ramp(-foot[:, 1], 0.7, 0.5), 6)),
        ]
    )
    leverage = np.tile(np.array(list(_LEG.values()), float), (len(moments), 1, 1))
    names = list(_LEG)
    # A bent knee slackens the muscles that cross behind it, and a bent hip lends the adductors to extension.
    bent = ramp(np.degrees(knee_flexion), 20, 110)[:, None]
    leverage[:, names.index("long hamstrings")] *= 1 - 0.6 * bent
    leverage[:, names.index("gastrocnemius")] *= 1 - 0.6 * bent
    leverage[:, names.index("knee ligaments")] *= locked[:, None]
    leverage[:, names.index("adductors"), 0] += 45 * ramp(np.degrees(hip_flexion), 30, 100)
    turning = -rate_of(np.column_stack([hip_flexion, 0 * hip_flexion, knee_flexion, dorsiflexion]), rate)
    shortening = dot(unit(leverage), turning[:, None])
    demand = dict(zip(names, (least_effort(leverage, moments) * _at_speed(shortening)).T, strict=True))

    # Optimisation never braces a joint with opposing muscles, and people do.
    quadriceps = 0.85 * demand["vasti"] + 0.3 * demand["rectus femoris"]
    more_than_other = length(loading.forces[f"knee_{side}"]) - length(
        loading.forces[other_side(f"knee_{side}")]
    )
    balancing = 0.11 * ramp(more_than_other, 200, 480) * ramp(length(rate_of(shank, rate)), 1.5, 0.5)
    hamstrings = 0.8 * demand["long hamstrings"] + 0.3 * demand["short hamstring"]
    return {
        "quadriceps": np.hypot(quadriceps, balancing) + 0.05 * hamstrings,
        "hamstrings": np.hypot(hamstrings, balancing) + 0.13 * quadriceps,
        "glutes": 0.8 * demand["gluteus maximus"] + 0.45 * demand["gluteus medius"],
        "hip flexors": demand["iliopsoas"],
        "calves": 0.5 * demand["soleus"] + 0.5 * demand["gastrocnemius"],
        "tibialis": demand["tibialis"]
        + 0.25 * ramp(np.degrees(dorsiflexion), 80, 110) * (0.4 + quadriceps)
        + balancing,
    }


def arm_demands(at: Joints, loading: Loading, side: str, rate: float) -> Demands:
    _, shoulders, spine = trunk_lines(at)
    axes = frame(shoulders, spine)
    upper = unit(at[f"elbow_{side}"] - at[f"shoulder_{side}"])
    fore = unit(at[f"wrist_{side}"] - at[f"elbow_{side}"])
    elbow_axis, flexion = bend(upper, fore, -axes[:, 0])

    toward = np.array([direction for direction, _ in _SHOULDER.values()]) * [1 if side == "l" else -1, 1, 1]
    about = np.cross(upper[:, None], toward @ axes)
    about /= np.hypot(length(about), 0.2)[..., None]
    leverage = about * np.array([strength for _, strength in _SHOULDER.values()])[:, None]
    pull = -dot(loading.forces[f"elbow_{side}"], fore)
    # A straight arm under a weight hangs plumb, or locks, whatever small angle is read from it.
    locked = np.abs(pull) * ramp(np.degrees(flexion), 35, 15)
    # The biceps crosses the shoulder too, and lifts there as it bends the elbow.
    bending_moment = dot(loading.moments[f"elbow_{side}"], elbow_axis)
    shoulder = loading.moments[f"shoulder_{side}"] - 0.5 * np.maximum(bending_moment, 0)[:, None] * elbow_axis
    shoulder = square_to(shoulder, upper)
    shoulder = unit(shoulder) * _beyond(length(shoulder), 1 + 0.08 * locked * (pull > 0))[:, None]
    shortening = dot(about, np.cross(upper, rate_of(upper, rate))[:, None])
    demand = dict(zip(_SHOULDER, (least_effort(leverage, shoulder) * _at_speed(shortening)).T, strict=True))

    # Hands that pull or push also press sideways on what they hold, which loads a bent elbow.
    curled = (
        ramp(np.degrees(flexion), 50, 120)
        * ramp(dot(upper, spine), 0.15, -0.45)
        * ramp(spine[:, 1], 0.5, 0.8)
    )
    elbow = bending_moment + 0.06 * np.maximum(pull, pull * (1 - curled)) * np.sin(flexion)
    elbow = _beyond(elbow, 0.3 + 0.08 * locked)
    bending = rate_of(flexion, rate)
    biceps = (
        np.maximum(elbow, 0) / _BICEPS * _at_speed(bending) * (1 + 0.6 * ramp(np.degrees(flexion), 70, 130))
    )
    # At the top of a curl the weight has little lever, yet the shortened biceps stays tense.
    biceps = np.hypot(biceps, curled * (0.1 + 0.005 * length(loading.forces[f"elbow_{side}"])))
    triceps = np.maximum(-elbow, 0) / _TRICEPS * _at_speed(-bending)
    latissimus = np.hypot(demand["upper latissimus"], demand["lower latissimus"])
    deltoids = np.hypot(
        np.hypot(demand["front deltoid"], demand["middle deltoid"]), 0.4 * demand["rear deltoid"]
    )
    # Holding anything overhead takes the shoulder's muscles, even when it is balanced.
    deltoids += 0.004 * np.maximum(-pull, 0) * ramp(dot(upper, spine), 0.2, 0.9)
    return {
        "biceps": biceps + 0.08 * triceps + 0.1 * demand["front deltoid"],
        "triceps": triceps + 0.1 * biceps + 0.1 * latissimus,
        "deltoids": deltoids,
        "pectorals": demand["pectorals"] + 0.2 * demand["front deltoid"],
        "latissimus": latissimus + 0.08 * deltoids,
    }


def trunk_demands(at: Joints, loading: Loading) -> Demands:
    hips, _, spine = trunk_lines(at)
    flexing, twisting, sideways = np.einsum("tij,tj->it", frame(hips, spine), loading.moments["lumbar"])
    flexing = _beyond(flexing, 8.0)
    oblique = _beyond(np.hypot(sideways, twisting), 6.0) / _SIDE_BENDERS
    extensors = np.maximum(-flexing, 0) / _BACK_EXTENSORS
    return {
        "abdominals": np.maximum(flexing, 0) / _ABDOMINALS + oblique + 0.08 * extensors,
        "back_extensors": extensors + 0.6 * oblique,
    }
