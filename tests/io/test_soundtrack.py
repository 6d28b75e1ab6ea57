from fractions import Fraction

import av
import numpy as np
import pytest
from dancing import film, song
from PIL import Image

from sinewy.core.errors import SinewyError
from sinewy.core.score import SAMPLE_RATE
from sinewy.io.soundtrack import picture_length, read_sound, write_scored
from sinewy.io.video import Video


def shown(path):
    with Video(path) as video:
        times, pictures = zip(*video.frames(video.size), strict=True)
    return np.array(times), np.array(pictures, int)


@pytest.mark.parametrize(
    ("name", "codec", "copied", "more"),
    [
        ("a.mp4", "libx264", True, {}),
        ("a.mov", "libx264", True, {"rotation": 90}),
        ("a.mov", "libx265", True, {"rotation": -90}),
        ("a.mp4", "libx264", True, {"delay": 3}),
        ("a.mp4", "libx264", True, {"aspect": Fraction(3, 2)}),
        ("a.mp4", "libx264", True, {"stamps": [0, 1, 2, 9, 10, 11, 30, 31, 32, 47, 48, 49]}),
        ("a.mp4", "libx264", True, {"stamps": range(-10, 50)}),
        ("a.mkv", "libx264", True, {}),
        ("a.ts", "libx264", True, {"delay": 2}),
        ("a.webm", "libvpx-vp9", True, {}),
        ("a.avi", "mpeg4", True, {}),
        ("a.avi", "mjpeg", True, {}),
        ("a.mpg", "mpeg2video", True, {}),
        ("a.gif", "gif", False, {}),
        ("a.webm", "libvpx", False, {}),
        ("a.wmv", "wmv2", False, {}),
        ("a.mov", "prores", False, {"rotation": 90}),
    ],
)
def test_the_picture_shows_as_before_with_the_sound_in_time(tmp_path, name, codec, copied, more):
    source, scored, sound = (
        film(tmp_path / name, 2, codec, **more),
        tmp_path / "scored.mp4",
        song(120, 0.3, 2),
    )
    assert picture_length(source) == pytest.approx(2, abs=0.04)
    assert write_scored(scored, source, sound) == copied

    (times, pictures), (new_times, new_pictures) = shown(source), shown(scored)
    assert new_times == pytest.approx(times, abs=0.002)
    assert np.abs(new_pictures - pictures).mean() <= (0 if copied else 3)
    with av.open(scored) as container:
        for stream in container.streams:
            assert stream.start_time == 0
        assert container.duration / av.time_base == pytest.approx(2, abs=0.04)
    assert np.corrcoef(read_sound(scored, 2)[:, 0], sound[:, 0])[0, 1] > 0.95


def test_a_gif_that_holds_its_last_frame_keeps_its_length(tmp_path):
    first, *rest = (Image.new("L", (31, 21), shade) for shade in (0, 100, 200))
    first.save(tmp_path / "a.gif", append_images=rest, duration=[100, 100, 1800])
    assert picture_length(tmp_path / "a.gif") == pytest.approx(2)
    write_scored(tmp_path / "b.mp4", tmp_path / "a.gif", song(120, 0, 2))
    assert picture_length(tmp_path / "b.mp4") == pytest.approx(2)


def test_own_sound_is_timed_from_the_first_frame(tmp_path):
    sound = song(120, 0.3, 2)
    heard = read_sound(film(tmp_path / "a.mp4", 2, sound=sound, delay=3), 3)
    levels = [part.reshape(200, -1).std(axis=1) for part in (heard[: len(sound)], sound)]
    assert np.corrcoef(levels)[0, 1] > 0.95
    assert not heard[round(2.1 * SAMPLE_RATE) :].any()


def test_a_silent_film_says_so(tmp_path):
    with pytest.raises(SinewyError, match="no sound of its own"):
        read_sound(film(tmp_path / "a.mp4", 1), 1)


def test_browsers_get_h264(tmp_path):
    write_scored(tmp_path / "b.mp4", film(tmp_path / "a.avi", 1, "mpeg4"), song(120, 0, 1), for_browsers=True)
    with av.open(tmp_path / "b.mp4") as container:
        assert container.streams.video[0].codec_context.name == "h264"


def test_h264_in_avi_is_not_copied_since_its_frame_order_is_unknown(tmp_path):
    assert not write_scored(tmp_path / "b.mp4", film(tmp_path / "a.avi", 2), song(120, 0, 2))
