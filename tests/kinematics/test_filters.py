import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sinewy.kinematics.filters import fill_gaps, interpolate, resample, runs, smooth


def uneven(seed, count=300, step=1 / 30):
    return np.cumsum(np.random.default_rng(seed).uniform(0.5, 1.5, count) * step)


@pytest.mark.parametrize("rate", [60, 250, 2000])
def test_smoothing_has_half_power_at_the_cutoff_and_no_lag(rate):
    time = np.arange(6 * rate) / rate
    wave = np.sin(2 * np.pi * 3 * time)
    assert smooth(time, wave, 3.0)[rate:-rate] == pytest.approx(wave[rate:-rate] / np.sqrt(2), abs=0.01)


@given(st.integers(0, 1000), st.floats(0.3, 20), st.floats(-1e3, 1e3))
def test_smoothing_leaves_steady_movement_and_gaps_alone(seed, cutoff, offset):
    time = uneven(seed)
    line = np.where(np.random.default_rng(seed).random(len(time)) < 0.2, np.nan, offset + 2 * time)
    assert smooth(time, line, cutoff) == pytest.approx(line, abs=1e-3, nan_ok=True)


def test_short_gaps_are_filled_and_long_ones_and_the_ends_are_not():
    time = np.arange(120) / 30
    truth = np.column_stack([np.sin(time), np.cos(time)])
    values = truth.copy()
    values[:2, 0] = values[10:15, 0] = values[50:70, 0] = np.nan
    filled = fill_gaps(time, values)
    assert runs(np.isnan(filled[:, 0])).tolist() == [[0, 2], [50, 70]]
    assert np.nanmax(np.abs(filled - truth)) < 1e-3


@given(st.integers(0, 1000), st.sampled_from([10, 25, 100]))
def test_resampling_goes_by_timestamps(seed, rate):
    time = uneven(seed)
    at, values = resample(time, np.sin(2 * time), rate)
    assert np.diff(at) == pytest.approx(1 / rate)
    assert values == pytest.approx(np.sin(2 * at), abs=0.02)


def test_resampling_neither_aliases_nor_bridges_missing_frames():
    time = np.arange(2000) / 1000
    assert np.abs(resample(time, np.cos(2 * np.pi * 90 * time), 30)[1][3:-3]).max() < 0.01
    broken = np.r_[0:30, 90:120] / 30
    assert np.isnan(interpolate(broken, broken, np.array([0.5, 2.0, 3.5]))).tolist() == [False, True, False]
