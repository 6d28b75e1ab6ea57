import numpy as np
import pytest
from dancing import song

from sinewy.core.errors import SinewyError
from sinewy.core.score import SAMPLE_RATE
from sinewy.music.song import song_beats


@pytest.mark.parametrize("tempo", [82, 97, 126, 145])
def test_the_beats_and_bars_of_a_song(tempo):
    beats = song_beats(song(tempo, 0.31, 12))
    inside = beats.times[(beats.times > 0.2) & (beats.times < 11.5)]
    assert inside == pytest.approx(0.31 + np.arange(len(inside)) * 60 / tempo, abs=0.015)
    assert round((beats.downbeat - 0.31) * tempo / 60) % 4 == 0


@pytest.mark.parametrize("level", [0, 0.1])
def test_silence_and_noise_have_no_beat(level):
    with pytest.raises(SinewyError, match="no clear beat"):
        song_beats(np.random.default_rng(0).normal(0, level, (8 * SAMPLE_RATE, 2)).astype(np.float32))
