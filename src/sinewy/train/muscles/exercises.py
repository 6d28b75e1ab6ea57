"""Generated exercises: what motion capture lacks, with the true seat, bar and likely load.

An exercise moves between two poses. A pose gives each of the puppet's angles as a number, or as
a range to draw from; a name without a side sets both sides.
"""

from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import by_name, mirror
from sinewy.kinematics.mass import centre_of_mass
from sinewy.muscles.contact import Support, ramp
from sinewy.train.muscles.puppet import pose

Pose = dict[str, float | tuple[float, float]]
_SIDED = ("thigh", "shank", "foot", "spread", "splay", "raise", "plane", "elbow", "roll")


class Exercise(NamedTuple):
    """`end` lists what differs from `start`. A balanced one keeps its weight over the left foot."""

    start: Pose
    end: Pose
    anchor: str = "ankle_l"
    balanced: bool = False
    arms: bool = False  # whether it decides the arms too
    holdable: bool = True  # false where standing or sitting still would look the same


_STAND: Pose = {"spread": (0, 8), "splay": (0, 20), "lean": (-2, 4)}
_SIT: Pose = {"thigh": (72, 95), "shank": (-15, 20), "lean": (-15, 15), "splay": (0, 20), "seat": 1}
_ONE_LEG: Pose = {"spread_l": -6, "thigh_r": (15, 40), "shank_r": (-60, -30), "foot_r": (10, 40)}
_SUPINE: Pose = {"lean": -90, "thigh": (128, 140), "shank": (32, 42), "raise": (-8, 0)}

