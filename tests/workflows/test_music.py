import json
import wave

import av
import numpy as np
import pytest
import symusic
from dancing import boxer, dancer, film, song, stamping

import sinewy
from sinewy.core.errors import SinewyError
from sinewy.core.score import SAMPLE_RATE
from sinewy.io.npz import write_npz
from sinewy.io.soundtrack import read_sound
from sinewy.music.loudness import loudness
from sinewy.train.music import loud_hits


def read_wav(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2) / 32768


@pytest.fixture
def dance(tmp_path):
    write_npz(tmp_path / "dance.npz", dancer(seconds=6))
    return tmp_path / "dance.npz"


@pytest.fixture
def video(tmp_path, monkeypatch):
    """Six seconds with a song at 126 BPM, in which the tracker is made to see a dancer at 100."""
    monkeypatch.setattr("sinewy.workflows.tracking.track_video", lambda *_, **__: dancer(seconds=6))
    return film(tmp_path / "clip.mp4", 6, sound=song(126, 0.31, 6))


def test_sound_stems_and_midi_agree(cli, dance, tmp_path):
    outputs = [part for kind in ("wav", "mid", "png") for part in ("-o", tmp_path / f"s.{kind}")]
    result = cli("music", dance, *outputs, "--stems", "--genre", "Hip-Hop", "--json")
    assert (result.json["genre"], result.json["loudness_lufs"]) == ("hiphop", -14)
    sound = read_wav(tmp_path / "s.wav")
    assert len(sound) == 6 * SAMPLE_RATE
    assert loudness(sound) == pytest.approx(-14, abs=0.2)
    assert np.abs(sound).max() < 0.8
    names = [track.name for track in symusic.Score(tmp_path / "s.mid").tracks]
    assert names == ["drums", "piano", "guitar", "bass"]
    assert result.json["also_wrote"] == [str(tmp_path / f"s.{name}.wav") for name in names]
    stems = [read_wav(tmp_path / f"s.{name}.wav") for name in names]
    assert all(loudness(stem) > -35 for stem in stems)
    assert (sum(stems) - sound).std() < 0.03 * sound.std()
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")


def test_punches_get_loud_hits_even_off_the_grid(tmp_path):
    punches = np.array([1.3, 3.15, 4.57, 6.9])
    sinewy.compose_music(boxer(punches, 8), tmp_path / "s.wav", tempo=60)
    assert np.abs(punches[:, None] - loud_hits(read_wav(tmp_path / "s.wav"))).min(axis=1).max() < 0.05


def test_the_music_rests_and_swells_with_the_body(tmp_path):
    time = np.arange(450) / 30
    size = np.select([time < 1.8, time < 6, time < 9.6], [0, 0.3, 0], 1)
    sinewy.compose_music(stamping(time / 0.6, time, size), tmp_path / "s.wav")
    sound = read_wav(tmp_path / "s.wav")
    before, small, rest, large = (
        sound[int(a * SAMPLE_RATE) : int(b * SAMPLE_RATE)].std()
        for a, b in ((0, 1.5), (2, 6), (7.5, 9.3), (10, 14))
    )
    assert before == 0
    assert 20 * rest < small < large / 1.4


def test_variations_are_the_next_seeds_and_a_seed_repeats(video, tmp_path):
    score = sinewy.compose_music(video, tmp_path / "a.mp4", seed=4, variations=2, instruments="bass, drums")
    sinewy.compose_music(video, tmp_path / "b.mp4", seed=5, instruments=["drums", "bass"])
    first, second, again = ((tmp_path / name).read_bytes() for name in ("a.mp4", "a-2.mp4", "b.mp4"))
    assert first != second == again
    assert [row["seed"] for row in score.summary["variations"]] == [4, 5]
    assert score.summary["picture"] == "copied"
    with av.open(tmp_path / "a.mp4") as container:
        assert [float(s.duration * s.time_base) for s in container.streams] == pytest.approx([6, 6], abs=0.04)


@pytest.mark.parametrize(("option", "tempo", "players"), [("keep_sound", 100, 4), ("follow_song", 126, 1)])
def test_over_the_videos_own_sound(video, tmp_path, option, tempo, players):
    score = sinewy.compose_music(video, tmp_path / "s.mp4", **{option: True})
    assert (score.rhythm.tempo, len(score.parts)) == (pytest.approx(tempo, abs=1), players)
    sound = read_sound(tmp_path / "s.mp4", 6)
    assert 0.4 < np.corrcoef(sound[:, 0], song(126, 0.31, 6)[:, 0])[0, 1] < 0.95
    assert loudness(sound) == pytest.approx(-14, abs=0.5)
    assert np.abs(sound).max() < 1


