import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sleeves import changed, error, fitted, worn

from sinewy import Reading, run_sleeve
from sinewy.io.formats import read_signal
from sinewy.sensors.health import signal_to_noise
from sinewy.sensors.recording import prepare

LOG = worn()
ROW, R3 = np.arange(len(LOG)), LOG["r3"]


@pytest.mark.parametrize(
    ("values", "fault"),
    [
        (0 * R3, "dead"),
        (np.nan * R3, "dead"),
        (np.random.default_rng(0).normal(720, 3, len(LOG)), "dead"),
        (np.where(ROW > 600, R3[600], R3), "dead"),
        (R3.clip(max=770), "saturated"),
        (np.where(ROW % 25 == 7, 3000, R3), "spiking"),
        (np.where(ROW // 60 % 3 == 1, 80, R3), "jumping"),
        (np.where(ROW > 700, 0, R3), "jumping"),
    ],
)
def test_a_faulty_channel_is_named_and_left_out(values, fault):
    result = run_sleeve(fitted(), changed(LOG, "r3", values))
    assert result.summary["left_out"] == {"r3": fault}
    assert error(result, LOG) < 6


def test_a_rare_spike_is_bridged():
    result = run_sleeve(fitted(), changed(LOG, "r3", np.where(ROW == 300, 4095, R3)))
    assert not result.summary["left_out"]
    assert np.abs(result.values - run_sleeve(fitted(), LOG).values).max() < 1


@given(
    st.floats(0, 60), st.floats(0, 80), st.floats(-40, 40), st.floats(0, 3), st.sampled_from([10, 50, 200])
)
def test_sound_channels_are_not_blamed(low, swing, turn, noise, rate):
    log = worn(low=low, high=low + swing, turn=turn, noise=noise, rate=rate, seconds=8)
    assert not run_sleeve(fitted(), log, adapt=False).summary["left_out"]


def test_noise_is_what_lies_above_five_hertz():
    time = np.arange(2000) / 100
    readings = 700 + np.sin(2 * np.pi * time) + 0.1 * np.sin(2 * np.pi * 12 * time)
    assert signal_to_noise(readings[:, None], 100) == pytest.approx(20, abs=0.2)


@pytest.mark.parametrize(("noise", "trusted"), [(6, True), (14, False)])
def test_trust_ends_at_ten_decibels(noise, trusted):
    quality = run_sleeve(fitted(), worn(noise=noise), adapt=False).summary["quality"]
    assert quality["trusted"] == trusted == (quality["snr_db"] > 10)


@pytest.mark.parametrize(("name", "faulty"), [("1_1", []), ("1_2", ["r4", "r5", "r6"]), ("3_2", ["r5"])])
def test_the_participants_faults_are_found(data, name, faulty):
    log = read_signal(data / "sleeve" / f"participant{name}.csv", Reading(rate=50))
    assert list(prepare(log.select(*fitted().channels)).faults) == faulty