LEGS = {
    "stand": Exercise(_STAND, {"lean": (-3, 6), "twist": (-10, 10)}, balanced=True),
    "sit": Exercise(_SIT, {"lean": (-15, 25)}),
    "squat": Exercise(_STAND, {"thigh": (55, 110), "shank": (-42, -24), "lean": (20, 50)}, balanced=True),
    "half squat": Exercise(_STAND, {"thigh": (25, 60), "shank": (-28, -18), "lean": (8, 35)}, balanced=True),
    # A camera that misreads depth makes a squat look as if it would topple; it is still no chair.
    "upright squat": Exercise(
        _STAND, {"thigh": (55, 100), "shank": (-38, -12), "lean": (0, 30)}, holdable=False
    ),
    "wide squat": Exercise(
        {"spread": (10, 20), "splay": (20, 45)},
        {"thigh": (50, 90), "shank": (-35, -20), "lean": (10, 40)},
        balanced=True,
    ),
    "sit to stand": Exercise(
        _STAND | {"seat": 0}, {k: v for k, v in _SIT.items() if k != "splay"} | {"shank": (-18, 0)}
    ),
    "hinge": Exercise(_STAND, {"thigh": (15, 45), "shank": (-8, 5), "lean": (45, 90)}, balanced=True),
    "bent over": Exercise({"thigh": (20, 45), "shank": (-12, 0), "lean": (40, 80)}, {}, balanced=True),
    "calf raise": Exercise(_STAND, {"foot": (20, 42)}, "toe_l"),
    "side bend": Exercise(_STAND, {"tilt": (15, 35), "twist": (-40, 40)}, balanced=True),
    "split squat": Exercise(
        {"thigh_l": (24, 30), "shank_l": (10, 16), "behind": (0.7, 0.82), "lift": 0.08, "foot_r": 45},
        {"thigh_l": (65, 90), "shank_l": (-22, -2), "lean": (0, 25), "foot_r": 65},
    ),
    "lunge": Exercise(
        {"behind": 0, "lift": 0},
        {
            "thigh_l": (65, 90),
            "shank_l": (-22, -2),
            "lean": (0, 25),
            "behind": (0.7, 0.95),
            "lift": 0.09,
            "foot_r": 62,
        },
    ),
    "side lunge": Exercise(
        {"spread_l": 22, "beside": 0.62},
        {"thigh_l": (55, 85), "shank_l": (-34, -24), "lean": (25, 45), "spread_l": (5, 12)},
    ),
    "one leg": Exercise(
        _ONE_LEG, {"thigh_r": (20, 90), "shank_r": (-70, -5), "tilt": (-8, 8)}, balanced=True
    ),
    "one-leg squat": Exercise(
        _ONE_LEG,
        {
            "thigh_l": (30, 75),
            "shank_l": (-38, -24),
            "lean": (15, 45),
            "thigh_r": (20, 90),
            "shank_r": (-110, -85),
        },
        balanced=True,
    ),
    "pistol": Exercise(
        {"spread_l": -6, "thigh_r": (35, 50), "shank_r": (25, 35)},
        {
            "thigh_l": (40, 90),
            "shank_l": (-38, -26),
            "lean": (20, 45),
            "thigh_r": (75, 90),
            "shank_r": (65, 75),
        },
        balanced=True,
    ),
    "one-leg hinge": Exercise(
        {"spread_l": -6, "thigh_r": -5, "shank_r": -45},
        {"thigh_l": (10, 25), "lean": (45, 85), "thigh_r": (-75, -40), "shank_r": (-95, -75), "foot_r": 90},
        balanced=True,
    ),
    "knee raise": Exercise({}, {"spread_l": -6, "thigh_r": (50, 100), "shank_r": (-25, 5)}, balanced=True),
    "kick": Exercise(
        {}, {"spread_l": -6, "thigh_r": (60, 95), "shank_r": (55, 90), "lean": (-15, 0), "foot_r": -40}
    ),
    "leg curl": Exercise({}, {"spread_l": -6, "thigh_r": (-15, 10), "shank_r": (-125, -70), "foot_r": 100}),
    "side leg raise": Exercise({}, {"spread_l": -7, "spread_r": (25, 55), "tilt": (-20, 0)}),
    "knee extension": Exercise(_SIT | {"shank": (-10, 5)}, {"shank_r": (55, 85), "foot_r": -55}, "pelvis"),
    "pull-up": Exercise(
        {"raise": (155, 172), "plane": (20, 70), "elbow": (5, 20), "shank": (-70, 0), "foot": 40, "bar": 1},
        {"raise": (25, 70), "elbow": (115, 140), "lean": (-15, 0), "thigh": (0, 25)},
        "wrist_l",
        arms=True,
        holdable=False,
    ),
    "push-up": Exercise(
        {"lean": 71, "thigh": -71, "shank": -71, "foot": 65, "raise": (68, 76), "elbow": 3},
        {
            "lean": 83,
            "thigh": -83,
            "shank": -83,
            "foot": 72,
            "raise": (0, 12),
            "elbow": (85, 95),
            "plane": (20, 70),
        },
        "toe_l",
        arms=True,
    ),
    "plank": Exercise(
        {"lean": (80, 83), "thigh": -81, "shank": -81, "foot": 70, "raise": (76, 86), "elbow": 90},
        {},
        "toe_l",
        arms=True,
    ),
    "sit-up": Exercise(_SUPINE | {"elbow": (90, 140), "raise": (20, 60)}, {"lean": (-65, -15)}, arms=True),
    "bridge": Exercise(
        _SUPINE, {"lean": -118, "thigh": (108, 112), "shank": (0, 8), "raise": -28}, arms=True
    ),
    "leg raise": Exercise(
        {"lean": -90, "thigh": 88, "shank": 88, "foot": -70, "raise": -5},
        {"thigh_r": (120, 165), "shank_r": (120, 150), "foot_r": -120},
        "pelvis",
        arms=True,
    ),
    "lying press": Exercise(
        _SUPINE | {"raise": (45, 80), "plane": (75, 88), "elbow": (85, 95)},
        {"raise": (82, 92), "plane": (0, 15), "elbow": 5},
        arms=True,
    ),
    "all fours": Exercise(
        {"lean": 77, "shank": -90, "foot": 150, "raise": (72, 80)},
        {"thigh_r": (-95, -60), "shank_r": (-170, -90)},
        "knee_l",
        arms=True,
    ),
    "prone leg curl": Exercise(
        {"lean": 90, "thigh": -87, "shank": -90, "foot": 150, "raise": (80, 130), "plane": 88},
        {"shank_r": (-200, -150), "foot_r": 210},
        "pelvis",
        arms=True,
    ),
    "side lying": Exercise(
        {"roll_over": -90, "tilt": 10, "raise": (40, 90), "elbow": 60},
        {"spread_r": (10, 45)},
        "pelvis",
        arms=True,
    ),
}

