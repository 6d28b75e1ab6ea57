import numpy as np
import pandas as pd
import pytest

from sinewy.io.video import Video


def test_a_real_squat(data, tmp_path, cli):
    outputs = [part for name in ("a.csv", "a.mp4", "a.png") for part in ("-o", tmp_path / name)]
    result = cli("angles", data / "video/pose_squats.mp4", *outputs, "--json")
    assert result.json["repetitions"] == 3
    table = pd.read_csv(tmp_path / "a.csv")
    assert list(table)[:4] == ["time", "knee_flexion_l", "knee_flexion_r", "elbow_flexion_l"]
    knee = table["knee_flexion_l"].to_numpy()
    assert (knee[[10, 33, 59]] > 85).all()
    assert (knee[[0, 22, 47]] < 20).all()
    with Video(tmp_path / "a.mp4") as video:
        assert [time for time, _ in video.frames((64, 64))] == pytest.approx(np.arange(65) / 5)


@pytest.mark.parametrize(
    ("name", "content", "output", "message"),
    [
        ("missing.mp4", None, "a.csv", "No such file"),
        ("empty.mp4", b"", "a.csv", "not a video"),
        ("text.mov", b"hello", "a.csv", "not a video"),
        ("text.mov", b"hello", "a.docx", "extension must be one of"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, cli, name, content, output, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = cli("angles", tmp_path / name, "-o", tmp_path / output)
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert message in result.err
