import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import nnls

from sinewy.core.motion import Motion
from sinewy.kinematics.geometry import by_name, mirror
from sinewy.kinematics.mass import MASSES
from sinewy.muscles.burden import Burden
from sinewy.muscles.dynamics import GRAVITY, joint_loading
from sinewy.muscles.names import MIRROR_ORDER, columns
from sinewy.muscles.physics import RATE, simulate
from sinewy.muscles.sharing import least_effort
from sinewy.train.muscles.exercises import LEGS, perform
from sinewy.train.muscles.puppet import FORWARD, pose


def held(**angles):
    return pose({name: np.full(20, float(degrees)) for name, degrees in angles.items()})


def loading(positions, **burden):
    return joint_loading(
        by_name(positions), np.tile(FORWARD, (len(positions), 1)), Burden(**burden), RATE, None
    )


def test_the_segments_make_one_body():
    assert sum(share for *_, share in MASSES) == pytest.approx(1)


def test_a_weight_in_a_level_forearm_adds_weight_times_lever():
    bare, laden = (
        loading(held(elbow_r=90), load=load, load_at="hand_r").moments["elbow_r"][10] for load in (0, 10)
    )
    assert np.linalg.norm(laden - bare) == pytest.approx(10 * GRAVITY * 1.25 * 0.25)


def test_one_leg_carries_the_body_and_the_other_hangs():
    forces = loading(held(spread_l=-6, thigh_r=60), mass=80).forces
    assert forces["ankle_l"][10, 1] == pytest.approx(-80 * GRAVITY * (1 - 0.0145), rel=0.01)
    assert forces["ankle_r"][10, 1] == pytest.approx(80 * GRAVITY * 0.0145, rel=0.01)


@given(st.integers(0, 1000))
def test_least_effort_agrees_with_a_general_solver(seed):
    random = np.random.default_rng(seed)
    leverage, moments = random.normal(0, 40, (9, 3)), random.normal(0, 30, 3)
    expected, _ = nnls(np.vstack([leverage.T / 4, np.eye(9)]), np.r_[moments / 4, np.zeros(9)])
    np.testing.assert_allclose(least_effort(leverage[None], moments[None])[0], expected, atol=1e-6)


def test_a_chair_and_a_bar_are_found_from_motion_alone():
    def mean(legs, muscle):
        positions = perform(
            legs, "hang", np.random.default_rng(0), seconds=6, rate=RATE, held=False
        ).positions
        return simulate(Motion(np.arange(len(positions)) / RATE, positions)).values[:, columns(muscle)].mean()

    assert mean("sit", "quadriceps") < 0.03
    assert mean("squat", "quadriceps") > 0.15
    assert mean("pull-up", "latissimus") > 0.3


@pytest.mark.parametrize("legs", LEGS)
def test_every_exercise_is_taught_alike_on_both_sides(legs):
    positions = perform(legs, "reach", np.random.default_rng(1), seconds=2, rate=RATE).positions
    one, other = (
        simulate(Motion(np.arange(80) / RATE, given)).values for given in (positions, mirror(positions))
    )
    assert ((one >= 0) & (one <= 1)).all()
    np.testing.assert_allclose(one, other[:, MIRROR_ORDER], atol=1e-4)
