import os
import pickle

import numpy as np
import pytest
from dancing import dancer

from sinewy.core.errors import SinewyError
from sinewy.core.skeleton import BODY
from sinewy.kinematics.layouts import COCO_17
from sinewy.music.beat_network import PHASES
from sinewy.music.movement import KEYPOINTS
from sinewy.runtime.models import open_network
from sinewy.train.beats import evaluation, training
from sinewy.train.beats.dances import Dance, load_dances, read_aist
from sinewy.train.beats.examples import dance_clip, draw_batch, from_clips, mocap_clips
from sinewy.train.settings import Settings


@pytest.fixture
def aist(tmp_path):
    """The official layout: 60 frames a second, centimetres, and nine cameras of (x, y, score)."""
    order = [BODY.joints.index(joint if joint in BODY.joints else "nose") for joint in COCO_17.joints]
    folder = tmp_path / "aist"
    for part in ("keypoints2d", "keypoints3d", "splits"):
        (folder / part).mkdir(parents=True)
    for name, tempo in (("gBR_sBM_cAll_d04_mBR2_ch01", 100), ("gHO_sBM_cAll_d19_mHO3_ch01", 125)):
        points = 100 * dancer(tempo, 5, first=0, rate=60).positions[:, order]
        solid = {"keypoints3d": points, "keypoints3d_optim": points}
        flat = {"keypoints2d": np.tile(points * [4, -4, 0] + [900, 900, 1], (9, 1, 1, 1))}
        (folder / "keypoints3d" / f"{name}.pkl").write_bytes(pickle.dumps(solid, 3))
        (folder / "keypoints2d" / f"{name}.pkl").write_bytes(pickle.dumps(flat, 5))
    (folder / "keypoints3d" / "gBR_sBM_cAll_d04_mBR2_ch09.pkl").write_bytes(b"broken")
    (folder / "ignore_list.txt").write_text("gBR_sBM_cAll_d04_mBR2_ch09\n")
    (folder / "splits" / "crossmodal_test.txt").write_text("gHO_sBM_cAll_d20_mHO3_ch02\n")
    return folder


def test_the_official_layout(aist):
    dances = read_aist(aist)
    assert [(d.tempo, d.dancer, d.split, d.motion.dims) for d in dances] == [
        (100, "d04", "train", 2),
        (125, "d19", "test", 2),
        (100, "d04", "train", 3),
        (125, "d19", "test", 3),
    ]
    assert dances[2].motion.rate == pytest.approx(60)
    assert dances[2].motion["pelvis"][0, 1] == pytest.approx(0.92)


def test_a_pickle_may_hold_arrays_only(aist):
    (aist / "keypoints3d" / "gBR_sBM_cAll_d04_mBR2_ch01.pkl").write_bytes(
        pickle.dumps({"keypoints3d": os.getcwd})
    )
    with pytest.raises(SinewyError, match="is not an array"):
        read_aist(aist)


@pytest.mark.parametrize(
    "clips",
    [[dance_clip(Dance(dancer(), 100, 0.25, "piece", "dancer", "train"))], mocap_clips(dancer())[1:2]],
    ids=["dance", "mocap"],
)
def test_labels_put_the_beat_where_the_body_lands(clips):
    features, targets = draw_batch([from_clips(clips)] * 24, np.random.default_rng(0))
    rising = features[:, :, KEYPOINTS.index("neck"), 1]
    fastest_fall = np.einsum("bf,bfp->p", rising, targets).argmin()
    assert fastest_fall in (PHASES - 2, PHASES - 1)


def test_training_exports_weights_that_take_any_length(aist, tmp_path, monkeypatch):
    monkeypatch.setenv("SINEWY_WEIGHTS", str(tmp_path))
    monkeypatch.setattr(training, "read_clips", lambda _: [({}, dancer())])
    (tmp_path / "mocap").mkdir()
    (table,) = training.train(Settings(data=tmp_path, work=tmp_path, effort=0.001), aist)
    assert table.rows[0]["pieces"] == 1
    features = np.ones((1, 77, len(KEYPOINTS), 4), np.float32)
    (found,) = open_network(tmp_path / "beats.onnx").run(None, {"features": features})
    assert np.exp(found).sum(axis=2) == pytest.approx(np.ones((1, 77)), abs=1e-4)


@pytest.mark.parametrize("by", ["piece", "dancer"])
def test_each_name_is_left_out_once(data, by):
    dances = load_dances(Settings(data=data))
    left_out = [name for fold in evaluation.folds(dances, by) for name in fold]
    assert sorted(left_out) == sorted({getattr(dance, by) for dance in dances})


def test_scores_tell_the_off_beat_and_the_double_from_the_beat():
    beats = np.arange(20) / 2
    assert evaluation.score_beats(beats, beats + 0.06) == (True, 1)
    assert evaluation.score_beats(beats, beats + 0.25) == (True, 0)
    assert evaluation.score_beats(beats, np.arange(40) / 4) == (False, pytest.approx(2 / 3))
