import numpy as np
import pytest
from exercises import raw_emg

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.muscles.emg import envelopes
from sinewy.muscles.emg_channels import by_muscle, emg_channels, muscle_of
from sinewy.muscles.emg_stats import exercise_similarity, subject_maxima
from sinewy.muscles.emg_sync import find_sync


def bursts(time, seed=0):
    """An uneven train of bursts, the same for any times."""
    centres = np.cumsum(np.random.default_rng(seed).uniform(1, 3, 300)) - 20
    nearest = np.abs(time[:, None] - centres).min(axis=1)
    return 0.02 + np.exp(-((nearest / 0.25) ** 2))


@pytest.mark.parametrize(("rate", "hum"), [(1000, 50), (2148.148, 60), (500, 60)])
def test_the_envelope_follows_the_effort_and_not_the_hum(rate, hum):
    time = np.arange(round(10 * rate)) / rate
    effort = bursts(time)
    found = envelopes(raw_emg(time, effort[:, None], ["a"], hum=hum))["a"]
    assert np.corrcoef(found, effort)[0, 1] > 0.97
    assert found[effort < 0.021].mean() < 0.03
    assert (
        abs(np.argmax(np.correlate(found - found.mean(), effort - effort.mean(), "same")) - len(time) // 2)
        < 0.01 * rate
    )


def test_an_envelope_is_not_filtered_again():
    time = np.arange(4000) / 1000
    given = Signal(time, bursts(time)[:, None], ("a",))
    np.testing.assert_allclose(envelopes(given).values, given.values)


def test_a_dropout_stays_empty_and_a_slower_channel_is_read():
    time = np.arange(8000) / 2000
    emg = raw_emg(time, np.ones((len(time), 2)), "ab")
    emg.values[2000:4000, 0], emg.values[1::2, 1] = np.nan, np.nan
    found = envelopes(emg)
    np.testing.assert_array_equal(np.isnan(found["a"]), np.isnan(emg["a"]))
    assert np.isfinite(found["b"][:-1]).all()


@pytest.mark.parametrize(
    ("name", "muscle"),
    [
        ("Right Vastus lateralis", "quadriceps_r"),
        ("Right Biceps femoris caput longu", "hamstrings_r"),
        ("LT BICEPS BR., uV", "biceps_l"),
        ("L_RF", "quadriceps_l"),
        ("Right Gastrocnemius lat", "calves_r"),
        ("leftQuad", "quadriceps_l"),
        ("back_extensors", "back_extensors"),
        ("Vast Lat", None),
        ("Right Peroneus longus", None),
        ("EMG 1", None),
    ],
)
def test_channel_names(name, muscle):
    assert muscle_of(name) == muscle


def test_other_sensors_are_left_out_and_channels_of_one_muscle_are_averaged():
    log = Signal(np.arange(3.0), np.outer([1.0, 2, 3], [1, 3, 9]), ("EMG 1", "EMG 2", "ACC X"))
    assert emg_channels(log).names == ("EMG 1", "EMG 2")
    named = by_muscle(emg_channels(log, {"emg 1": "quadriceps_l", "EMG 2": "quadriceps_l"}))
    assert named.names == ("quadriceps_l",)
    assert named["quadriceps_l"].tolist() == [2, 4, 6]
    with pytest.raises(SinewyError, match="--channels"):
        by_muscle(log)


def activation(seconds, curve=bursts):
    time = np.arange(seconds * 30) / 30
    return Signal(time, np.column_stack([curve(time), bursts(time, 5)]), ("quadriceps_l", "biceps_l"))


@pytest.mark.parametrize("offset", [-4.321, 6.789])
@pytest.mark.parametrize("name", ["quadriceps_l", "EMG 1"])
def test_the_offset_is_found_whichever_started_first(offset, name):
    time = np.arange(2500) / 100
    sync = find_sync(Signal(time, bursts(time + offset)[:, None], (name,)), activation(30))
    assert sync.offset == pytest.approx(offset, abs=0.01)


@pytest.mark.parametrize("drift", [-1.5e-3, 2e-4])
def test_clocks_that_drift_apart_are_followed(drift):
    time = np.arange(20_000) / 50
    true = 2.5 + (1 + drift) * time
    sync = find_sync(Signal(time, bursts(true)[:, None], ("quadriceps_l",)), activation(400))
    assert np.abs(sync.place(time) - true).max() < 0.01


def test_emg_that_fits_nowhere_or_everywhere_is_refused():
    time = np.arange(6000) / 100
    noise = np.random.default_rng(0).random((len(time), 1))
    with pytest.raises(SinewyError, match="does not follow"):
        find_sync(Signal(time, noise, ("quadriceps_l",)), activation(60))
    with pytest.raises(SinewyError, match="several places"):
        find_sync(
            Signal(time, np.sin(3 * time)[:, None] + noise, ("quadriceps_l",)),
            activation(60, lambda t: np.sin(3 * t)),
        )


def test_like_exercises_find_each_other():
    patterns = {"squat": [1, 0], "punch": [0, 1], "lunge": [0.9, 0.1], "hook": [0.1, 0.9]}
    exercises, subjects = np.repeat(list(patterns), 4), np.tile(["a", "b"], 8)
    clips = np.array([patterns[name] for name in exercises])[:, None] * np.ones((30, 1))
    clips[subjects == "b"] *= 50
    np.testing.assert_allclose(subject_maxima(subjects, clips)[1], [[1, 1], [50, 50]])
    names, shares = exercise_similarity(subjects, exercises, clips)
    assert (
        shares[names.index("squat"), names.index("lunge")]
        == shares[names.index("hook"), names.index("punch")]
        == 1
    )
    assert abs(names.index("squat") - names.index("lunge")) == 1


@pytest.mark.parametrize("timer", [np.arange(3000.0), np.arange(3000.0) // 2, np.arange(3000.0) % 256])
@pytest.mark.parametrize("name", ["1", "counter"])
def test_a_timer_or_counter_is_not_emg(name, timer):
    noise = np.random.default_rng(0).normal(size=3000)
    kept = emg_channels(Signal(np.arange(3000) / 1000, np.column_stack([timer, noise]), (name, "2")))
    assert kept.names == ("2",)
    assert kept.summary["notes"] == [f"Left out as flat or not EMG: {name}."]