_HANG: Pose = {"raise": (0, 10), "plane": (50, 100), "elbow": (0, 12)}
_ANY_ARM: Pose = {"raise": (0, 150), "plane": (-20, 110), "elbow": (0, 130), "roll": (-70, 50)}
ARMS = {
    "hang": Exercise(_HANG, {}),
    "curl": Exercise(_HANG | {"roll": (-15, 25)}, {"elbow": (100, 150), "raise": (0, 25), "plane": (0, 40)}),
    "press": Exercise(
        {"raise": (50, 90), "plane": (20, 85), "elbow": (95, 125), "roll": (20, 75)},
        {"raise": (155, 175), "elbow": (5, 20)},
    ),
    "front raise": Exercise(_HANG | {"plane": (-5, 25)}, {"raise": (70, 165)}),
    "side raise": Exercise(_HANG | {"plane": (60, 95)}, {"raise": (65, 165)}),
    "row": Exercise(
        {"raise": (40, 75), "elbow": (3, 15)}, {"raise": (-40, -5), "elbow": (70, 100), "plane": (-25, 0)}
    ),
    "kickback": Exercise({"raise": (-30, 0), "elbow": (60, 95)}, {"elbow": (0, 15)}),
    "overhead extension": Exercise({"raise": (150, 175), "elbow": (5, 20)}, {"elbow": (90, 130)}),
    "punch": Exercise(
        {"raise": (10, 30), "elbow": (120, 145)}, {"raise": (75, 95), "elbow": (5, 20), "roll": (-60, 0)}
    ),
    "hold": Exercise(_ANY_ARM | {"raise": (0, 90)}, {}),
    "clasp": Exercise({"raise": (5, 45), "elbow": (80, 140), "roll": (-60, -20)}, {}),
    "on lap": Exercise({"raise": (5, 30), "elbow": (40, 70), "roll": (-40, 0)}, {}),
    "reach": Exercise(_ANY_ARM, _ANY_ARM),
}


class Performance(NamedTuple):
    positions: Array
    support: Support


def _drawn(given: Pose, random: np.random.Generator) -> dict[str, float]:
    angles: dict[str, float] = {}
    for name, value in given.items():
        number = random.uniform(*value) if isinstance(value, tuple) else value
        angles |= dict.fromkeys([f"{name}_l", f"{name}_r"] if name in _SIDED else [name], number)
    return angles


def _progress(time: Array, random: np.random.Generator, *, held: bool, restless: bool = False) -> Array:
    """0 at the start pose and 1 at the end, for repetitions with pauses; or one pose held."""
    if held:
        return np.full(len(time), random.choice([0.0, 1.0]))
    pace, pause = random.uniform(0.45, 2.0), random.choice([0.05, 0.3] if restless else [0.05, 0.4, 2.0])
    steps = np.tile([pause, pace, pause * random.uniform(0.1, 1), pace], len(time)) * random.uniform(
        0.7, 1.3, 4 * len(time)
    )
    knots = np.cumsum(steps) - random.uniform(0.5, 1.5) * steps[:4].sum()
    return ramp(np.interp(time, knots, np.tile([0, 1, 1, 0], len(time))), 0, 1)


def _angles(exercise: Exercise, progress: Array, random: np.random.Generator) -> dict[str, Array]:
    start = _drawn(exercise.start, random)
    end = start | _drawn(exercise.end, random)
    return {name: start.get(name, 0) + progress * (end[name] - start.get(name, 0)) for name in end}


