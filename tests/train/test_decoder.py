import numpy as np
import pytest

torch = pytest.importorskip("torch")

from sinewy.core.skeleton import BODY  # noqa: E402
from sinewy.muscles.decoder import WINDOW, run_in_windows  # noqa: E402
from sinewy.train.decoder import emg, paper  # noqa: E402
from sinewy.train.decoder.network import Decoder  # noqa: E402
from sinewy.train.settings import Settings  # noqa: E402


def examples(seed, clips=40):
    """Every joint rises with the muscles. Subject 1 also stands 20 cm further forward."""
    phase = np.random.default_rng(seed).uniform(0, 7, (clips, 1))
    effort = 0.5 + 0.5 * np.sin(np.arange(WINDOW) / 4 + phase)
    subject = np.arange(clips) % 2
    joints = np.zeros((clips, WINDOW, len(BODY.joints), 5), np.float32)
    joints[..., 1], joints[..., 2] = 0.3 * effort[..., None], 0.2 * subject[:, None, None]
    return emg.Examples(np.repeat(effort[..., None], 8, axis=2), joints, subject)


def test_the_baselines_follow_the_emg():
    training, test = examples(0, 200), examples(1)
    test.levels[:, -5:] = np.nan
    for method in (paper.nearest_neighbour, paper.ridge):
        assert np.abs(emg.misses(test, method(training, test))[..., 1]).mean() < 0.01


def test_only_the_conditioned_decoder_tells_subjects_apart(tmp_path):
    training, test = examples(0), examples(1)
    errors = []
    for subjects in (0, 2):
        network = emg.fit_decoder(
            training, np.ones(40), 100, 0, tmp_path / f"{subjects}.pt", subjects=subjects
        )
        errors.append(emg.millimetres(emg.misses(test, emg.predict(network, test, known_subjects=True))))
    assert network.convolution.out_channels == 126
    assert errors[1] < 50 < 90 < errors[0]


@pytest.mark.parametrize("frames", [1, 29, 30, 31, 100])
def test_windows_join_without_seams(tmp_path, monkeypatch, frames):
    network = Decoder(3, 2)
    torch.nn.init.constant_(network.head.bias, 4.0)
    network.export(tmp_path / f"constant{frames}.onnx")
    monkeypatch.setenv("SINEWY_WEIGHTS", str(tmp_path))
    output = run_in_windows(f"constant{frames}.onnx", np.zeros((frames, 3), np.float32))
    np.testing.assert_allclose(output, np.ones((frames, 2)), atol=1e-5)


def test_the_papers_table_has_every_method(data, tmp_path):
    by_subject, means = paper.evaluate(Settings(data=data, work=tmp_path, effort=0.001))
    assert len(by_subject.rows) == 7
    assert {"seen NN", "seen C-NN", "seen C-ours", "unseen NN", "unseen ours"} < set(by_subject.columns)
    assert all(10 < row["3D, mm"] < 300 for row in means.rows)
