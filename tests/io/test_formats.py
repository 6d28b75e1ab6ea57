"""Round trips, other libraries' view of our files, damaged files, and real samples."""

import csv
import io
import json
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from walker import filmed, walk

from sinewy import Motion, Reading, Signal, SinewyError, convert, inspect, load_motion
from sinewy.core.skeleton import BODY
from sinewy.io import limits
from sinewy.io.csv import write_rows
from sinewy.io.formats import MOTION_WRITERS, SIGNAL_WRITERS, read_motion, read_signal
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.geometry import stature
from sinewy.kinematics.layouts import HALPE_26

WALK = walk()


@pytest.mark.parametrize("extension", [".npz", ".trc", ".csv", ".c3d"])
@given(
    st.sampled_from([24, 29.97, 100, 240]),
    arrays(float, (8, 20, 3), elements=st.floats(-0.02, 0.02)),
    arrays(bool, (8, 20), elements=st.booleans(), fill=st.just(False)),
)
def test_motions_come_back(tmp_path_factory, extension, rate, noise, hidden):
    hidden[0] = False
    positions = np.where(hidden[..., None], np.nan, WALK.positions[:8] + noise)
    path = tmp_path_factory.mktemp("trip") / f"m{extension}"
    MOTION_WRITERS[extension](path, Motion(np.arange(8) / rate, positions))
    back = read_motion(path)
    assert back.skeleton == BODY
    np.testing.assert_allclose(back.positions, positions, atol=2e-6)
    np.testing.assert_allclose(back.time, np.arange(8) / rate, atol=1e-7)


@pytest.mark.parametrize("extension", SIGNAL_WRITERS)
@given(
    arrays(float, (6, 2), elements=st.floats(-1e9, 1e9) | st.just(np.nan)),
    arrays(float, 6, elements=st.floats(0.001, 0.3)),
    st.sampled_from(["biceps_l", "=SUM(A1)", "épaule", "-x", "a,b"]),
)
def test_signals_come_back(tmp_path_factory, extension, values, steps, name):
    path = tmp_path_factory.mktemp("trip") / f"s{extension}"
    SIGNAL_WRITERS[extension](path, Signal(np.cumsum(steps), values, (name, "other")))
    back = read_signal(path)
    assert back.names == (name, "other")
    np.testing.assert_allclose(back.values, values, rtol=1e-6, atol=1e-300)
    np.testing.assert_allclose(back.time, np.cumsum(steps))


def test_a_formula_stays_text(tmp_path):
    convert(Signal(np.zeros(1), np.ones((1, 1)), ("=1+1",)), tmp_path / "a.csv")
    write_rows(tmp_path / "b.csv", [{"@name": "=cmd|x", "value": -2.5, "none": np.nan}])
    assert (tmp_path / "a.csv").read_text().startswith("time,'=1+1\n")
    assert list(csv.reader((tmp_path / "b.csv").read_text().splitlines()))[1] == ["'=cmd|x", "-2.5", ""]


def test_ezc3d_reads_our_c3d(tmp_path):
    ezc3d = pytest.importorskip("ezc3d")
    convert(WALK, tmp_path / "w.c3d")
    stored = ezc3d.c3d(str(tmp_path / "w.c3d"))
    point = stored["parameters"]["POINT"]
    assert (point["LABELS"]["value"], point["UNITS"]["value"]) == (list(BODY.joints), ["mm"])
    assert point["RATE"]["value"][0] == 50
    np.testing.assert_allclose(stored["data"]["points"][:3].T / 1000, WALK.positions, atol=1e-6)


@pytest.mark.parametrize("rate", [50, 59.94])
def test_c3d_points_and_analogs_keep_their_own_unit_and_rate(tmp_path, rate):
    ezc3d = pytest.importorskip("ezc3d")
    stored, emg = ezc3d.c3d(), np.sin(np.arange(800.0))
    for group, key, value in [
        *[("POINT", "RATE", [rate]), ("POINT", "UNITS", ["mm"]), ("POINT", "LABELS", BODY.joints)],
        *[("ANALOG", "RATE", [20 * rate]), ("ANALOG", "UNITS", ["mV"]), ("ANALOG", "LABELS", ["soleus"])],
    ]:
        stored["parameters"][group][key]["value"] = value
    stored["header"]["points"]["first_frame"] = 100
    stored["data"]["points"], stored["data"]["analogs"] = 1000 * WALK.positions.T, emg[None, None]
    stored.write(str(tmp_path / "w.c3d"))
    motion, signal = read_motion(tmp_path / "w.c3d"), read_signal(tmp_path / "w.c3d")
    np.testing.assert_allclose(motion.positions, WALK.positions, atol=1e-6)
    np.testing.assert_allclose(signal["soleus"], emg, atol=1e-6)
    assert signal.units == ("mV",)
    assert (motion.time[0], signal.time[0]) == pytest.approx((100 / rate, 100 / rate))
    assert (motion.rate, signal.rate) == pytest.approx((rate, 20 * rate))


