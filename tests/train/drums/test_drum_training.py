import numpy as np
import pytest
import symusic
import torch

from sinewy.music import drums, kit
from sinewy.runtime.models import load_network
from sinewy.train.drums import groove
from sinewy.train.drums.evaluation import feel_table
from sinewy.train.drums.export import export_feel, export_onsets
from sinewy.train.drums.training import train_feel, train_onsets
from sinewy.train.drums.unet import FeelEnsemble


@pytest.fixture(scope="module")
def played():
    """Performances of four and of three bars: hats on every step, kick and snare in turn on the beats."""
    velocity = np.zeros((7 * 16, kit.DRUMS), np.float32)
    velocity[:, kit.CLOSED_HAT], velocity[::8, kit.KICK], velocity[4::8, kit.SNARE] = 50, 100, 120
    return groove.Performances(
        velocity, 0 * velocity, np.zeros(112, int), np.full(112, 120.0), np.repeat([0, 64], [64, 48])
    )


def test_hits_go_to_the_nearest_step_and_the_louder_stays():
    score, track = symusic.Score(480), symusic.Track(is_drum=True)
    for tick, pitch, velocity in ((0, 36, 90), (450, 40, 110), (490, 38, 30), (2430, 22, 60)):
        track.notes.append(symusic.Note(tick, 5, pitch, velocity))
    score.tracks.append(track)
    velocity, offset = groove.read_grid(score.dumps_midi())
    assert velocity.shape == (32, 9)
    assert np.argwhere(velocity).tolist() == [[0, kit.KICK], [4, kit.SNARE], [20, kit.CLOSED_HAT]]
    assert velocity[velocity > 0].tolist() == [90, 110, 60]
    assert offset[velocity > 0].tolist() == [0, -0.25, 0.25]


def test_windows_and_recall_stay_inside_a_performance(played):
    assert played.windows()[:, 0].tolist() == [0, 16, 32, 64, 80]
    recalled = drums.recall(np.arange(112), np.array([80]), 64)[0]
    assert recalled.tolist() == [79, 78, 76, 72, 64] + [drums.NO_WORD] * 7


def test_a_thinned_rhythm_keeps_the_beats_and_accents_loud_hits_only(played):
    cues = groove.thinned_cues(np.repeat(played.velocity[None, :32], 20, axis=0), np.random.default_rng(0))
    assert np.isin(cues[:, ::4], (drums.ONSET, drums.ACCENT)).all() and (cues == drums.ACCENT).any()
    assert (cues[:, np.arange(32) % 4 > 0] == drums.FREE).all()


def test_the_exported_networks_match_and_the_decoder_cannot_see_ahead(played, tmp_path, monkeypatch):
    onsets, feel = (
        train_onsets(played, 4, 0, tmp_path / "a.pt").cpu(),
        train_feel(played, 4, 0, tmp_path / "b.pt").cpu(),
    )
    export_onsets(onsets, tmp_path)
    export_feel(FeelEnsemble([feel]), tmp_path)
    labels, cues = drums.describe(0, 120), np.arange(32)[None] % 5
    recalled = drums.recall(np.arange(64), np.arange(32, 64))[None]
    monkeypatch.setenv("SINEWY_WEIGHTS", str(tmp_path))
    load_network.cache_clear()
    try:
        heard, _ = load_network(drums.ENCODER).run(None, {"cues": cues} | labels)
        (logits,) = load_network(drums.DECODER).run(None, {"recalled": recalled[:, :9], "heard": heard})
        felt = np.stack(drums.feel(played.hits[:32], 0, 120), axis=-1)
    finally:
        load_network.cache_clear()
    with torch.no_grad():
        whole = onsets(*map(torch.from_numpy, (cues, *labels.values(), recalled)))
        expected = feel(
            *map(
                torch.from_numpy,
                (
                    played.hits[None, :32].astype(np.float32),
                    drums.usual_bars(played.hits[:32])[:1],
                    *labels.values(),
                ),
            )
        )
    np.testing.assert_allclose(logits, whole[:, :9], atol=0.02)
    np.testing.assert_allclose(felt, expected[0], rtol=0.005, atol=0.002)


def test_the_shipped_unet_beats_ridge_regression(data):
    train, validation = (
        groove.read_performances(data / "groove", split) for split in ("train", "validation")
    )
    rows = {row["model"]: row for row in feel_table(train, validation).rows}
    assert rows["U-Net"]["velocity"] < rows["ridge"]["velocity"]
    assert rows["U-Net"]["timing (ms)"] < rows["ridge"]["timing (ms)"]
