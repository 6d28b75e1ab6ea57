"""The motion that the teacher labels: motion capture, 3D dances and generated exercises."""

import zlib
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.kinematics.geometry import angle_between, square_to, unit
from sinewy.muscles import physics
from sinewy.muscles.contact import Support
from sinewy.train.mocap import read_clips
from sinewy.train.muscles.exercises import ARMS, LEGS, perform
from sinewy.train.settings import Settings

_GENERATED = 1500
_GENERATED_SECONDS = 7.0
# The teacher knows of no ladder or climbing frame.
_UNSUPPORTED = ("climb", "playground")
# How many times more often than the other exercises.
_COMMON = {
    "stand": 12,
    "sit": 4,
    "squat": 3,
    "sit to stand": 3,
    "bent over": 2,
    "one leg": 2,
    "lunge": 2,
    "calf raise": 2,
    "upright squat": 2,
}


@dataclass(frozen=True, eq=False)
class Take:
    """One recording. `group` is mocap, dance or exercise; `support` is known for exercises alone."""

    name: str
    group: str
    held_out: bool
    motion: Motion
    support: Support | None = None


def _straightened(motion: Motion) -> Motion:
    """The captured rigs' knees and elbows stay bent by up to 15° when the person's are straight."""
    positions = motion.positions.copy()
    for limb in (("hip", "knee", "ankle"), ("shoulder", "elbow", "wrist")):
        for side in "lr":
            root, joint, end = (positions[:, BODY.joints.index(f"{name}_{side}")] for name in limb)
            flexion = angle_between(joint - root, end - joint)
            excess = np.clip(np.percentile(flexion, 3) - 4, 0, 15) * np.clip(1.2 - flexion / 100, 0, 1)
            bulge = square_to(joint - root, unit(end - root))
            joint -= bulge * np.minimum(excess / np.maximum(flexion, 1), 1)[:, None]
    return replace(motion, positions=positions)


def _recorded(settings: Settings) -> list[Take]:
    takes = []
    for row, motion in read_clips(settings.dataset("mocap")):
        if float(row["max_joint_speed_mps"]) < 15 and not any(
            word in row["description"] for word in _UNSUPPORTED
        ):
            held_out = bool(row["subject"]) and zlib.crc32(row["subject"].encode()) % 8 == 0
            takes.append(
                Take(f"{row['file']}: {row['description']}", "mocap", held_out, _straightened(motion))
            )
    for row, motion in read_clips(settings.dataset("dance")):
        if motion.dims == 3:
            takes.append(Take(row["file"], "dance", row["split"] == "test", motion))
    return takes


def _generated(seed: int) -> list[Take]:
    takes = []
    kinds = cycle([name for name in LEGS for _ in range(_COMMON.get(name, 1))])
    for index in range(_GENERATED):
        random, legs = np.random.default_rng([seed, index]), next(kinds)
        usual = (
            ["row", "row", "kickback", "hang"] if legs == "bent over" else ["hang", "hang", "curl", "clasp"]
        )
        arms = str(random.choice([*ARMS, *usual, *usual]))
        positions, support = perform(legs, arms, random, seconds=_GENERATED_SECONDS, rate=physics.RATE)
        motion = Motion(np.arange(len(positions)) / physics.RATE, positions)
        name = legs if LEGS[legs].arms else f"{legs}, arms {arms}"
        takes.append(Take(name, "exercise", index % 11 == 10, motion, support))
    return takes


def load_corpus(settings: Settings) -> list[Take]:
    """Every take. Held out: an eighth of the captured people, the test dances, some generated performers."""
    return _recorded(settings) + _generated(settings.seed)
