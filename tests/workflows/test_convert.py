from dataclasses import replace

import numpy as np
import pytest
from footage import film
from walker import filmed, named, walk

from sinewy import convert, load_motion
from sinewy.io.formats import read_motion, read_signal
from sinewy.kinematics.layouts import COCO_17

WALK = walk()


def test_inspect_says_how_a_file_was_understood(cli, tmp_path):
    convert(named(WALK, 1000 * WALK.positions[..., [0, 2, 1]] * [1, -1, 1]), tmp_path / "w.trc")
    found = cli("inspect", tmp_path / "w.trc", "--json").json
    assert [found[key] for key in ("format", "unit", "up", "rate_hz", "person")] == [
        "TRC",
        "mm",
        "z",
        50,
        True,
    ]
    assert found["joints_missing"] == ["nose"]


def test_inspect_needs_no_rate(cli, tmp_path):
    (tmp_path / "log.txt").write_text("1,5\n2,\n3,7\n4,8\n")
    found = cli("inspect", tmp_path / "log.txt", "--json").json
    assert "rate_hz" not in found
    assert found["channels"][1] == {"name": "2", "unit": "", "lowest": 5, "highest": 8, "missing_share": 0.25}


def test_convert_keeps_a_files_own_points_unless_asked(cli, tmp_path):
    convert(named(WALK), tmp_path / "w.csv")
    assert cli("convert", tmp_path / "w.csv", "-o", tmp_path / "own.trc").code == 0
    assert cli("convert", tmp_path / "w.csv", "-o", tmp_path / "body.trc", "--joints").code == 0
    assert [read_motion(tmp_path / name).skeleton.joints[0] for name in ("own.trc", "body.trc")] == [
        "Pelvis",
        "pelvis",
    ]


def test_convert_lifts_2d(cli, tmp_path):
    np.save(tmp_path / "w.npy", filmed(WALK, COCO_17))
    assert cli("convert", tmp_path / "w.npy", "--rate", 50, "--lift", "-o", tmp_path / "w.c3d").code == 0
    lifted = load_motion(tmp_path / "w.c3d")
    assert np.linalg.norm(lifted["knee_l"] - lifted["hip_l"], axis=1) == pytest.approx(0.42, abs=0.08)


@pytest.mark.parametrize(
    ("output", "cause"),
    [("log.csv", "never overwritten"), ("log.trc", "no joint positions"), ("log.xyz", "extension")],
)
def test_convert_refuses_in_one_line(cli, tmp_path, output, cause):
    (tmp_path / "log.csv").write_text("time;flex\n0,0;1\n0,1;2\n")
    result = cli("convert", tmp_path / "log.csv", "-o", tmp_path / output)
    assert (result.code, result.err.count("\n"), cause in result.err) == (1, 1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


def test_one_c3d_gives_markers_and_emg_on_one_clock(data, tmp_path):
    convert(data / "formats/qualisys_walking_emg.c3d", [tmp_path / "m.trc", tmp_path / "e.sto"])
    markers, emg = read_motion(tmp_path / "m.trc"), read_signal(tmp_path / "e.sto")
    assert (markers.time[0], emg.time[0], len(emg), len(emg.names)) == (3.52, 3.52, 10 * len(markers), 69)


def test_inspect_gives_the_upright_size_of_a_portrait_video(cli, tmp_path):
    film(tmp_path / "phone.mp4", np.zeros((3, 48, 64, 3), np.uint8), rotation=90)
    assert cli("inspect", tmp_path / "phone.mp4", "--json").json["picture"] == "48x64"


@pytest.mark.parametrize(
    ("name", "start", "written"),
    [
        ("w.c3d", 2, 2),
        ("w.c3d", 1.005, 1),
        ("w.c3d", -1, 0),
        ("w.c3d", 5000, 0),
        ("w.bvh", 0, 0),
        ("w.bvh", 2, 0),
    ],
)
def test_a_format_keeps_the_start_time_or_says_how_far_its_clock_moved(tmp_path, name, start, written):
    summary = convert(replace(WALK, time=WALK.time + start), tmp_path / name).summary
    assert read_motion(tmp_path / name).time[0] == pytest.approx(written)
    remark = f"{name} starts at {written} s, since it cannot hold the recording's {start} s"
    assert summary.get("format_limits", []) == [remark] * (start != written)


def test_a_trc_that_a_spreadsheet_saved_as_csv(tmp_path):
    convert(WALK, tmp_path / "w.trc")
    (tmp_path / "w.csv").write_text((tmp_path / "w.trc").read_text().replace("\t", ","), "utf-8-sig")
    np.testing.assert_array_equal(*(load_motion(tmp_path / name).positions for name in ("w.csv", "w.trc")))
