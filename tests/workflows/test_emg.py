from dataclasses import replace

import av
import numpy as np
import pandas as pd
import pytest
from exercises import exercise, raw_emg, uneven_squats
from footage import dancer, film

import sinewy
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.io.npz import write_npz
from sinewy.io.video import Video, write_video
from sinewy.muscles.names import MEASURED

START = 1_740_823_200.25  # 2025-03-01T10:00:00.250Z


@pytest.fixture(scope="module")
def squats():
    return sinewy.estimate_muscles(uneven_squats())


def emg_of(muscles, offset, names=MEASURED, gains=1.0):
    time = np.arange(25_000) / 1000
    amplitude = np.column_stack([np.interp(time + offset, muscles.time, muscles[name]) for name in names])
    return raw_emg(time, amplitude * gains, names)


@pytest.mark.parametrize("offset", [-1.237, 0.412])
@pytest.mark.parametrize("clock", ["files", "options"])
def test_timestamps_align_within_10_ms(cli, tmp_path, offset, clock):
    frames = ((frame / 60, np.zeros((16, 16, 3), np.uint8)) for frame in range(180))
    write_video(
        tmp_path / "v.mp4",
        frames,
        metadata={"com.apple.quicktime.creationdate": "2025-03-01T11:00:00.250+0100"},
    )
    time = np.arange(4000) / 1000
    burst = np.exp(-(((time + offset - 1.5) / 0.1) ** 2)) * np.sin(2 * np.pi * 130 * time)
    stamps, options = START + offset + time, ()
    if clock == "options":
        stamps, options = time, ("--emg-start", START + offset, "--video-start", "2025-03-01T10:00:00.250Z")
    pd.DataFrame({"time": stamps, "biceps": burst}).to_csv(tmp_path / "emg.csv", index=False)
    result = cli(
        "emg", "align", tmp_path / "emg.csv", tmp_path / "v.mp4", "-o", tmp_path / "a.csv", *options, "--json"
    )
    assert result.json["aligned_by"] == "timestamps"
    table = pd.read_csv(tmp_path / "a.csv")
    assert len(table) == 180
    assert (table.time * table.biceps).sum() / table.biceps.sum() == pytest.approx(1.5, abs=0.005)
    assert table.biceps[table.time < offset].isna().all()


@pytest.mark.parametrize("offset", [-2.5, 3.217])
def test_without_timestamps_the_movement_aligns(squats, offset, tmp_path):
    aligned = sinewy.align_emg(emg_of(squats, offset), squats.motion, tmp_path / "a.png")
    assert aligned.summary["aligned_by"] == "cross-correlation"
    assert aligned.summary["offset_s"] == pytest.approx(offset, abs=0.02)


@pytest.mark.parametrize(
    ("stamped_late", "method"),
    [(0, "timestamps"), (-0.75, "cross-correlation"), (13.25, "cross-correlation")],
)
def test_the_movement_corrects_a_cameras_coarse_stamp(data, tmp_path, stamped_late, method):
    with av.open(data / "video/pose_squats.mp4") as source, av.open(tmp_path / "v.mp4", "w") as copy:
        copy.metadata["creation_time"] = "2025-03-01T10:00:00Z"
        stream = copy.add_stream_from_template(source.streams.video[0])
        for packet in source.demux(video=0):
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)
    emg = emg_of(sinewy.estimate_muscles(tmp_path / "v.mp4"), -2)
    aligned = sinewy.align_emg(
        replace(emg, summary={"started": int(START) - stamped_late - 2}), tmp_path / "v.mp4"
    )
    assert aligned.summary["aligned_by"] == method
    assert aligned.summary["offset_s"] == pytest.approx(-2, abs=0.03)


def test_clocks_that_never_overlap_are_refused(squats):
    with pytest.raises(sinewy.SinewyError, match="never overlap"):
        sinewy.align_emg(emg_of(squats, 0), squats.motion, alignment=sinewy.Alignment(offset=3600))


