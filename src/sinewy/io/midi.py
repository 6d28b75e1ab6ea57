"""Standard MIDI files whose time 0 is the clip's start, and whose bars are the rhythm's."""

from pathlib import Path

import numpy as np

from sinewy.core.rhythm import BEATS_PER_BAR, STEPS_PER_BEAT, Rhythm
from sinewy.core.score import Score
from sinewy.core.types import Array

_TICKS = 960
_VOLUME, _PAN = 7, 10
_VOICES = {"drums": (0, 96, 64), "piano": (0, 102, 52), "guitar": (27, 86, 82), "bass": (33, 68, 64)}
"""General MIDI program, volume and pan."""
_SHORTEST_LEAD_IN = 0.07
"""Seconds. A shorter quarter note would need a tempo beyond what a DAW takes."""


def _quarter_notes(rhythm: Rhythm) -> tuple[Array, int]:
    """Seconds of each quarter note from the clip's start, and how many come before the first whole bar.

    A clip starts between two beats, so the file opens with one quarter note that lasts until the next.
    """
    beats = rhythm.grid[::STEPS_PER_BEAT] - rhythm.start
    first = int(np.searchsorted(beats, _SHORTEST_LEAD_IN))
    return np.r_[0, beats[first:]], (1 - first) % BEATS_PER_BAR


def midi_bytes(score: Score) -> bytes:
    """The file's content: a tempo map, a pick-up bar where one is needed, and a track an instrument."""
    import symusic

    quarters, pickup = _quarter_notes(score.rhythm)

    def ticks(seconds: Array) -> Array:
        count = np.interp(seconds - score.rhythm.start, quarters, np.arange(len(quarters)))
        return np.asarray(np.rint(count * _TICKS), np.int32)

    midi = symusic.Score(_TICKS)
    lengths = np.rint(np.diff(quarters) * 1e6 + 1e-3).astype(int)
    for quarter in np.flatnonzero(np.diff(lengths, prepend=0)):
        midi.tempos.append(symusic.Tempo(int(quarter) * _TICKS, mspq=int(lengths[quarter])))
    if pickup:
        midi.time_signatures.append(symusic.TimeSignature(0, pickup, 4))
    midi.time_signatures.append(symusic.TimeSignature(pickup * _TICKS, 4, 4))

    for name in score.parts:
        program, volume, pan = _VOICES[name]
        track = symusic.Track(name, program, name == "drums")
        notes = score.played(name)
        notes = notes[np.lexsort((notes[:, 0], notes[:, 2]))]
        starts, ends, (pitches, velocities) = ticks(notes[:, 0]), ticks(notes[:, 1]), notes[:, 2:].T
        # The end of a note would silence the next one of the same pitch.
        ends[:-1] = np.where(pitches[1:] == pitches[:-1], np.minimum(ends[:-1], starts[1:]), ends[:-1])
        for start, end, pitch, velocity in sorted(zip(starts, ends, pitches, velocities, strict=True)):
            if end > start:
                track.notes.append(symusic.Note(int(start), int(end - start), int(pitch), round(velocity)))
        # Players stop at the last event, so the last one marks the clip's end.
        last = int(ticks(np.array(score.rhythm.end)))
        for tick, control, value in ((0, _VOLUME, volume), (0, _PAN, pan), (last, _VOLUME, volume)):
            track.controls.append(symusic.ControlChange(tick, control, value))
        midi.tracks.append(track)
    return bytes(midi.dumps_midi())


def write_midi(path: Path, score: Score) -> None:
    path.write_bytes(midi_bytes(score))
