import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.geometry import mirror
from sinewy.kinematics.repetitions import find_repetitions

LEFT_SIDE = {
    "shoulder": (0.18, 1.45, 0), "elbow": (0.18, 1.15, 0), "wrist": (0.18, 0.9, 0), "hip": (0.1, 0.92, 0),
    "knee": (0.1, 0.5, 0), "ankle": (0.1, 0.08, 0), "heel": (0.1, 0.02, -0.05), "toe": (0.1, 0.02, 0.16),
}  # fmt: skip
STANDING = {"pelvis": (0, 0.92, 0), "neck": (0, 1.45, 0), "head": (0, 1.62, 0), "nose": (0, 1.6, 0.1)}
STANDING |= {
    f"{joint}_{s}": (x * sign, y, z)
    for joint, (x, y, z) in LEFT_SIDE.items()
    for s, sign in (("l", 1), ("r", -1))
}
FOOT = ("heel_l", "toe_l")
UPPER_BODY = (
    "neck",
    "head",
    "nose",
    *(f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist") for side in "lr"),
)
# The person faces +z. Each entry: the pivot, what moves, and the axis that makes the angle positive.
MOVES = {
    "knee_flexion_l": ("knee_l", ("ankle_l", *FOOT), (1, 0, 0)),
    "elbow_flexion_l": ("elbow_l", ("wrist_l",), (-1, 0, 0)),
    "ankle_dorsiflexion_l": ("ankle_l", FOOT, (-1, 0, 0)),
    "hip_flexion_l": ("hip_l", ("knee_l", "ankle_l", *FOOT), (-1, 0, 0)),
    "hip_abduction_l": ("hip_l", ("knee_l", "ankle_l", *FOOT), (0, 0, 1)),
    "shoulder_flexion_l": ("shoulder_l", ("elbow_l", "wrist_l"), (-1, 0, 0)),
    "shoulder_abduction_l": ("shoulder_l", ("elbow_l", "wrist_l"), (0, 0, 1)),
    "trunk_flexion": ("pelvis", UPPER_BODY, (1, 0, 0)),
    "trunk_side_bend": ("pelvis", UPPER_BODY, (0, 0, -1)),
    "trunk_rotation": ("pelvis", UPPER_BODY, (0, 1, 0)),
}


def posed(name, degrees):
    pivot, moved, axis = MOVES[name]
    points = np.array([STANDING[joint] for joint in BODY.joints], float)
    turn = Rotation.from_rotvec(np.radians(degrees) * np.array(axis))
    points[BODY.index(*moved)] = turn.apply(points[BODY.index(*moved)] - STANDING[pivot]) + STANDING[pivot]
    return points


def angles_of(points):
    return joint_angles(Motion(np.zeros(1), points[None]))


def test_standing_straight_is_zero():
    assert angles_of(posed("knee_flexion_l", 0)).values == pytest.approx(0, abs=1e-6)


@given(st.sampled_from(list(MOVES)), st.floats(1, 85), st.floats(0, 360))
def test_each_angle_reads_its_own_movement_whichever_way_the_person_faces(name, degrees, heading):
    points = Rotation.from_euler("y", heading, degrees=True).apply(posed(name, degrees))
    assert angles_of(points)[name][0] == pytest.approx(degrees, abs=1e-4)
    if name.endswith("_l"):
        assert angles_of(mirror(points))[name[:-1] + "r"][0] == pytest.approx(degrees, abs=1e-4)


def test_an_arm_overhead_keeps_counting():
    assert angles_of(posed("shoulder_abduction_l", 170))["shoulder_abduction_l"][0] == pytest.approx(170)


@given(st.integers(1, 12), st.floats(1, 4), st.sampled_from([5, 30, 120]), st.booleans())
def test_repetitions_are_counted_through_noise_from_either_end(count, period, rate, starts_bent):
    time = np.arange(int((count * period + 2) * rate)) / rate
    angle = 45 - 45 * np.cos(2 * np.pi * (time - 1).clip(0, count * period) / period)
    angle += np.random.default_rng(count).normal(0, 2, len(time))
    found = find_repetitions(time, 100 - angle if starts_bent else angle)
    assert [r.peak for r in found] == pytest.approx(
        1 + period * (np.arange(count) + 0.5), abs=0.15 * period + 0.1
    )


def test_sway_is_no_repetition():
    time = np.arange(300) / 30
    assert find_repetitions(time, 10 + 6 * np.sin(3 * time)) == []
