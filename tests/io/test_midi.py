import numpy as np
import pytest
import symusic
from hypothesis import given
from hypothesis import strategies as st

from sinewy.core.rhythm import Rhythm
from sinewy.core.score import Score
from sinewy.io.midi import midi_bytes


@given(st.floats(60, 180), st.floats(0, 0.999), st.floats(-0.2, 0.2), st.floats(0, 500))
def test_notes_keep_their_time_and_bars_fall_on_barlines(tempo, into_bar, drift, origin):
    steps = np.arange(65)
    grid = origin + np.interp(steps, steps[::4], np.cumsum(60 / tempo * (1 + drift * np.linspace(0, 1, 17))))
    start = grid[0] + into_bar * (grid[16] - grid[0])
    rhythm = Rhythm(grid, np.ones(64, bool), np.zeros(64), np.ones(64), start, grid[-3])
    played = np.arange(20, 61)
    notes = np.column_stack([played, np.ones(41), np.full(41, 38), np.full(41, 90)])
    midi = symusic.Score.from_midi(midi_bytes(Score(rhythm, {"drums": notes})))

    (track,) = midi.tracks
    assert track.is_drum
    assert [note.time for note in midi.to("second").tracks[0].notes] == pytest.approx(
        grid[played] - start, abs=0.002
    )
    in_four = midi.time_signatures[-1]
    assert (in_four.numerator, in_four.denominator) == (4, 4)
    sixteenths = (track.notes.numpy()["time"] - in_four.time) / (midi.ticks_per_quarter / 4)
    assert (sixteenths % 16 == played % 16).all()
    assert all(20 < change.qpm < 960 for change in midi.tempos)
