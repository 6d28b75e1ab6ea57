"""What a physiotherapist would check, on clean motion and on one camera's."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from walker import without

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.kinematics.filters import interpolate
from sinewy.kinematics.geometry import UP, mirror
from sinewy.muscles.estimate import estimate
from sinewy.muscles.names import ARM_COLUMNS, LEG_COLUMNS, MIRROR_ORDER, MUSCLES, PHYSICS_ONLY, columns
from sinewy.train.muscles.camera import one_camera
from sinewy.train.muscles.exercises import perform
from sinewy.train.muscles.puppet import pose, turn
from sinewy.workflows.load import load_motion

RATE = 20
TIME = np.arange(9 * RATE) / RATE
ONES = np.ones_like(TIME)
SWING = (1 - np.cos(2 * np.pi * TIME / 3)) / 2
MOVES = {
    "stand": {"elbow_l": 5 * ONES, "elbow_r": 5 * ONES},
    "sit": {"thigh_l": 88 * ONES, "thigh_r": 88 * ONES},
    "curl": {"elbow_r": 5 + 120 * SWING},
    "squat": {
        "thigh_l": 85 * SWING,
        "thigh_r": 85 * SWING,
        "shank_l": -32 * SWING,
        "shank_r": -32 * SWING,
        "lean": 40 * SWING,
    },
    "left leg": {"thigh_l": 55 * SWING, "shank_l": -30 * SWING, "lean": 28 * SWING, "spread_l": -6 * ONES}
    | {"thigh_r": 20 + 30 * SWING, "shank_r": -90 * ONES, "foot_r": 80 * ONES},
}
either_source = pytest.mark.parametrize(
    "camera", [None, 1, 2, 3], ids=["clean", "camera 1", "camera 2", "camera 3"]
)


@cache
def move(name, camera=None):
    positions = pose(MOVES[name])
    if camera:
        positions = one_camera(positions[None], np.random.default_rng(camera), np.array([0.8]))[0]
    return Motion(TIME, positions)


def values(motion, **options):
    return estimate(motion, **options).values.values


def peak(motion, muscle, **options):
    return np.percentile(estimate(motion, **options).values[muscle], 95)


@either_source
def test_standing_still_is_near_zero(camera):
    standing = values(move("stand", camera)).mean(axis=0)
    assert standing[:8].max() < 0.08
    assert standing.max() < 0.15


@either_source
def test_a_chair_rests_the_quadriceps(camera):
    assert values(move("sit", camera))[:, columns("quadriceps")].mean() < 0.08


def test_a_held_squat_is_not_a_chair():
    held = Motion(TIME, np.repeat(move("squat").positions[[30]], len(TIME), axis=0))
    assert values(held)[:, columns("quadriceps")].mean() > 0.3


@either_source
def test_a_curl_loads_that_biceps_and_not_the_legs(camera):
    curl = move("curl", camera)
    assert peak(curl, "biceps_r") > max(0.1, 2 * peak(curl, "biceps_l"))
    assert values(curl)[:, columns("quadriceps", "hamstrings")].mean() < 0.06


@either_source
def test_the_quadriceps_peak_near_the_bottom_of_a_squat(camera):
    quadriceps = estimate(move("squat", camera)).values["quadriceps_r"]
    middle = (TIME >= 3) & (TIME < 6)
    assert np.average(TIME[middle], weights=quadriceps[middle] ** 4) == pytest.approx(4.5, abs=0.25)
    assert quadriceps.max() > 0.35
    assert quadriceps[3 * RATE] < 0.12


@either_source
def test_a_one_legged_squat_loads_the_standing_leg(camera):
    motion = move("left leg", camera)
    assert peak(motion, "quadriceps_l") > max(0.35, 3 * peak(motion, "quadriceps_r"))


@pytest.mark.parametrize(
    ("legs", "arms", "load", "working", "idle"),
    [
        ("pull-up", "hang", 0, "latissimus", "quadriceps"),
        ("push-up", "hang", 0, "triceps", "hamstrings"),
        ("sit-up", "hang", 0, "abdominals", "back_extensors"),
        ("hinge", "hang", 0, "back_extensors", "quadriceps"),
        ("calf raise", "hang", 0, "calves", "quadriceps"),
        ("leg curl", "hang", 0, "hamstrings", "biceps"),
        ("stand", "side raise", 6, "deltoids", "quadriceps"),
        ("bent over", "row", 20, "latissimus", "pectorals"),
    ],
)
def test_an_exercise_works_the_muscle_it_is_known_for(legs, arms, load, working, idle):
    positions = perform(legs, arms, np.random.default_rng(7), seconds=9, rate=RATE, held=False).positions
    peaks = np.percentile(values(Motion(TIME, positions), load=load), 95, axis=0)
    assert peaks[columns(working)].max() > max(0.15, 2 * peaks[columns(idle)].max())


def test_mirrored_motion_swaps_sides_exactly():
    motion = move("left leg", 1)
    mirrored = replace(motion, positions=mirror(motion.positions))
    swapped = values(mirrored, load=5, load_at="hand_r")[:, MIRROR_ORDER]
    np.testing.assert_allclose(swapped, values(motion, load=5, load_at="hand_l"), atol=1e-4)


@given(st.floats(-180, 180), st.floats(0.6, 1.2), st.floats(-20, 20))
def test_heading_size_and_place_change_nothing(heading, size, place):
    motion = move("squat", 1).frames(slice(60))
    moved = replace(motion, positions=size * turn(motion.positions, UP, np.array(heading)) + place)
    np.testing.assert_allclose(values(moved), values(motion), atol=2e-3)


@pytest.mark.parametrize(("rate", "tolerance"), [(5, 0.015), (12, 0.005), (29.97, 0.005), (250, 0.005)])
def test_the_frame_rate_changes_little(rate, tolerance):
    squat, time = move("squat"), np.arange(0, TIME[-1], 1 / rate)
    other = values(Motion(time + 100, interpolate(TIME, squat.positions, time)))
    assert np.abs(other - interpolate(TIME, values(squat), time)).mean() < tolerance


def test_windows_leave_no_seams_and_the_newest_frames_are_right():
    squat = move("squat")
    whole = values(squat)
    assert np.abs(np.diff(whole, 2, axis=0)).max() < 0.06
    assert np.abs(values(squat.frames(slice(23, None))) - whole[23:])[8:].max() < 0.06
    newest = [values(squat.frames(slice(end - 60, end)))[-3] - whole[end - 3] for end in range(60, 120, 7)]
    assert np.abs(newest).mean() < 0.02


def test_mass_and_load_raise_the_muscles_that_bear_them():
    squat, curl = move("squat"), move("curl")
    assert (
        peak(squat, "quadriceps_l", mass=50)
        < peak(squat, "quadriceps_l")
        < peak(squat, "quadriceps_l", mass=110)
    )
    assert peak(squat, "quadriceps_l", load=50, load_at="back") > peak(squat, "quadriceps_l") + 0.1
    assert peak(squat, "biceps_l", load=50, load_at="back") < peak(squat, "biceps_l") + 0.03
    assert peak(curl, "biceps_r", load=8, load_at="hand_r") > peak(curl, "biceps_r") + 0.4
    assert peak(curl, "biceps_r", load=8, load_at="hand_l") == pytest.approx(peak(curl, "biceps_r"))
    assert peak(curl, "biceps_r", load=10, mass=100) < peak(curl, "biceps_r", load=10, mass=55)


@pytest.mark.parametrize(
    "hidden", [("knee", "ankle", "toe", "heel"), ("pelvis", "hip", "knee", "ankle", "toe", "heel")]
)
def test_a_curl_with_the_legs_out_of_view(hidden):
    result = estimate(without(move("curl", 1), *hidden))
    assert np.isnan(result.values.values[:, LEG_COLUMNS]).all()
    assert np.abs(result.values.values - values(move("curl", 1)))[:, ARM_COLUMNS].mean() < 0.02
    assert any("leg's muscles are empty" in note for note in result.summary["notes"])


def test_a_squat_without_arms_feet_or_head():
    partial = values(without(move("squat"), "elbow", "wrist", "toe", "heel", "head", "nose"))
    assert np.isnan(partial[:, ARM_COLUMNS]).all()
    assert np.abs(partial - values(move("squat")))[:, columns("quadriceps")].mean() < 0.04


@pytest.mark.parametrize("rate", [20, 30, 61])
def test_a_short_gap_is_filled_and_a_long_one_stays_empty(rate):
    positions = move("squat").positions.copy()
    positions[20:23] = positions[101:131] = np.nan
    empty = np.isnan(values(Motion(np.arange(len(TIME)) / rate, positions))).any(axis=1)
    assert np.flatnonzero(empty).tolist() == list(range(101, 131))


@pytest.mark.parametrize("frames", [1, 2, 5, 65])
def test_any_length(frames):
    result = estimate(move("squat").frames(slice(30, 30 + frames)))
    assert result.values.values.shape == (frames, len(MUSCLES))
    assert result.values["quadriceps_l"][0] > 0.25
    assert (result.low.values >= 0).all() and (result.high.values <= 1).all()
    assert (result.low.values <= result.values.values).all() and (
        result.values.values < result.high.values
    ).all()
    assert result.summary["physics_only"] == list(PHYSICS_ONLY)


def test_the_band_widens_on_unfamiliar_movement():
    squat = move("squat")
    usual = estimate(squat)
    upside_down = estimate(
        replace(squat, positions=turn(squat.positions, np.array([0, 0, 1.0]), np.array(150)))
    )
    assert usual.summary["quality"]["unfamiliarity"] < 0.1
    assert upside_down.summary["quality"]["unfamiliarity"] > 0.5
    wide, narrow = ((result.high.values - result.values.values).mean() for result in (upside_down, usual))
    assert wide > 2 * narrow
    assert any("unlike" in note for note in upside_down.summary["notes"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"mass": 0}, "mass"),
        ({"mass": np.nan}, "mass"),
        ({"load": -1}, "load"),
        ({"load_at": "head"}, "hands"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(SinewyError, match=cause):
        estimate(move("stand"), **options)


def test_motion_that_cannot_give_muscles_is_refused():
    stand = move("stand")
    with pytest.raises(SinewyError, match="3D"):
        estimate(Motion(TIME, stand.positions[..., :2], unit="px"))
    with pytest.raises(SinewyError, match="in view"):
        estimate(without(stand, "pelvis", "hip", "shoulder"))
    with pytest.raises(SinewyError, match="in view"):
        estimate(Motion(TIME, 0 * stand.positions))
    for time in (1000 * TIME, np.r_[TIME[:-1], 1e9]):
        with pytest.raises(SinewyError, match="a frame a second"):
            estimate(Motion(time, stand.positions))


def test_filmed_squats_at_five_frames_a_second(data):
    result = estimate(load_motion(data / "video/pose_squats.mp4")).values
    quadriceps = result.select("quadriceps_l", "quadriceps_r").values
    assert (quadriceps[[10, 33, 59]] > 0.3).all()
    assert (quadriceps[[21, 46]] < 0.1).all()
    assert quadriceps[:, 0].mean() == pytest.approx(quadriceps[:, 1].mean(), rel=0.25)


def test_a_filmed_chair_rests_the_quadriceps_and_rising_works_them(data):
    result = estimate(load_motion(data / "video/bodypose3d_sit_to_stand.mp4")).values
    time, quadriceps = result.time, result["quadriceps_r"]
    assert quadriceps[(time > 3.2) & (time < 4.2)].max() < 0.1
    assert quadriceps[(time > 4.6) & (time < 5.6)].max() > 0.3
