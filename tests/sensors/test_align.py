from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sleeves import flexions

from sinewy import SinewyError
from sinewy.sensors.align import align
from sinewy.sensors.recording import prepare
from sinewy.sensors.simulated import simulate_sleeve


@given(st.floats(-100, 100), st.sampled_from([1, -1]), st.integers(0, 100))
def test_the_offset_is_found_whichever_way_the_readings_go(offset, sign, seed):
    log = simulate_sleeve(*flexions(seed=seed))
    time, angle = (each[90:] for each in flexions(24, rate=30, seed=seed))
    seen = np.random.default_rng(seed).normal(angle, 6)
    found = align(prepare(replace(log, values=sign * log.values)), time + offset, seen)
    assert found.offset == pytest.approx(offset, abs=0.07)  # the simulated fabric lags by 0.04 s


def test_an_even_movement_is_refused():
    time = np.arange(1500) / 50
    angle = 70 - 60 * np.cos(np.pi * time)
    with pytest.raises(SinewyError, match="several places"):
        align(prepare(simulate_sleeve(time, angle)), time[:500], angle[:500])


def test_another_movement_is_refused():
    time, angle = flexions()
    with pytest.raises(SinewyError, match="do not follow"):
        align(prepare(simulate_sleeve(time, angle)), time, np.sin(9 * time))