def test_opensim_loads_our_files(tmp_path):
    opensim = pytest.importorskip("opensim")
    convert(WALK, tmp_path / "w.trc")
    convert(joint_angles(WALK), [tmp_path / "a.mot", tmp_path / "a.sto"])
    assert opensim.TimeSeriesTableVec3(str(tmp_path / "w.trc")).getColumnLabels() == BODY.joints
    assert opensim.Storage(str(tmp_path / "a.mot")).isInDegrees()
    assert opensim.TimeSeriesTable(str(tmp_path / "a.sto")).getNumRows() == len(WALK)


@given(st.floats(-np.pi, np.pi))
def test_bvh_rotations_give_the_joints_back(tmp_path_factory, heading):
    pybvh = pytest.importorskip("pybvh")
    cos, sin = np.cos(heading), np.sin(heading)
    motion = replace(WALK, positions=WALK.positions @ [[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    path = tmp_path_factory.mktemp("trip") / "w.bvh"
    convert(motion, path)
    np.testing.assert_allclose(
        100 * read_motion(path).positions, pybvh.read_bvh_file(path).node_positions(), atol=1e-6
    )
    back = load_motion(path)
    assert back.seen[0].sum() == 17
    np.testing.assert_allclose(back.positions[back.seen], motion.positions[back.seen], atol=1e-5)


def test_bvh_joints_with_position_channels(tmp_path):
    moves = "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation"
    (tmp_path / "a.bvh").write_text(
        f"HIERARCHY\nROOT a {{\nOFFSET 0 0 0\n{moves}\nJOINT b\n{{\nOFFSET 1 0 0\n{moves}\n}}\n}}\n"
        "MOTION\nFrames: 2\nFrame Time: 0.033333\n0 1 0 90 0 0 2 0 0 0 0 0\n0 1 0 9"
    )
    np.testing.assert_allclose(
        read_motion(tmp_path / "a.bvh", Reading(unit="m"))["b"], [[0, 3, 0]], atol=1e-12
    )


def test_formats_without_gaps_depth_or_timestamps(tmp_path):
    uneven = WALK.frames(np.r_[0:10, 11:40])
    convert(uneven, tmp_path / "w.c3d")
    np.testing.assert_allclose(read_motion(tmp_path / "w.c3d").positions, WALK.positions, atol=0.005)
    with pytest.raises(SinewyError, match="cannot hold gaps"):
        convert(WALK.frames(np.r_[0:5, 30:40]), tmp_path / "w.bvh")
    with pytest.raises(SinewyError, match="--lift"):
        convert(Motion(WALK.time, WALK.positions[..., :2]), tmp_path / "flat.c3d")


def test_opensim_coordinates_in_radians_pose_a_body(tmp_path):
    header = "inDegrees=no\nendheader\ntime\thip_flexion_r\tknee_angle_r\thip_flexion_l\tknee_angle_l\n"
    (tmp_path / "ik.mot").write_text(header + "0\t0.5\t-1\t0\t0\n0.1\t0.5\t-1\t0\t0\n")
    angles = joint_angles(load_motion(tmp_path / "ik.mot"))
    assert (angles["knee_flexion_r"][0], angles["knee_flexion_l"][0]) == pytest.approx((np.degrees(1), 0))


def test_channels_at_different_rates_share_one_clock(tmp_path):
    header = "Application:, Trigno Discover (1.7.0)\nA (1), \nsensor mode: 5, \n"
    header += "EMG 1 (mV), ACC X (G)\n100 Hz, 25 Hz\n"
    rows = [f"{row / 100}, {row / 25 if row < 6 else ''}\n" for row in range(21)]
    (tmp_path / "d.csv").write_text(header + "".join(rows))
    signal = read_signal(tmp_path / "d.csv")
    assert (signal.names, signal.units) == (("A: EMG 1", "A: ACC X"), ("mV", "G"))
    np.testing.assert_allclose(signal.values, np.column_stack([signal.time] * 2))


def test_arrays_that_claim_too_much_are_refused(tmp_path, monkeypatch):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 17, 3)}
    )
    with zipfile.ZipFile(tmp_path / "liar.npz", "w") as archive:
        archive.writestr("joints.npy", header.getvalue())
    np.savez(tmp_path / "pickled.npz", joints=np.array([{}]))
    np.savez_compressed(tmp_path / "packed.npz", joints=np.zeros((1000, 17, 3)))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**5)
    for name, cause in (("liar", "damaged"), ("pickled", "plain arrays"), ("packed", "bytes unpacked")):
        with pytest.raises(SinewyError, match=cause):
            read_motion(tmp_path / f"{name}.npz")


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder, short = tmp_path_factory.mktemp("whole"), WALK.frames(slice(6))
    convert(short, [folder / f"w{extension}" for extension in MOTION_WRITERS])
    convert(joint_angles(short), folder / "w.mot")
    entries = [
        {"image_id": n, "keypoints": p.round().ravel().tolist()}
        for n, p in enumerate(filmed(short, HALPE_26) + 0.2)
    ]
    (folder / "w.json").write_text(json.dumps(entries))
    (folder / "w.log").write_text("".join(f"10:00:0{row}.5 -> a:{row} b:7\n" for row in range(6)))
    (folder / "w.txt").write_text(
        "time;a;note\n" + "".join(f"2024-01-02 10:00:0{row},5;1,{row};x\n" for row in range(6))
    )
    return folder


