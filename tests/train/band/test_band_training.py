import dataclasses

import numpy as np
import pytest
import symusic
import torch

from sinewy.music import remi
from sinewy.runtime.models import load_network
from sinewy.train.band import fit as fitting
from sinewy.train.band.corpus import IGNORED, batches, build_corpus, reading_order, without_repeats
from sinewy.train.band.export import export_band
from sinewy.train.band.lakh import read_song
from sinewy.train.band.likelihood import counting_losses, network_losses
from sinewy.train.band.network import PRESETS, BandNetwork
from sinewy.train.band.realism import bar_statistics

TINY = dataclasses.replace(
    PRESETS["small"], width=32, inner=32, decoder_layers=2, memory=12, segment=8, rows=2
)


@pytest.fixture(scope="module")
def song():
    """Twelve bars of D, G and A: a triad on the piano and a root on the bass, every half bar."""
    score = symusic.Score(4)
    kit, piano, bass = symusic.Track(is_drum=True), symusic.Track(program=0), symusic.Track(program=33)
    for half, root in enumerate(np.repeat([2, 7, 9, 2] * 3, 2).tolist()):
        kit.notes.append(symusic.Note(8 * half + half % 3, 1, 36, 100))
        bass.notes.append(symusic.Note(8 * half, 4, 36 + root, 100))
        for interval in (0, 4, 7):
            piano.notes.append(symusic.Note(8 * half, 8, 60 + root + interval, 100))
    score.tracks.extend([kit, piano, bass])
    return read_song(score.dumps_midi(), "train", 120)


@pytest.fixture(scope="module")
def corpus(song):
    return build_corpus([song], training=False)


def test_a_song_is_read_in_c(song):
    parts = dict(song.parts)
    assert list(parts) == ["chords", "piano", "bass"] and not song.minor
    assert song.chords[:4].tolist() == [[0, 0], [5, 5], [7, 7], [0, 0]]
    assert list(remi.notes_of([parts["bass"][1]])) == [(0, 4, 41), (8, 4, 41)]
    assert list(remi.notes_of([parts["piano"][0]]))[:3] == [(0, 8, 60), (0, 8, 64), (0, 8, 67)]
    assert np.argwhere(song.drums[0]).tolist() == [[0, 0], [9, 0]]


def test_every_word_obeys_the_grammar_and_is_read_once(corpus):
    assert remi.grammar(corpus.features)[np.arange(len(corpus.targets)), corpus.targets].all()
    read = np.hstack([batch.targets for batch in batches(corpus, reading_order(corpus, range(3), 1, 7), 7)])
    assert np.array_equal(read[read != IGNORED], corpus.targets)


def test_most_repeated_phrases_are_dropped():
    kept = without_repeats(
        {bar: (bar % 4 if bar < 396 else 9,) for bar in range(400)}, np.random.default_rng(0)
    )
    assert kept[:4] == [0, 1, 2, 3] and kept[-1] == 399 and 60 < len(kept) < 200


def test_the_cached_decoder_matches_training(corpus, tmp_path, monkeypatch):
    torch.manual_seed(0)
    network = BandNetwork(TINY)
    fitting.fit(network, corpus, 60, tmp_path / "band.pt")
    memory, expected = network.cpu().eval().empty_memory(1), []
    for batch in batches(corpus, reading_order(corpus, range(3), 1, 8), 8):
        losses, memory = fitting.batch_losses(network, batch, memory)
        expected.append(losses.detach().numpy()[batch.targets != IGNORED])

    monkeypatch.setenv("SINEWY_WEIGHTS", str(tmp_path))
    export_band(network, tmp_path)
    load_network.cache_clear()
    try:
        losses = network_losses(corpus, corpus.drums)
    finally:
        load_network.cache_clear()
    np.testing.assert_allclose(losses, np.concatenate(expected), atol=0.003)
    assert losses.mean() < 0.7 * np.log(remi.grammar(corpus.features).sum(axis=1)).mean()

    resumed = BandNetwork(TINY)
    fitting.fit(resumed, corpus, 60, tmp_path / "band.pt")
    assert torch.equal(resumed.head.weight.cpu(), network.head.weight)


def test_the_papers_preset_takes_a_training_step(corpus):
    network = BandNetwork(PRESETS["paper"])
    assert sum(weight.numel() for weight in network.parameters()) == pytest.approx(49e6, rel=0.04)
    segment = network.preset.segment
    batch = next(batches(corpus, reading_order(corpus, [1], 1, segment), segment))
    optimiser, losses = torch.optim.SGD(network.parameters(), 1e-3), []
    for _ in range(2):
        losses.append(fitting.batch_losses(network, batch, network.empty_memory(1))[0].mean())
        losses[-1].backward()
        optimiser.step()
    assert losses[1] < losses[0]
    assert all(weight.grad.any() for weight in network.parameters())


def test_counting_learns_a_song_it_has_seen(corpus):
    assert 0 < counting_losses(corpus, corpus, corpus).mean() < 0.5


def test_bar_statistics_of_a_loop():
    figures = bar_statistics(np.arange(0, 256, 4), np.tile([60, 61, 64, 67], 16))
    assert list(figures.values()) == pytest.approx([2, 0.75, 4, 1, 0, 1])


def test_an_unknown_preset_is_named(cli):
    result = cli("train", "band", "--preset", "huge")
    assert result.code == 1 and "no preset 'huge'" in result.err
