import numpy as np
import pytest
from exercises import exercise
from hypothesis import given
from hypothesis import strategies as st

from sinewy.core.skeleton import BODY
from sinewy.muscles.reposing import HANDLES, planted, repose, steadied

PARENTS, CHILDREN = np.array([BODY.index(*bone) for bone in BODY.bones]).T
FEET = BODY.index("ankle_l", "ankle_r", "heel_l", "heel_r", "toe_l", "toe_r")


def bone_lengths(positions):
    return np.linalg.norm(positions[:, PARENTS] - positions[:, CHILDREN], axis=2)


def shifted(positions, seed, size=0.3):
    shifts = np.random.default_rng(seed).normal(0, size, (len(positions), len(HANDLES), 3))
    rests = planted(positions, 30)
    return steadied(np.arange(len(positions)) / 30, positions, repose(positions, shifts, rests), rests)


@given(st.sampled_from(["squat", "stand", "kick", "lunge", "push-up", "sit"]), st.integers(0, 999))
def test_bones_keep_their_length(legs, seed):
    positions = exercise(legs, "curl", seconds=1, seed=seed).positions
    moved = shifted(positions, seed)
    assert np.abs(moved - positions).max() > 0.05
    np.testing.assert_allclose(bone_lengths(moved), bone_lengths(positions), atol=1e-6)


@given(st.sampled_from(["squat", "stand", "hinge"]), st.integers(0, 999))
def test_planted_feet_stay_put(legs, seed):
    positions = exercise(legs, seconds=1, seed=seed).positions
    np.testing.assert_allclose(shifted(positions, seed)[:, FEET], positions[:, FEET], atol=1e-3)


def test_a_tiny_shift_is_a_tiny_change():
    positions = exercise("lunge", "press").positions
    assert np.abs(shifted(positions, 0, 1e-7) - positions).max() < 1e-3


def test_straight_knees_bend_forwards():
    positions = exercise("stand", seconds=1).positions
    shifts = np.zeros((len(positions), len(HANDLES), 3))
    shifts[:, 0, 1] = -0.15
    moved = repose(positions, shifts, planted(positions, 30))
    assert ((moved - positions)[:, BODY.index("knee_l", "knee_r"), 2] > 0.12).all()


@pytest.mark.parametrize(
    "unseen", [("wrist_l",), ("knee_l", "knee_r", "ankle_l", "ankle_r"), ("nose", "heel_l")]
)
def test_unseen_joints_stay_unseen_and_no_others_are_lost(unseen):
    positions = exercise(seconds=1).positions.copy()
    positions[:, BODY.index(*unseen)] = np.nan
    np.testing.assert_array_equal(np.isnan(shifted(positions, 0)), np.isnan(positions))