def test_a_profile_carries_a_persons_own_balance(cli, squats, tmp_path):
    emg = replace(emg_of(squats, 2, ("quadriceps_l", "quadriceps_r"), [1.5, 1]), names=("EMG 1", "EMG 2"))
    SIGNAL_WRITERS[".csv"](tmp_path / "emg.csv", emg)
    write_npz(tmp_path / "m.npz", squats.motion)
    command = ("emg", "calibrate", tmp_path / "emg.csv", tmp_path / "m.npz", "-o", tmp_path / "me.profile")
    assert "--channels" in cli(*command).err
    assert cli(*command, "--channels", "EMG 1=quadriceps_l,EMG 2=quadriceps_r").code == 0
    own = sinewy.estimate_muscles(squats.motion, profile=tmp_path / "me.profile")
    balance = [muscles["quadriceps_l"].mean() / muscles["quadriceps_r"].mean() for muscles in (own, squats)]
    assert balance[0] / balance[1] == pytest.approx(1.5, rel=0.15)


def test_a_squats_emg_decodes_to_a_squat(squats):
    emg, aligned = emg_of(squats, 0), sinewy.Alignment(offset=0)
    decoded = sinewy.reconstruct_motion(emg)
    true_height = np.interp(decoded.time, squats.time, squats.motion["pelvis"][:, 1])
    assert np.corrcoef(decoded["pelvis"][:, 1], true_height)[0, 1] > 0.7
    flat = sinewy.reconstruct_motion(emg, flat=True)
    assert (flat.unit, flat.dims) == ("px", 2)
    assert np.corrcoef(flat["pelvis"][:, 1], true_height)[0, 1] < -0.7
    overlaid = sinewy.reconstruct_motion(emg, recording=squats.motion, alignment=aligned)
    assert overlaid.summary["mean_joint_error_mm"] < 200
    assert not overlaid.seen[-30:].any()


def test_the_overlay_video(squats, tmp_path):
    true = squats.motion.frames(slice(40))
    sinewy.reconstruct_motion(
        emg_of(squats, 0), tmp_path / "r.mp4", recording=true, alignment=sinewy.Alignment(offset=0)
    )
    with av.open(tmp_path / "r.mp4") as video:
        assert video.streams.video[0].frames == 40


def test_stats_over_folders_of_subjects(cli, tmp_path):
    for subject, gain in (("one", 1), ("two", 3)):
        (tmp_path / subject).mkdir()
        for name, legs, arms in (
            ("squat", "squat", "hang"),
            ("half", "half squat", "hang"),
            ("curl", "stand", "curl"),
        ):
            muscles = sinewy.estimate_muscles(exercise(legs, arms, rate=10)).select(*MEASURED)
            SIGNAL_WRITERS[".csv"](
                tmp_path / subject / f"{name}.csv", replace(muscles, values=gain * muscles.values)
            )
    summary = cli("emg", "stats", tmp_path, "-o", tmp_path / "s.html", "--json").json
    assert summary["maxima"][1]["quadriceps_l"] == pytest.approx(
        3 * summary["maxima"][0]["quadriceps_l"], rel=0.01
    )
    assert next(row for row in summary["similarity"] if row["exercise"] == "squat")["half"] > 0.5


def test_stats_read_the_papers_layouts(data):
    assert sinewy.emg_stats(data / "emg/mia_layout_sample").subjects == ["Subject0", "Subject2"]
    assert sinewy.emg_stats(data / "emg/mia_squat").maxima.max() == 433


def test_aligning_by_movement_decodes_a_video_once(tmp_path, monkeypatch):
    video = film(tmp_path / "v.mp4", dancer())
    emg = emg_of(sinewy.estimate_muscles(video), -2)
    monkeypatch.setenv("SINEWY_CACHE", str(tmp_path))
    passes, timed = [], Video._timed
    monkeypatch.setattr(Video, "_timed", lambda *given: passes.append(1) or timed(*given))
    aligned = sinewy.align_emg(emg, video)
    assert aligned.summary["offset_s"] == pytest.approx(-2, abs=0.03)
    assert (len(aligned), len(passes)) == (len(dancer()), 1)
