import numpy as np
import pytest

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.io.profile import read_profile, write_profile
from sinewy.io.store import write_store
from sinewy.muscles.calibrate import calibrate
from sinewy.muscles.estimate import estimate
from sinewy.train.muscles.exercises import perform

NAMES = ("quadriceps_l", "quadriceps_r", "biceps_l")


@pytest.fixture(scope="module")
def squats():
    positions = perform("squat", "hang", np.random.default_rng(2), seconds=40, rate=30, held=False).positions
    return Motion(np.arange(len(positions)) / 30, positions)


def emg_of(motion, lag=0.0, unit=1.0):
    """A person whose left quadriceps does half the work of the right, with a dead biceps electrode."""
    usual = estimate(motion).values.select(*NAMES).values
    noise = np.random.default_rng(0).normal(0, 1, usual.shape)
    return Signal(motion.time + lag, unit * (5 + usual * [100, 200, 0] + noise), NAMES)


@pytest.mark.parametrize(("lag", "unit"), [(0, 1), (0.8, 1e-6), (-0.5, 1e3)])
def test_a_profile_learns_the_person_whatever_the_unit_and_lag(squats, lag, unit):
    profile = calibrate(squats, emg_of(squats, lag, unit))
    assert profile.summary["lag_s"] == pytest.approx(lag)
    personal = estimate(squats, profile=profile).values
    assert personal["quadriceps_l"].mean() / personal["quadriceps_r"].mean() == pytest.approx(0.5, abs=0.03)
    expected = profile.rest + profile.full_scale * personal.select(*profile.names).values
    np.testing.assert_allclose(expected / unit, emg_of(squats).select(*profile.names).values, atol=5)
    for untouched in ("biceps_l", "glutes_l"):
        np.testing.assert_allclose(personal[untouched], estimate(squats).values[untouched])


def test_emg_that_cannot_calibrate_is_refused(squats):
    emg = emg_of(squats)
    for bad, cause in (
        (Signal(emg.time, emg.values, ("a", "b", "c")), "named after a muscle"),
        (Signal(emg.time + 35, emg.values, NAMES), "needs 10 s"),
        (emg.select("biceps_l"), "follows the movement"),
        (Signal(emg.time, 0 * emg.values, NAMES), "follows the movement"),
    ):
        with pytest.raises(SinewyError, match=cause):
            calibrate(squats, bad)


def test_a_profile_survives_its_file(squats, tmp_path):
    profile = calibrate(squats, emg_of(squats))
    write_profile(tmp_path / "a.profile", profile)
    again = read_profile(tmp_path / "a.profile")
    assert again.summary == profile.summary
    np.testing.assert_array_equal(*(estimate(squats, profile=one).values.values for one in (profile, again)))


def test_version_one_opens_and_damage_is_named(tmp_path):
    path, curves = (
        tmp_path / "a.profile",
        {"gain": [2.0], "exponent": [1.0], "top": [0.3], "rest": [0.0], "full_scale": [1.0]},
    )
    write_store(path, "profile", 1, curves, {"names": ["biceps_l"]})
    assert read_profile(path).personal(
        np.array([0.2, 0.2]), ("biceps_r", "biceps_l")
    ).tolist() == pytest.approx([0.2, 0.4])
    heavy = read_profile(path).personal(np.array([[0.65], [1.0]]), ("biceps_l",))
    assert heavy.ravel().tolist() == pytest.approx([0.8, 1.0])
    for damage in ({"gain": [np.nan]}, {"exponent": [-1.0]}, {"rest": [0.0, 1.0]}):
        write_store(path, "profile", 1, curves | damage, {"names": ["biceps_l"]})
        with pytest.raises(SinewyError, match="damaged"):
            read_profile(path)
