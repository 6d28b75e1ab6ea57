import json
from dataclasses import replace

import av
import numpy as np
import pandas as pd
import pytest
from exercises import exercise
from PIL import Image
from scipy.spatial.transform import Rotation

import sinewy
from sinewy.core.skeleton import BODY
from sinewy.io.npz import write_npz
from sinewy.kinematics.geometry import mirror
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY
from sinewy.muscles.symmetry import symmetry_table

MARK = ",".join(PHYSICS_ONLY)


@pytest.fixture
def squats(tmp_path):
    write_npz(tmp_path / "<b>squats.npz", exercise())
    return tmp_path / "<b>squats.npz"


def findings(source):
    return {row["muscle"]: row["finding"] for row in symmetry_table(sinewy.estimate_muscles(source)).rows}


def test_every_output_marks_the_physics_only_muscles(cli, squats, tmp_path):
    outputs = [part for kind in ("csv", "sto", "png", "html") for part in ("-o", tmp_path / f"m.{kind}")]
    result = cli("muscles", squats, *outputs, "--json")
    assert result.json["physics_only"] == list(PHYSICS_ONLY)
    assert result.json["repetitions"] >= 2
    assert "quadriceps" in result.json["hardest_working"]

    table = pd.read_csv(tmp_path / "m.csv")
    assert list(table) == ["time", *MUSCLES]
    assert table.shape[0] == 240
    assert json.loads((tmp_path / "m.csv-metadata.json").read_text())["physics_only"] == list(PHYSICS_ONLY)
    assert MARK in (tmp_path / "m.sto").read_text().split("endheader")[0]
    assert MARK in Image.open(tmp_path / "m.png").info["Comment"]
    report = (tmp_path / "m.html").read_text("utf-8")
    assert report.count("not a medical device") == 1
    assert "glutes*" in report
    assert "<b>" not in report
    assert "http" not in report.split("<img")[0]


def test_the_headline_names_no_resting_muscle_and_says_that_no_weight_was_assumed():
    standing = exercise("stand", seconds=2)
    still = replace(standing, positions=standing.positions[:1].repeat(len(standing), axis=0))
    assert sinewy.estimate_muscles(still).summary["hardest_working"] == []
    for load in (0, 10):
        notes = sinewy.estimate_muscles(exercise("stand", "curl"), load=load).summary["notes"]
        assert any("--load" in note for note in notes) == (load == 0)


def test_the_band_holds_the_estimate(squats, tmp_path):
    sinewy.estimate_muscles(squats, tmp_path / "m.csv", band=True)
    table = pd.read_csv(tmp_path / "m.csv")
    assert (table.quadriceps_l_low <= table.quadriceps_l).all()
    assert (table.quadriceps_l < table.quadriceps_l_high).all()


def test_a_motion_file_gives_a_video_in_slow_motion(tmp_path):
    sinewy.estimate_muscles(exercise(seconds=0.5), tmp_path / "m.mp4", slow=2)
    with av.open(tmp_path / "m.mp4") as video:
        frames = list(video.decode(video=0))
        assert MARK in video.metadata["comment"]
    assert frames[-1].time == pytest.approx(2 * 14 / 30, abs=0.04)
    assert frames[0].height == 720


def test_unseen_legs_are_empty_in_the_table_and_the_report(tmp_path):
    motion = exercise("stand", "curl", seconds=3)
    motion.positions[
        :, [at for at, joint in enumerate(BODY.joints) if joint.startswith(("knee", "ankle", "toe"))]
    ] = np.nan
    sinewy.estimate_muscles(motion, [tmp_path / "m.csv", tmp_path / "m.html"])
    assert pd.read_csv(tmp_path / "m.csv").quadriceps_l.isna().all()
    assert "not both in view" in (tmp_path / "m.html").read_text("utf-8")


