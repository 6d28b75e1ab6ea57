"""Live mode, with a video or FFmpeg's filter device for a camera."""

import io
import time
from contextlib import suppress
from itertools import islice
from threading import Event

import numpy as np
import pytest
from footage import SIZE, cut_out, dancer, film, stage

import sinewy
from sinewy.app import live as page_live
from sinewy.cli import live as command
from sinewy.core.reading import AS_RECORDED
from sinewy.io import camera
from sinewy.io.video import Video
from sinewy.muscles.estimate import estimate
from sinewy.muscles.posture import on_timestamps
from sinewy.workflows.live import SETTLING, Moment
from sinewy.workflows.live_feed import Feed
from sinewy.workflows.live_recording import Recorder
from sinewy.workflows.live_window import Window


def test_a_slow_reader_gets_the_newest_item():
    feed = Feed()
    for item in "abc":
        feed.put(item)
    assert feed.after(0) == (3, "c")
    assert feed.after(3, timeout=0) == (3, None)
    feed.close()
    assert list(feed) == ["c"]


def test_live_agrees_with_offline_when_no_frame_is_dropped(samples):
    times, shown = [], []
    with Video(samples.video) as video:
        recorder, window = Recorder(io.BytesIO(), SIZE, AS_RECORDED), Window(SIZE, None, estimate)
        for picture in video.pictures():
            motion, muscles = window.add(recorder.follow(picture))
            times.append(picture.time - SETTLING)
            shown.append(Moment(picture.time, 0, None, motion, muscles).activation)
    assert motion.duration <= 2.5  # the window, which is all that is held in memory
    offline = sinewy.estimate_muscles(samples.video)
    expected = on_timestamps(offline.time, offline.values, np.array(times))
    assert np.corrcoef(np.ravel(shown[5:]), expected[5:].ravel())[0, 1] > 0.85
    assert np.corrcoef(estimate(recorder.motion()).values.values.ravel(), offline.values.ravel())[0, 1] > 0.9


def test_frames_are_dropped_and_the_video_keeps_its_pace(samples, tmp_path):
    seen = []

    def slowly(moment):
        seen.append((moment.time, time.time() - moment.arrived))
        time.sleep(0.2)

    kept = sinewy.live_muscles(
        samples.video, [tmp_path / "a.npz", tmp_path / "a.mp4"], show=slowly, seconds=2
    )
    assert kept.summary["frames"] == len(seen) <= 12
    assert kept.summary["frames"] + kept.summary["dropped_frames"] == 51
    assert seen[-1][0] == pytest.approx(2)
    assert min(delay for _, delay in seen) >= 0
    assert np.array_equal(sinewy.load_motion(tmp_path / "a.npz").time, [at for at, _ in seen])
    with Video(tmp_path / "a.mp4") as video:
        assert len(list(video.pictures())) > len(seen)


@pytest.mark.parametrize("ending", [KeyboardInterrupt, RuntimeError])
def test_the_recording_is_kept_however_it_ends(webcam, tmp_path, ending):
    def interrupt(moment):
        if moment.time > 0.4:
            raise ending

    with suppress(RuntimeError):
        sinewy.live_muscles(1, tmp_path / "kept.trc", show=interrupt)
    assert sinewy.estimate_muscles(tmp_path / "kept.trc").duration > 0.3
    assert [path.name for path in tmp_path.iterdir()] == ["kept.trc"]


def test_someone_who_takes_the_first_persons_place_is_followed(tmp_path):
    room = (900, 500)
    first = stage(room, (cut_out(dancer()[0]), 250, 0))
    second = stage(room, (cut_out(dancer()[0], (200, 30, 30)), 650, 0))
    path = film(tmp_path / "two.mp4", [first] * 2 + [stage(room)] + [second] * 7, np.arange(10) / 2)
    recorder = Recorder(io.BytesIO(), room, AS_RECORDED)
    with Video(path) as video:
        followed = [recorder.follow(picture) is not None for picture in video.pictures()]
    assert followed[:3] == [True, True, False]
    assert followed[-1]
    assert any("left" in note for note in recorder.motion().summary["notes"])


def test_a_camera_that_says_try_again_is_read_on(webcam, monkeypatch):
    decode = Video._decode
    monkeypatch.setattr(Video, "_decode", lambda video: islice(decode(video), 2))
    with camera.Camera(1) as source:
        assert len(list(islice(source.shots(Event()), 6))) == 6


def test_a_camera_that_nobody_watches_is_turned_off(webcam, tmp_path, monkeypatch):
    monkeypatch.setattr(page_live, "_UNWATCHED", 0)
    assert len(page_live.Session(1, [tmp_path / "a.npz"], attended=True).finished.result(120))


def test_the_command_keeps_a_recording_by_default(cli, samples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli("live", samples.video, "--seconds", 1, "--no-browser", "--page-port", 0, "--json")
    assert result.code == 0
    assert "http://127.0.0.1:" in result.err
    (kept,) = tmp_path.iterdir()
    assert result.json["outputs"] == [kept.name]
    assert cli("angles", kept).code == 0


def test_bad_requests_get_one_line_before_the_page_opens(cli, samples, webcam, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    for arguments, cause in [
        ([2], "the cameras are 1 (Test camera)"),
        (["missing.mp4"], "No such file"),
        ([samples.video, "-o", samples.video], "never overwritten"),
        (["-o", "a.wav"], "extension"),
        (["-o", "file/a.npz"], "cannot write"),
        (["--seconds", 0], "--seconds"),
        (["--mass", 3], "mass"),
        (["--port", 8000], "--page-port"),
        (["arm.sleeve"], "--port"),
    ]:
        result = cli("live", *arguments, "--no-browser", "--page-port", 0)
        assert result.code == 1
        assert cause in result.err
        assert len(result.err.splitlines()) == 1
    monkeypatch.setattr(camera.av, "enumerate_input_devices", lambda _: [])
    assert "no camera was found" in cli("live", "--page-port", 0).err


def test_an_empty_room_gives_no_recording(tmp_path):
    with pytest.raises(sinewy.SinewyError, match="nobody came into view"):
        sinewy.live_muscles(film(tmp_path / "room.mp4", [stage(SIZE)] * 5), tmp_path / "a.npz")
    assert not (tmp_path / "a.npz").exists()


def test_a_port_leads_to_the_sleeve(cli, monkeypatch):
    calls = []
    monkeypatch.setattr(command, "live_sleeve", lambda *given, **options: calls.append((given, options)))
    assert cli("live", "arm.sleeve", "--port", "COM3", "--baud", 9600, "--no-adapt").code == 0
    ((given, options),) = calls
    assert (str(given[0]), given[1], options["baud"], options["adapt"]) == ("arm.sleeve", "COM3", 9600, False)
