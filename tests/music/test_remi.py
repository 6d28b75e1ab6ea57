import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from sinewy.music import harmony, remi

C, F, G = 0, 5, 7


def pitch(midi):
    return remi.FIRST_PITCH + midi - remi.LOWEST_PITCH


@given(st.integers(0, 1000), st.sampled_from(remi.PARTS))
def test_any_walk_through_the_grammar_is_well_formed(seed, part):
    rng = np.random.default_rng(seed)
    reader, bars = remi.Reader(remi.Brief(part, False, 120), [remi.BarPlan((C, G))] * 3), [[]]
    while not reader.finished:
        assert all(
            0 <= value < size for value, size in zip(reader.features, remi.FEATURES.values(), strict=True)
        )
        word = int(rng.choice(np.flatnonzero(remi.grammar(np.array(reader.features)))))
        reader.read(word)
        bars.append([]) if word == remi.BAR else bars[-1].append(word)
    if part == "chords":
        assert remi.IS_CHORD[bars[:3]].shape == (3, 2) and remi.IS_CHORD[bars[:3]].all()
    else:
        notes = [(step, key) for step, _, key in remi.notes_of(bars)]
        assert notes == sorted(set(notes))
        assert {step // 16 for step, _ in notes} == {0, 1, 2}


def test_the_last_bar_is_hinted_on_the_new_chord():
    reader = remi.Reader(remi.Brief("bass", False, 120), [remi.BarPlan((C, C)), remi.BarPlan((F, F))])
    onset = int(remi.onset_word(np.array(2), np.array(4.4)))
    for word in (onset, pitch(36), remi.BAR):
        reader.read(word)
    assert reader.features[remi.COLUMN["hint_0"]] == onset
    reader.read(onset)
    assert reader.features[remi.COLUMN["hint_0"]] == pitch(41)
    assert list(remi.notes_of([[], [onset, pitch(41)]])) == [(18, 4, 41)]


def test_chords_and_keys_are_found():
    chords = np.array([[C, C], [12 + 9, F], [24 + G, 24 + G]])
    sounding = harmony.CHORD_TONES[chords].astype(float)
    assert np.array_equal(harmony.find_chords(sounding, np.eye(12)[chords % 12]), chords)
    assert harmony.shift_to_white_keys(np.roll(sounding.sum(axis=(0, 1)), 4)) == -4
    assert harmony.key_name(True, 3) == "C minor"
    assert harmony.parse_key("C minor") == (True, 3)