def test_a_difference_is_called_on_one_leg_and_not_on_two():
    one_leg = exercise("pistol")
    sides = {
        findings(motion)["quadriceps"]
        for motion in (one_leg, replace(one_leg, positions=mirror(one_leg.positions)))
    }
    assert sides == {"left works more", "right works more"}
    assert findings(exercise())["quadriceps"] == "no clear difference"


@pytest.mark.parametrize("clip", ["pose_squats.mp4", "bodypose3d_sit_to_stand.mp4"])
def test_filmed_even_movement_is_not_called_uneven(data, clip):
    assert findings(data / "video" / clip)["quadriceps"] == "no clear difference"


def test_compare_finds_the_harder_recording(cli, squats, tmp_path):
    write_npz(tmp_path / "b.npz", exercise(seconds=20))
    outputs = ("-o", tmp_path / "c.html", "-o", tmp_path / "c.csv")
    heavier = cli(
        "compare", squats, tmp_path / "b.npz", "--load-b", 80, "--load-at", "back", *outputs, "--json"
    ).json
    assert heavier["repetitions"]["B"] > heavier["repetitions"]["A"]
    assert pd.read_csv(tmp_path / "c.csv", index_col=0).finding["back_extensors"] == "higher in B"
    assert "Repetition by repetition" in (tmp_path / "c.html").read_text("utf-8")
    same = sinewy.compare_recordings(squats, squats)
    assert {row["finding"] for row in same.muscles.rows} <= {"no clear change", "low in both"}


def test_a_recording_that_starts_at_the_bottom_is_compared_in_step():
    whole = exercise(seconds=20)
    late = whole.frames(slice(int(whole["pelvis"][:200, 1].argmin()), None))
    ours, theirs = (cycles[..., 0].mean(axis=0) for cycles in sinewy.compare_recordings(late, whole).cycles)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.95


def test_compare_without_repetitions_takes_each_whole(tmp_path):
    result = sinewy.compare_recordings(exercise("stand", seconds=2), exercise(), tmp_path / "c.png")
    assert any("compared whole" in note for note in result.summary["notes"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--mass", 0), "mass"),
        (("--load-at", "head"), "hands"),
        (("--slow", 0), "--slow"),
        (("--profile", "no"), "no"),
    ],
)
def test_bad_options_get_one_line(cli, squats, options, cause):
    result = cli("muscles", squats, *options)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert cause in result.err


@pytest.mark.parametrize(
    ("degrees", "filmed", "called"),
    [(10, True, True), (40, True, False), (180, True, False), (40, False, True)],
)
def test_no_change_is_called_between_videos_from_different_places(degrees, filmed, called):
    first = exercise()
    first = replace(first, pixels=first.positions[..., :2] if filmed else None)
    turn = Rotation.from_euler("y", degrees, degrees=True).as_matrix()
    second = replace(first, positions=first.positions @ turn)
    rows = sinewy.compare_recordings(first, second, load_b=80, load_at="back").summary["muscles"]
    findings = {row["muscle"]: row["finding"] for row in rows}
    assert findings["back_extensors"] == ("higher in B" if called else "views differ")


def test_no_change_is_called_on_movement_that_the_model_does_not_know():
    upside_down = replace(exercise(), positions=exercise().positions * [-1, -1, 1])
    findings = {row["finding"] for row in sinewy.compare_recordings(exercise(), upside_down).muscles.rows}
    assert findings <= {"unfamiliar movement", "low in both"}


def test_a_repetition_that_is_cut_short_is_counted_but_not_averaged():
    whole = sinewy.estimate_muscles(exercise(seconds=20))
    third = whole.repetitions[2]
    cut = whole.motion.frames(slice(np.searchsorted(whole.time, (third.peak + third.end) / 2)))
    result = sinewy.compare_recordings(cut, whole.motion)
    assert (result.summary["repetitions"]["A"], len(result.cycles[0])) == (3, 2)
    assert "A: The recording ends before its last repetition does." in result.summary["notes"]