def test_corrected_beats_are_played(cli, dance, tmp_path):
    assert cli("beats", dance, "-o", tmp_path / "b.csv", "-o", tmp_path / "b.svg").code == 0
    header, *rows = (tmp_path / "b.csv").read_text("utf-8-sig").splitlines()
    assert header.startswith("time,")
    times = [float(row.split(",")[0]) for row in rows]
    assert times == pytest.approx(np.arange(0.25, 6, 0.6), abs=0.07)
    times[3] += 0.1
    (tmp_path / "b.csv").write_text("\n".join(["time", *map(str, times), ""]))
    assert sinewy.compose_music(dance, beats=tmp_path / "b.csv").rhythm.beats == pytest.approx(times)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o s.mp4", "need a video"),
        ("-o s.ogg", "extension"),
        ("-o s.wav --keep-sound", "need a video"),
        ("-o s.wav --tempo 0", "--tempo"),
        ("-o s.wav --tempo nan", "--tempo"),
        ("-o s.wav --variations 0", "--variations"),
        ("-o s.wav --instruments kazoo", "kazoo"),
        ("-o s.wav --soundfont dance.npz", "not a SoundFont"),
        ("-o s.wav --beats dance.npz --tempo 90", "cannot go with"),
        ("--stems", "beside the first output"),
    ],
)
def test_bad_requests_get_one_line_and_write_nothing(cli, dance, monkeypatch, options, cause):
    monkeypatch.chdir(dance.parent)
    result = cli("music", dance, *options.split())
    assert (result.code, result.err.count("\n")) == (1, 1)
    assert cause in result.err
    assert list(dance.parent.iterdir()) == [dance]


def test_a_variation_never_overwrites_the_input(tmp_path):
    with pytest.raises(SinewyError, match="is an input"):
        sinewy.compose_music(film(tmp_path / "s-2.mp4", 1), tmp_path / "s.mp4", variations=2)


def test_a_long_video_is_refused_before_tracking(tmp_path):
    with pytest.raises(SinewyError, match="limit for music"):
        sinewy.find_beats(film(tmp_path / "a.mp4", 0, stamps=[0, 1, 25 * 3600]))


def test_results_show_themselves_in_a_notebook():
    score = sinewy.compose_music(dancer(seconds=4), instruments="drums,bass")
    notes, beats = score.to_dataframe(), score.rhythm.to_dataframe()
    assert notes.instrument.value_counts().to_dict() == {
        name: len(part) for name, part in score.parts.items()
    }
    assert beats.tempo.tolist() == pytest.approx([100] * 7, abs=1)
    assert ">bass<" in score._repr_svg_()
    assert ">accents<" in score.rhythm._repr_svg_()


def test_a_real_video(data, tmp_path):
    score = sinewy.compose_music(data / "video" / "pose_squats.mp4", tmp_path / "s.mp4")
    assert (score.summary["picture"], score.summary["duration_s"]) == ("copied", 13)
    assert loudness(read_sound(tmp_path / "s.mp4", 13)) == pytest.approx(-14, abs=0.5)


def test_the_listening_test_is_blind_and_tallies(cli, video, tmp_path):
    folder = tmp_path / "test"
    assert cli("evaluate", "listening", video, "-o", folder).code == 0
    page = (folder / "page" / "index.html").read_text()
    assert not any(word in page for word in ("ours", "shuffled", "clip.mp4"))
    assert len({(folder / "page" / f"1{letter}.mp4").read_bytes() for letter in "ABC"}) == 3
    assert "already" in cli("evaluate", "listening", video, "-o", folder).err

    key = json.loads((folder / "key.json").read_text())
    letter = dict(zip(key["key"][0], "ABC", strict=True))
    files = [tmp_path / f"{index}.json" for index in range(4)]
    for path, listener, choice in zip(files, "xyzz", ["ours", "random", "ours", "ours"], strict=True):
        answers = {
            "format_version": 1,
            "test": key["test"],
            "listener": listener,
            "answers": [letter[choice]],
        }
        path.write_text(json.dumps(answers))
    (table,) = cli("evaluate", "listening", *files, "-o", folder, "--json").json
    assert {row["soundtrack"]: row["chosen"] for row in table["rows"]} == {
        "ours": 2,
        "random": 1,
        "shuffled": 0,
    }
    files[0].write_text(json.dumps(answers | {"test": "other"}))
    assert "another test" in cli("evaluate", "listening", *files, "-o", folder).err


def test_variations_replace_their_own_earlier_takes_and_no_other_file(video, tmp_path):
    (tmp_path / "a-2.mid").write_text("mine")
    with pytest.raises(sinewy.SinewyError, match="would replace"):
        sinewy.compose_music(video, tmp_path / "a.mid", variations=2)
    assert (tmp_path / "a-2.mid").read_text() == "mine"
    for seed in (1, 5):
        score = sinewy.compose_music(video, tmp_path / "b.mid", variations=2, seed=seed)
    assert score.summary["variations"][1]["seed"] == 6
