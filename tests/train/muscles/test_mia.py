import numpy as np
import pytest

from sinewy.core.errors import SinewyError
from sinewy.io.store import read_arrays
from sinewy.muscles.encoder import shipped_network
from sinewy.train.muscles.mia import load_mia, read_mia
from sinewy.train.muscles.subjects import subject_tables
from sinewy.train.settings import Settings


@pytest.fixture(scope="module")
def archive(data, tmp_path_factory):
    """Two subjects in the official layout, with a val split."""
    root = tmp_path_factory.mktemp("archive")
    for subject in (1, 7):
        stored = read_arrays(data / f"emg/mia_squat/Subject{subject}.npz")
        for index in range(24):
            split = "val" if index % 4 == 0 else "train"
            folder = (
                root
                / "MIADatasetOfficial"
                / split
                / f"Subject{subject}"
                / "Squat"
                / str(stored["clip_id"][index])
            )
            folder.mkdir(parents=True)
            np.save(folder / "emgvalues.npy", stored["emg"][index])
            np.save(folder / "joints3d.npy", stored["joints3d"][index])
    return root


def test_both_layouts_give_the_same_clips(data):
    official, packed = read_mia(data / "emg/mia_layout_sample"), read_mia(data / "emg/mia_squat")
    assert list(zip(official.subject, official.clip_id, strict=True)) == [(0, 476), (2, 475), (2, 476)]
    same = packed.pick((packed.subject == 2) & (packed.clip_id == 475))
    np.testing.assert_array_equal(official.emg[1], same.emg[0])
    np.testing.assert_array_equal(official.camera[1], same.camera[0])


def test_no_frame_is_on_both_sides_of_the_split(data):
    clips = read_mia(data / "emg/mia_squat")
    training, held_out = (
        {frame.tobytes() for clip in clips.camera[side] for frame in clip}
        for side in (~clips.held_out, clips.held_out)
    )
    assert len(held_out) > 4000
    assert not training & held_out


def test_the_papers_tables_from_the_official_layout(archive):
    clips = load_mia(Settings(data=archive))
    assert clips.held_out.sum() == 12
    assert np.unique(clips.lag) == pytest.approx([0.9, 1.0], abs=0.1)
    left_in = []

    def tuned_on(others):
        left_in.append(set(others.subject))
        return shipped_network

    tables, _ = subject_tables(shipped_network, shipped_network, tuned_on, clips)
    assert left_in == [{7}, {1}]
    assert [row["subject"] for row in tables[1].rows] == [1, 7]
    assert all(row["C-Ours"] < row["NN"] for row in tables[1].rows)


def test_a_damaged_clip_is_named(tmp_path):
    folder = tmp_path / "train/Subject1/Squat/1"
    folder.mkdir(parents=True)
    np.save(folder / "emgvalues.npy", np.zeros((12, 8)))
    with pytest.raises(SinewyError, match="emgvalues"):
        read_mia(tmp_path)
