import numpy as np
import pytest
from dancing import song
from hypothesis import given, settings
from hypothesis import strategies as st

from sinewy.core.score import SAMPLE_RATE
from sinewy.music.loudness import loudness, mastering_gain


def tone(decibels, seconds):
    wave = 10 ** (decibels / 20) * np.sin(2 * np.pi * 1000 * np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE)
    return np.column_stack([wave, wave])


def test_the_standards_reference_tone_and_its_gate():
    assert loudness(tone(-23, 3)) == pytest.approx(-23, abs=0.1)
    assert loudness(np.vstack([tone(-72, 3), tone(-40, 3), tone(-23, 20)])) == pytest.approx(-23, abs=0.1)
    assert loudness(np.zeros((SAMPLE_RATE, 2))) == -np.inf


@settings(max_examples=8)
@given(st.floats(0.02, 8), st.floats(100, 180), st.floats(1, 4))
def test_mastering_reaches_the_target_below_the_ceiling(level, tempo, seconds):
    sound = level * song(tempo, 0, seconds)
    gain, reached = mastering_gain(sound)
    assert np.abs(sound * gain).max() < 0.8
    assert loudness(sound * gain) == pytest.approx(reached, abs=0.2)
    assert reached == pytest.approx(-14, abs=0.1)