def _balanced(angles: dict[str, Array], share: Array | float) -> dict[str, Array]:
    """The angles with trunk and legs leaning so that the weight is over the middle of the left foot."""
    for _ in range(3):
        at = by_name(pose(angles))
        ahead = share * (centre_of_mass(at)[:, 2] - at["ankle_l"][:, 2] - 0.04)
        for name, degrees_a_metre in (
            ("lean", -90),
            ("shank_l", 45),
            ("shank_r", 45),
            ("thigh_l", 45),
            ("thigh_r", 45),
        ):
            angles[name] = angles.get(name, 0) + degrees_a_metre * ahead
    return angles


def _plumb(angles: dict[str, Array], arms: str) -> None:
    """Let loose arms, or rowing forearms, hang from the vertical and not from the trunk."""
    lean = np.maximum(angles["lean"], 0)
    for side in "lr":
        if arms == "hang":
            upright = float(lean.max() < 12)
            angles[f"raise_{side}"] = angles[f"raise_{side}"] * (0.3 + 0.7 * upright) + lean * (1 - upright)
            angles[f"plane_{side}"] = angles[f"plane_{side}"] * upright
        elif lean.mean() > 30:
            angles[f"raise_{side}"] = angles[f"raise_{side}"] + np.min(lean - angles[f"raise_{side}"])
            angles[f"elbow_{side}"] = lean - angles[f"raise_{side}"] + 5


def perform(
    legs: str,
    arms: str,
    random: np.random.Generator,
    *,
    seconds: float,
    rate: float,
    held: bool | None = None,
) -> Performance:
    """One person's version of an exercise of LEGS, with one of ARMS where it leaves them free."""
    time = np.arange(round(seconds * rate)) / rate
    exercise = LEGS[legs]
    held = exercise.holdable and random.random() < 0.15 if held is None else held
    slowed = time / (1.6 if legs in ("sit to stand", "lunge", "bent over") else 1)
    progress = _progress(slowed, random, held=held, restless=not exercise.holdable)
    angles = _angles(exercise, progress, random)
    if not exercise.arms:
        own_time = _progress(time, random, held=held) if legs in ("stand", "sit", "bent over") else progress
        moving = _angles(ARMS[arms], own_time, random)
        if random.random() < 0.4:
            other = ARMS[random.choice([arms, "hang", "hang"])]
            right = _angles(other, 1 - own_time, random)
            moving = {k: v for k, v in moving.items() if k[-2:] != "_r"} | {
                k: v for k, v in right.items() if k[-2:] == "_r"
            }
        angles |= moving
    seat, bar = (angles.get(name, 0 * time) for name in ("seat", "bar"))
    if legs == "sit to stand":
        # The trunk swings forward to bring the weight over the feet before the seat is left.
        folded = ramp(progress, 0, 0.85)
        for name in ("thigh_l", "thigh_r", "shank_l", "shank_r"):
            angles[name] = angles[name] * folded / np.maximum(progress, 1e-6)
        swing = ramp(progress, 0, 0.65) * ramp(progress, 1, 0.75)
        angles["lean"] = angles["lean"] * (1 - swing) + random.uniform(30, 48) * swing
        for name in ("shank_l", "shank_r"):
            angles[name] += (-25 - angles[name].min()) * swing
        seat = ramp(progress, 0.76, 0.86)
    if legs == "lunge":
        angles["lift"] += 0.12 * np.sin(np.pi * ramp(progress, 0, 0.65))
        angles["behind"] *= ramp(progress, 0, 0.65) / np.maximum(progress, 1e-6)
    for name in ("lean", "tilt", "raise_l", "raise_r", "elbow_l", "elbow_r"):
        angles[name] = angles.get(name, 0) + smooth(time, random.normal(0, 4, len(time)), 0.4)
    if exercise.balanced or legs == "sit to stand":
        angles = _balanced(angles, ramp(progress, 0.95, 0.55) if legs == "sit to stand" else 1.0)
    if not exercise.arms and arms in ("hang", "row"):
        _plumb(angles, arms)
    positions = pose(angles, exercise.anchor)
    return Performance(mirror(positions) if random.random() < 0.5 else positions, Support(seat, bar))
