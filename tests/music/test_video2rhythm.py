from dataclasses import replace

import numpy as np
import pytest
from dancing import STANDING, boxer, dancer, stamping
from hypothesis import given
from hypothesis import strategies as st
from walker import without

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.rhythm import Beats
from sinewy.core.skeleton import BODY
from sinewy.music.grid import bar_grid, fill_skipped
from sinewy.music.video2rhythm import find_rhythm


def worst_miss(true, found):
    return np.abs(np.asarray(true)[:, None] - found).min(axis=1).max()


def in_pixels(motion):
    return replace(motion, positions=motion.positions[..., :2] * [400, -400] + [960, 900], unit="px")


@pytest.mark.parametrize("tempo", [72, 100, 128, 150])
def test_beats_fall_within_a_32nd_note_of_the_stamps(tempo):
    rhythm = find_rhythm(dancer(tempo))
    assert rhythm.tempo == pytest.approx(tempo, abs=0.5)
    assert worst_miss(np.arange(0.25, 11.5, 60 / tempo), rhythm.beats) < 60 / tempo / 8
    assert rhythm.summary["pulse"] == "steady"


@pytest.mark.parametrize(
    "motion",
    [
        dancer(rate=12),
        dancer(rate=240),
        in_pixels(dancer()),
        without(in_pixels(dancer()), "knee", "ankle", "heel", "toe", "hip", "pelvis"),
        dancer().frames(np.random.default_rng(0).random(360) < 0.7),
        dancer().frames(np.r_[:120, 200:360]),
    ],
    ids=["12 fps", "240 fps", "pixels", "upper body", "dropped frames", "long gap"],
)
def test_however_it_was_recorded(motion):
    rhythm = find_rhythm(motion)
    assert rhythm.tempo == pytest.approx(100, abs=0.5)
    assert worst_miss(np.arange(0.25, 11.5, 0.6), rhythm.beats) < 0.07


def test_the_clock_may_start_anywhere():
    motion = dancer()
    later = find_rhythm(replace(motion, time=motion.time + 1000))
    assert later.beats - 1000 == pytest.approx(find_rhythm(motion).beats, abs=0.005)


def test_a_tempo_that_drifts_is_followed():
    time = np.arange(1200) / 30
    count = (95 * time + 30 * time**2 / 80) / 60
    rhythm = find_rhythm(stamping(count, time))
    assert rhythm.summary["pulse"] == "drifting"
    assert worst_miss(np.interp(np.arange(4, count[-1] - 4), count, time), rhythm.beats) < 0.07


def test_rests_and_energy_follow_the_body():
    time = np.arange(600) / 30
    size = np.select([time < 2.4, time < 8.4, time < 12], [0, 0.4, 0], 1)
    motion = stamping(time / 0.6, time, size)
    jitter = np.random.default_rng(0).normal(0, 0.004, motion.positions.shape)
    rhythm = find_rhythm(replace(motion, positions=motion.positions + jitter))
    assert rhythm.rests == pytest.approx(np.array([[0, 2.4], [8.4, 12]]), abs=0.3)
    small, large = np.interp([5, 16], rhythm.grid[:-1], rhythm.energy)
    assert large > 1.8 * small > 0


def test_bars_begin_on_the_largest_stamps():
    time = np.arange(600) / 30
    count = time / 0.6
    rhythm = find_rhythm(stamping(count, time, np.where(np.ceil(count) % 4 == 3, 1.4, 0.8)))
    assert worst_miss(np.arange(1.8, 19, 2.4), rhythm.beats[rhythm.places_in_bar == 1]) < 0.07


def test_movement_without_a_pulse_gets_a_grid_through_its_accents():
    punches = np.array([1.3, 4.15, 5.5, 9.9, 13.05, 17.6])
    rhythm = find_rhythm(boxer(punches, 20))
    assert rhythm.summary["pulse"] == "accents"
    assert np.ptp(np.diff(rhythm.beats)) < 1e-6
    strong = rhythm.accents >= 0.5
    assert strong.sum() == len(punches)
    assert worst_miss(punches, rhythm.accent_times[strong]) < 0.04
    assert worst_miss(rhythm.accent_times[strong], rhythm.grid) < 0.03


def test_swapped_legs_are_no_accent():
    motion = in_pixels(dancer())
    swapped, legs = motion.positions.copy(), BODY.index("hip_l", "hip_r", "shoulder_l", "shoulder_r")
    swapped[100:130, legs] = swapped[100:130, np.array(BODY.mirror_order)[legs]]
    beats = Beats(np.arange(0.25, 12, 0.6), "file", 0.25)
    accents = find_rhythm(replace(motion, positions=swapped), beats=beats).accents
    assert accents == pytest.approx(find_rhythm(motion, beats=beats).accents, abs=0.05)


def test_tempo_and_first_beat_are_obeyed():
    rhythm = find_rhythm(dancer(), tempo=87, first_beat=3.21)
    assert np.diff(rhythm.beats) == pytest.approx(60 / 87)
    assert worst_miss([3.21], rhythm.beats[rhythm.places_in_bar == 1]) < 1e-6


@pytest.mark.parametrize("jitter", [0, 0.003, 0.01])
def test_a_still_person_is_refused(jitter):
    positions = STANDING + np.random.default_rng(0).normal(0, jitter, (300, *STANDING.shape))
    with pytest.raises(SinewyError, match="stays still"):
        find_rhythm(Motion(np.arange(300) / 30, positions))


@pytest.mark.parametrize(
    ("motion", "options", "cause"),
    [
        (dancer(seconds=0.5), {}, "needs 1 s"),
        (dancer(), {"first_beat": 99}, "must lie in the recording"),
        (dancer(), {"beats": Beats(np.array([50.0, 50.5]), "file")}, "too few of the given beats"),
        (without(dancer(), ""), {}, "no trunk or limb"),
    ],
)
def test_refusals_name_the_cause(motion, options, cause):
    with pytest.raises(SinewyError, match=cause):
        find_rhythm(motion, **options)


def test_a_stray_beat_far_outside_is_ignored():
    rhythm = find_rhythm(dancer(seconds=3), beats=Beats(np.array([0.5, 1, 1.5, 1e12]), "file"))
    assert rhythm.beats == pytest.approx(np.arange(6) / 2)


def test_skipped_beats_are_put_back():
    assert fill_skipped(np.array([0, 0.5, 1, 3, 3.5, 4])) == pytest.approx(np.arange(9) / 2)


@given(st.lists(st.floats(0.3, 1), min_size=1, max_size=30), st.floats(-5, 5), st.floats(6, 40))
def test_the_grid_is_whole_bars_that_cover_the_clip_and_keep_the_beats(intervals, start, end):
    beats = np.r_[0, np.cumsum(intervals)]
    grid = bar_grid(beats, beats[1], start, end)
    assert len(grid) % 16 == 1
    assert grid[0] - 1e-6 <= start < grid[16]
    assert grid[-17] < end <= grid[-1] + 1e-6
    assert all(worst_miss([beat], grid[::4]) < 1e-6 for beat in beats if start <= beat <= end)
