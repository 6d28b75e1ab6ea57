import av
import numpy as np
import pytest
from footage import film

from sinewy import SinewyError
from sinewy.io.video import Video, write_video

MARKED = np.zeros((32, 48, 3), np.uint8)
MARKED[:16, :16] = (255, 0, 0)


def read(path):
    with Video(path) as video:
        return list(video.frames(video.size))


def test_ten_minutes_at_29_97_do_not_drift(tmp_path):
    times = np.arange(17983) * 1001 / 30000
    with Video(film(tmp_path / "ntsc.mp4", [MARKED[:16, :16]] * len(times), times)) as video:
        assert sum(1 for _ in video.frames(video.size, 1)) < 1000
    assert video.times == pytest.approx(times, abs=1e-6)
    assert not video.damaged


@pytest.mark.parametrize(("turns", "flip"), [(0, False), (1, False), (2, False), (3, False), (0, True)])
def test_frames_come_as_a_player_shows_them(tmp_path, turns, flip):
    ((_, shown),) = read(film(tmp_path / "v.mp4", [MARKED], rotation=90 * turns, flip=flip))
    expected = np.rot90(MARKED, turns)[:, :: -1 if flip else 1]
    assert np.abs(shown.astype(int) - expected).mean() < 8


def test_written_video_keeps_times_and_colours(tmp_path):
    write_video(tmp_path / "v.mp4", [(time, MARKED) for time in (0, 0.04, 0.2)])
    times, pictures = zip(*read(tmp_path / "v.mp4"), strict=True)
    assert times == pytest.approx((0, 0.04, 0.2))
    assert pictures[2][4, 4] == pytest.approx((255, 0, 0), abs=6)


@pytest.mark.parametrize(
    "playlist",
    ["ffconcat version 1.0\nfile other.mp4\n", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.mp4\n"],
)
def test_a_playlist_does_not_open_the_file_it_names(tmp_path, playlist):
    film(tmp_path / "other.mp4", [MARKED] * 3)
    (tmp_path / "list.mp4").write_text(playlist)
    with pytest.raises(SinewyError, match="not a video"):
        read(tmp_path / "list.mp4")


def test_limits_are_checked_before_decoding(tmp_path):
    with pytest.raises(SinewyError, match="8192 pixels"):
        read(film(tmp_path / "wide.mp4", [np.zeros((16, 8208, 3), np.uint8)]))
    with pytest.raises(SinewyError, match="6 hours"):
        Video(film(tmp_path / "long.mkv", [MARKED] * 8, np.arange(8) * 3600))


def test_a_name_that_looks_like_a_protocol_is_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = film(tmp_path / "v.mp4", [MARKED]).rename("concat:v.mp4")
    assert len(read(path)) == 1


@pytest.mark.parametrize("extension", [".avi", ".mkv", ".mov", ".ts"])
def test_reordered_frames_keep_their_times(tmp_path, extension):
    times = [time for time, _ in read(film(tmp_path / f"v{extension}", [MARKED] * 20))]
    assert times == pytest.approx(np.arange(20) / 25)


def played(path):
    with Video(path) as video:
        return sum(1 for _ in video.frames(video.size)), video.damaged


@pytest.mark.parametrize("extension", [".avi", ".mkv"])
@pytest.mark.parametrize("start", [0, 3])
def test_a_file_cut_short_is_known_to_be_damaged(tmp_path, extension, start):
    frames = np.random.default_rng(0).integers(256, size=(100, 32, 48, 3), dtype=np.uint8)
    path = film(tmp_path / f"v{extension}", frames, start + np.arange(100) / 25)
    assert played(path) == (100, False)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    count, damaged = played(path)
    assert 20 < count < 60 and damaged


def test_frames_that_go_back_in_time_are_known_to_be_lost(tmp_path):
    path = film(tmp_path / "v.ts", [MARKED] * 75)
    path.write_bytes(path.read_bytes() * 2)
    assert played(path) == (75, True)


def test_a_last_frame_that_is_held_is_no_damage(tmp_path):
    with av.open(film(tmp_path / "v.mkv", [MARKED])) as source, av.open(tmp_path / "held.mkv", "w") as copy:
        packet = next(source.demux(video=0))
        packet.stream, packet.duration = copy.add_stream_from_template(source.streams.video[0]), 2000
        packet.dts = packet.pts
        copy.mux(packet)
    with Video(tmp_path / "held.mkv") as video:
        assert video.duration == pytest.approx(2)
    assert played(tmp_path / "held.mkv") == (1, False)
