from dataclasses import replace

import av
import numpy as np
import pytest
from exercises import exercise

import sinewy
from sinewy.core.skeleton import BODY
from sinewy.io.npz import read_npz, write_npz
from sinewy.muscles.editing import scaled, stitched
from sinewy.muscles.physics import simulate
from sinewy.muscles.reposing import HANDLES, handles

FEET = BODY.index("ankle_l", "ankle_r", "toe_l", "toe_r")


def test_a_factor_of_one_returns_the_motion_exactly(cli, tmp_path):
    motion = exercise()
    write_npz(tmp_path / "in.npz", motion)
    assert (
        cli("edit", tmp_path / "in.npz", "--scale", "quadriceps,biceps_l=1", "-o", tmp_path / "e.npz").code
        == 0
    )
    np.testing.assert_array_equal(read_npz(tmp_path / "e.npz").positions, motion.positions)


def test_scaling_multiplies_what_is_above_the_minimum():
    np.testing.assert_allclose(scaled(np.array([0.1, 0.2, np.nan, 0.6]), 3), [0.1, 0.4, np.nan, 1])


def test_a_shorter_recording_is_stitched_in_again():
    other = np.arange(11) / 10
    np.testing.assert_allclose(stitched(np.array([5, 5.5, 6.6]), 2 + other, other), [0, 0.5, 0.5])


@pytest.mark.parametrize(
    ("legs", "arms", "muscle"),
    [
        ("half squat", "hang", "quadriceps_l"),
        ("stand", "side raise", "deltoids_l"),
        ("hinge", "hang", "back_extensors"),
    ],
)
@pytest.mark.parametrize("factor", [0.5, 2])
def test_the_muscle_changes_the_asked_way_and_the_feet_stay(legs, arms, muscle, factor):
    motion = exercise(legs, arms, seconds=5)
    edit = sinewy.edit_motion(motion, scale={muscle.removesuffix("_l"): factor})
    way = np.sign(factor - 1)
    assert (
        way * (edit.reached[muscle] - edit.before[muscle]).mean()
        > 0.1 * (edit.before[muscle] - edit.before[muscle].min()).mean()
    )
    assert way * (simulate(edit)[muscle] - simulate(motion)[muscle]).mean() > 0
    np.testing.assert_allclose(edit.positions[:, FEET], motion.positions[:, FEET], atol=1e-3)


@pytest.mark.parametrize(
    ("muscle", "kept"), [("quadriceps", ("wrist_l", "wrist_r")), ("biceps_l", ("pelvis", "neck", "wrist_r"))]
)
def test_other_limbs_are_left_alone(muscle, kept):
    motion = exercise("half squat", "curl", seconds=4)
    after, before = (
        handles(one.positions) for one in (sinewy.edit_motion(motion, scale={muscle: 0.5}), motion)
    )
    changes = dict(
        zip(
            HANDLES,
            np.abs(np.linalg.norm(after, axis=2) - np.linalg.norm(before, axis=2)).max(axis=0),
            strict=True,
        )
    )
    assert max(changes[handle] for handle in kept) < 1e-3 < 0.01 < max(changes.values())


def test_stitching_a_squats_quadriceps_makes_a_stander_squat():
    standing, squats = exercise("stand"), exercise()
    edit = sinewy.edit_motion(standing, stitch={"quads": squats})
    assert np.corrcoef(edit["pelvis"][:, 1], squats["pelvis"][:, 1])[0, 1] > 0.7
    assert np.ptp(edit["pelvis"][:, 1]) > 0.1


def test_the_recommended_motion_is_placed_in_the_picture():
    motion = exercise("half squat", seconds=3)
    camera = np.array([[200, 0], [0, -300], [220, 0]])
    edit = sinewy.edit_motion(
        replace(motion, pixels=motion.positions @ camera + 500), scale={"quadriceps": 2}
    )
    np.testing.assert_allclose(edit.pixels, edit.positions @ camera + 500, atol=1)


def test_a_gap_stays_a_gap():
    motion = exercise()
    motion.positions[90:130] = np.nan
    np.testing.assert_array_equal(sinewy.edit_motion(motion, scale={"quadriceps": 2}).seen, motion.seen)


def test_four_panels(tmp_path):
    sinewy.edit_motion(
        exercise(seconds=1.1), [tmp_path / "e.mp4", tmp_path / "e.png"], scale={"quadriceps": 3}
    )
    with av.open(tmp_path / "e.mp4") as video:
        picture = list(video.decode(video=0))[-1].to_ndarray(format="rgb24").astype(int)
    left, right = np.hsplit(picture[len(picture) // 2 + 50 :], 2)
    assert right[..., 1].sum() < left[..., 1].sum()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "--scale"),
        (("--scale", "wings=2"), "no muscle 'wings'"),
        (("--scale", "quadriceps"), "MUSCLE=FACTOR"),
        (("--scale", "quadriceps=1,5"), "MUSCLE=FACTOR"),
        (("--scale", "quadriceps=99"), "from 0 to 10"),
        (("--stitch", "biceps"), "MUSCLES=OTHER"),
    ],
)
def test_bad_edits_get_one_line(cli, options, cause):
    result = cli("edit", "in.npz", *options)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert cause in result.err


def test_an_edit_says_what_else_it_changes():
    motion = exercise("half squat")
    assert not sinewy.edit_motion(motion, scale={"quadriceps": 1}).summary["notes"]
    edit = sinewy.edit_motion(motion, scale={"hamstrings": 3})
    notes = " ".join(edit.summary["notes"])
    was, now = (signal["back_extensors"].max() for signal in (edit.before, edit.reached))
    assert f"back extensors {was:.2f} to {now:.2f}" in notes
    assert "Joints go further" in notes