@pytest.mark.parametrize("extension", [*MOTION_WRITERS, ".mot", ".json", ".log", ".txt"])
@settings(max_examples=40)
@given(st.integers(0))
def test_a_damaged_file_is_read_or_refused_and_nothing_else(whole_files, extension, seed):
    random = np.random.default_rng(seed)
    content = bytearray((whole_files / f"w{extension}").read_bytes())
    scraps = [
        b"",
        b"\n",
        b"\t",
        b",",
        b'"',
        b"\0",
        b"\xff",
        b"-",
        b"1e999",
        b"nan",
        b"9" * 30,
        b"}",
        b" ",
        b":",
        b"0",
    ]
    for _ in range(random.integers(1, 5)):
        at = int(len(content) * random.random() ** 2)
        scrap = scraps[random.integers(len(scraps))]
        content[at : at + random.choice([0, 1, len(scrap), 40, 10**6], p=[0.2, 0.2, 0.4, 0.15, 0.05])] = scrap
    (whole_files / f"damaged{extension}").write_bytes(content)
    with warnings.catch_warnings(action="error"):
        try:
            assert inspect(whole_files / f"damaged{extension}").summary["frames"] > 0
        except SinewyError as error:
            assert str(error)


@pytest.mark.parametrize(
    ("name", "frames", "rate", "up"),
    [
        ("cmu_02_01_walk.bvh", 343, 120, "y"),
        ("motonms_walking_emg_gaps.c3d", 288, 60, "y"),
        ("qualisys_walking_emg.c3d", 340, 200, "z"),
        ("opensim_walk_yup_mm.trc", 151, 60, "y"),
        ("opensim_walk_zup_mm_gaps.trc", 126, 25, "z"),
        ("opensim_walk_zup_mm_zeros.trc", 806, 250, "z"),
        ("opensim_walk_ik.mot", 151, 60, "y"),
    ],
)
def test_real_walks_stand_upright_and_bend_their_knees(data, name, frames, rate, up):
    motion = load_motion(data / "formats" / name)
    assert (len(motion), motion.rate, motion.summary["source"]["up"]) == (
        frames,
        pytest.approx(rate, 0.01),
        up,
    )
    assert 1.5 < stature(motion.positions) < 1.95
    assert 0.75 < np.nanmedian(motion["pelvis"][:, 1]) < 1.1
    assert 55 < np.nanmax(joint_angles(motion)["knee_flexion_r"]) < 80


@pytest.mark.parametrize(
    ("name", "second_joint"),
    [
        ("openpose_body25.tar.gz", "neck"),
        ("openpose_body25b_pose2sim_cam01.tar.gz", "eye_l"),
        ("alphapose_halpe26.json", "eye_l"),
    ],
)
def test_real_trackers(data, name, second_joint):
    motion = read_motion(data / "formats" / name, Reading(rate=30))
    assert (motion.unit, motion.skeleton.joints[1]) == ("px", second_joint)
    assert np.nanmax(np.abs(np.diff(motion["hip_l"], axis=0))) < 100


@pytest.mark.parametrize(
    ("name", "channel", "first", "rate"),
    [
        ("formats/delsys_discover164_emg.csv", "EMG 02 04284: EMG 1", -0.0218204, 2148.1481),
        ("formats/delsys_discover170_emg_imu.csv", "EMG 02 04284: EMG 1", -0.0102388, 2222.2222),
        ("formats/delsys_emgworks.csv", "Avanti sensor 2: EMG 2", 0, 1925.926),
        ("formats/noraxon_mr4_biceps_excerpt.csv", "BICEPS BR. LT", -9.373022054, 2000),
        ("formats/opensignals_bitalino_emg.txt", "A1", 505, 1000),
        ("formats/opensim_walk_emg.sto", "soleus", 0.01278956, 2000),
        ("emg/gait/original/emg_walk_raw.anc", "SOL", -197, 2000),
        ("emg/shoulder/original/shrug21.exp", "TS", -0.123596, 1000),
        ("emg/uci_knee/original/1Nmar.txt", "FX", 57.6, 1000),
    ],
)
def test_real_exports(data, name, channel, first, rate):
    signal = read_signal(data / name)
    assert (signal[channel][0], signal.rate) == pytest.approx((first, rate), rel=1e-5)


def test_a_mouse_is_not_a_person(data):
    with pytest.raises(SinewyError, match=r"not a person.*paw.*lacks left and right shoulder"):
        load_motion(data / "formats/deeplabcut_mouse_beam.csv")
