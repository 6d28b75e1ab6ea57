import dataclasses
import subprocess
import sys
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rhythms import made_up_rhythm

from sinewy.core.errors import SinewyError
from sinewy.music import band, harmony, kit, remi
from sinewy.music.arrange import arrange
from sinewy.music.genres import GENRES

PITCHED = ("piano", "guitar", "bass")


def seconds(score, steps):
    return np.interp(steps, np.arange(len(score.rhythm.grid)), score.rhythm.grid)


def struck(score, steps, softest=0):
    notes = score.parts["drums"]
    notes = notes[notes[:, 3] >= softest]
    grid = np.zeros((steps, kit.DRUMS), bool)
    grid[np.rint(notes[:, 0]).astype(int), kit.DRUM_OF[notes[:, 2].astype(int)]] = True
    return grid


@pytest.fixture(scope="module", params=range(3))
def score(request):
    rhythm = made_up_rhythm(12, still=[(0, 6), (84, 110), (180, 192)], seed=request.param)
    return arrange(rhythm, seed=request.param)


def test_the_band_comes_in_with_the_movement_and_after_a_rest(score):
    for notes in score.parts.values():
        assert notes[0, 0] == 6
        assert 110 in notes[:, 0]


def test_the_band_rests_with_the_body(score):
    for notes in score.parts.values():
        assert not ((notes[:, 0] + notes[:, 1] > 85) & (notes[:, 0] < 110)).any()


def test_strong_accents_are_the_loudest_hits(score):
    drums = score.parts["drums"]
    strong = np.flatnonzero(score.rhythm.accents >= 0.5)
    loud = set(drums[drums[:, 3] >= 105, 0])
    assert len(strong) > 10
    assert set(strong) <= loud <= {*strong, drums[-1, 0]}


def test_all_end_together_on_the_home_chord(score):
    minor, shift = harmony.parse_key(score.summary["key"])
    final = score.parts["bass"][-1, 0]
    assert 172 <= final < 180
    assert (score.parts["bass"][-1, 2] - shift - harmony.tonic(minor)) % 12 == 0
    assert kit.PLAYED_PITCH[kit.CRASH] in score.parts["drums"][score.parts["drums"][:, 0] == final, 2]
    for name in ("piano", "guitar"):
        ringing = score.parts[name][score.parts[name][:, :2].sum(axis=1) > final, 2].astype(int)
        assert set((ringing - shift) % 12) == set(np.flatnonzero(harmony.CHORD_TONES[harmony.tonic(minor)]))


def test_the_instruments_share_the_stated_key(score):
    _, shift = harmony.parse_key(score.summary["key"])
    for name in PITCHED:
        assert harmony.WHITE_KEYS[(score.parts[name][:, 2].astype(int) - shift) % 12].mean() > 0.9


def test_large_movement_is_louder():
    score = arrange(made_up_rhythm(8, energy=np.repeat([0.15, 1.0], 64)), seed=1)
    for notes in score.parts.values():
        late = notes[:, 0] >= 64
        assert np.median(notes[late, 3]) > 1.25 * np.median(notes[~late, 3])


def test_a_groove_holds_across_windows():
    rhythm = made_up_rhythm(12)
    plain = dataclasses.replace(rhythm, accents=np.zeros(192), onsets=np.arange(192) % 4 == 0)
    takes = np.array(
        [struck(arrange(plain, instruments=["drums"], genre="rock", seed=s), 192) for s in range(6)]
    )
    early, late = takes[:, 32:96], takes[:, 96:160]
    assert (early != late).sum() < 0.6 * (early != np.roll(late, 1, axis=0)).sum()


def test_the_seed_decides_the_notes_whatever_else_plays():
    rhythm = made_up_rhythm(4)
    first, again, other = (arrange(rhythm, seed=seed) for seed in (5, 5, 6))
    for name, notes in first.parts.items():
        assert np.array_equal(notes, again.parts[name])
        assert not np.array_equal(notes, other.parts[name])
    alone = arrange(rhythm, instruments=["bass"], seed=5)
    assert list(alone.parts) == ["bass"]
    assert np.array_equal(alone.parts["bass"], first.parts["bass"])


@given(
    bars=st.integers(1, 3),
    tempo=st.floats(40, 240),
    start=st.floats(0, 0.4),
    end=st.floats(0.55, 1),
    genre=st.sampled_from(GENRES),
    seed=st.integers(0, 2**40),
)
def test_every_score_is_playable_and_inside_the_clip(bars, tempo, start, end, genre, seed):
    length = bars * 240 / tempo
    rhythm = made_up_rhythm(bars, tempo, seed=seed, start=start * length, end=end * length)
    score = arrange(rhythm, genre=genre, seed=seed)
    for name, notes in score.parts.items():
        first, steps, pitch, velocity = notes.T
        assert len(notes) and (steps > 0).all() and (velocity >= 1).all() and (velocity <= 127).all()
        assert seconds(score, first.min()) >= rhythm.start - 1e-9
        assert seconds(score, (first + steps).max()) <= rhythm.end + 1e-9
        for key in np.unique(pitch) if name in PITCHED else ():
            assert ((first + steps)[pitch == key][:-1] <= first[pitch == key][1:]).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"instruments": ["tuba"]}, "no instrument 'tuba'"),
        ({"instruments": []}, "at least one"),
        ({"genre": "polka"}, "no genre 'polka'"),
        ({"seed": -1}, "0 or more"),
    ],
)
def test_bad_choices_are_named(options, message):
    with pytest.raises(SinewyError, match=message):
        arrange(made_up_rhythm(1), **options)


def test_stillness_is_refused():
    with pytest.raises(SinewyError, match="no movement"):
        arrange(made_up_rhythm(2, still=[(0, 32)]))


def test_arranging_needs_no_pytorch():
    code = (
        "import sys, numpy as np; from sinewy.core.rhythm import Rhythm;"
        "from sinewy.music.arrange import arrange;"
        "arrange(Rhythm(np.arange(17) / 8, np.ones(16, bool), np.zeros(16), np.ones(16), 0, 2));"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_no_part_plays_one_bar_more_than_four_times_running(monkeypatch):
    monkeypatch.setattr(band, "_TEMPERATURE", 0.01)  # at which a model is surest to loop
    players = [
        band.Player(remi.Brief(name, False, 120), np.full(16, 4), np.random.default_rng(0))
        for name in PITCHED
    ]
    drums = np.zeros((16, 16, kit.DRUMS), bool)
    drums[:, ::4, kit.KICK] = True
    for notes in band.play(players, drums, np.zeros((16, 2), int), np.zeros((16, 16))):
        bars = [{(step % 16, pitch) for step, _, pitch in notes if step // 16 == bar} for bar in range(16)]
        assert max(len(list(run)) for _, run in groupby(bars)) == 4
