import numpy as np
import pytest
from rhythms import made_up_rhythm

from sinewy.core.errors import SinewyError
from sinewy.io.beat_files import read_beats, write_beats, write_labels


@pytest.mark.parametrize(("name", "write"), [("b.csv", write_beats), ("b.txt", write_labels)])
def test_written_beats_read_back(tmp_path, name, write):
    rhythm = made_up_rhythm(bars=3, tempo=100, start=0.7)
    write(tmp_path / name, rhythm)
    beats = read_beats(tmp_path / name)
    assert beats.times == pytest.approx(np.arange(2, 12) * 0.6, abs=1e-4)
    assert beats.downbeat == pytest.approx(2.4)


@pytest.mark.parametrize(
    ("text", "downbeat"),
    [
        ("0.5\n1\n1.5\n2\n", None),
        ("My beats\n\nTime;Beat\n0,5;4\n1,0;1\n\n1,5;2\n2,0;3\n", 1),
        ("time,beat,bar\n1.5,2,1\n0.5,4,1\n1,1,1\n2\n2,,\n", 1),
        ("0.5\t0.5\t\n1.0\t1.0\t\n1.5\t1.5\t1\n2.0\t2.0\t\n", 1.5),
        ("0.5\t0.5\tclap\n1.0\t1.0\tclap\n1.5\t1.5\tclap\n2.0\t2.0\tclap\n", None),
        ("0.5\t0.5\t4\t\n1.0\t1.0\t1\t\n1.5\t1.5\t2\t\n2.0\t2.0\t3\t\n", 1),
        ("0,5\n1\n1,50\n2,0\n", None),
        ("time\n0,5\n1,0\n1,5\n2,0\n", None),
        ("No,time_ms\n1,500\n2,1000\n3,1500\n4,2000\n", None),
        ("tempo,time\n120,0.5\n120,1\n120,1.5\n120,2\n", None),
        ("beat_time,tempo\n0.5,120\n1,120\n1.5,120\n2,120\n", None),
        ("onset (ms),strength\n500,0.3\n1000,0.9\n1500,0.4\n2000,0.8\n", None),
        ("time_ms\n500\n1000\n1500\n2000\n", None),
        ("No,Seconds\n1,0.5\n2,1\n3,1.5\n4,2\n", None),
        ("1,0.5\n2,1\n3,1.5\n4,2\n", None),
        ("time (ms)\n500\n1000\n1500\n2000\n", None),
    ],
)
def test_edited_files(tmp_path, text, downbeat):
    (tmp_path / "b.csv").write_text(text)
    beats = read_beats(tmp_path / "b.csv")
    assert (beats.times.tolist(), beats.downbeat) == ([0.5, 1, 1.5, 2], downbeat)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time\n1\n", "two beats or more"),
        ("500\n1000\n1500\n", "in seconds"),
        ("1,500\n2,1000\n3,1500\n", "comma may mark decimals"),
        ("00:00:01:09\n00:00:02:11\n00:00:03:13\n", "counts frames"),
        ("1\n1.5\n1.52\n2\n", "at 1.5 s"),
    ],
)
def test_unusable_beats_name_the_cause(tmp_path, text, cause):
    (tmp_path / "b.csv").write_text(text)
    with pytest.raises(SinewyError, match=cause):
        read_beats(tmp_path / "b.csv")
