"""Reads Lakh MIDI songs into bars of drums, chords and REMI words, all in one key."""

import csv
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from sinewy.core.rhythm import STEPS_PER_BAR as STEPS
from sinewy.core.types import Array
from sinewy.music import harmony, kit, remi

_PROGRAMS = {"piano": range(8), "guitar": range(24, 31), "bass": range(32, 40)}
_FIRST_UNPITCHED_PROGRAM = 112
_BASS_BELOW = 50
_FEWEST_BARS = 8
_TRACKS_PER_INSTRUMENT = 3

Bars = dict[int, tuple[int, ...]]
"""The words of each bar in which a part plays along with the drums, by bar number."""


@dataclass(frozen=True)
class Song:
    """`drums` is (bars, 16, 9), `chords` (bars, 2), and `parts` pairs of name and bars."""

    split: str
    tempo: float
    minor: bool
    drums: Array
    chords: Array
    parts: list[tuple[str, Bars]]


@dataclass(frozen=True)
class _Track:
    """Notes in steps, not yet rounded to the grid."""

    program: int
    start: Array
    length: Array
    pitch: Array

    @property
    def step(self) -> Array:
        return np.rint(self.start).astype(np.int64)


def read_songs(folder: Path, splits: tuple[str, ...]) -> Iterator[Song]:
    """The songs of the named splits in a folder holding ``index.csv`` and ``midi.tar.xz``."""
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        index = {row["file"]: row for row in csv.DictReader(file) if row["split"] in splits}
    with tarfile.open(folder / "midi.tar.xz") as archive:
        for member in archive:
            if (row := index.get(member.name)) and (midi := archive.extractfile(member)):
                yield read_song(midi.read(), row["split"], float(row["bpm"]))


def read_song(midi: bytes, split: str, tempo: float) -> Song:
    """One 4/4 song from the bytes of its MIDI file."""
    score: Any = symusic.Score.from_midi(midi)
    pitched: list[_Track] = []
    percussion: list[_Track] = []
    for source in score.tracks:
        notes, ticks = source.notes.numpy(), score.ticks_per_quarter / 4
        pitch = notes["pitch"].astype(np.int64)
        track = _Track(source.program, notes["time"] / ticks, notes["duration"] / ticks, pitch)
        if len(pitch) and (source.is_drum or source.program < _FIRST_UNPITCHED_PROGRAM):
            (percussion if source.is_drum else pitched).append(track)
    bars = max(int(track.step.max()) for track in pitched + percussion) // STEPS + 1

    hits = np.zeros((bars * STEPS, kit.DRUMS), bool)
    for track in percussion:
        drum = kit.DRUM_OF[track.pitch]
        hits[track.step[drum >= 0], drum[drum >= 0]] = True
    drums = hits.reshape(bars, STEPS, kit.DRUMS)

    sounding, bass = _chroma(pitched, bars)
    shift = harmony.shift_to_white_keys(sounding.sum(axis=(0, 1)))
    chords = harmony.find_chords(np.roll(sounding, shift, -1), np.roll(bass, shift, -1))

    drumming = np.any(drums, axis=(1, 2))
    harmonised = np.flatnonzero(drumming & sounding.any(axis=(1, 2))).tolist()
    chord_words = (chords + remi.FIRST_CHORD).tolist()
    parts: list[tuple[str, Bars]] = [("chords", {i: tuple(chord_words[i]) for i in harmonised})]
    for name, programs in _PROGRAMS.items():
        tracks = [track for track in pitched if track.program in programs and _on_grid(track)]
        written = sorted((_words(track, shift, drumming) for track in tracks), key=len)[::-1]
        # A doubled track, or a second bass, adds nothing to learn.
        distinct = [part for i, part in enumerate(written) if part not in written[:i]]
        parts += [(name, part) for part in distinct[: 1 if name == "bass" else _TRACKS_PER_INSTRUMENT]]
    parts = [(name, part) for name, part in parts if len(part) >= _FEWEST_BARS]
    return Song(split, tempo, harmony.is_minor(chords[harmonised]), drums, chords, parts)


def _on_grid(track: _Track) -> bool:
    """False for triplets and free playing, which rounding to 16th notes would mangle."""
    return bool(np.mean(np.abs(track.start - track.step) < 0.3) > 0.8)


def _chroma(tracks: list[_Track], bars: int) -> tuple[Array, Array]:
    """Steps for which each pitch class sounds in each half bar: all notes, and the low ones."""
    start = np.concatenate([track.step for track in tracks])
    length = np.concatenate([np.rint(track.length) for track in tracks]).clip(1, 2 * STEPS)
    pitch = np.concatenate([track.pitch for track in tracks])
    end = np.minimum(start + length.astype(np.int64), bars * STEPS)
    column = pitch % 12 + 12 * (pitch < _BASS_BELOW)
    size = (bars * STEPS + 1) * 24
    change = np.bincount(start * 24 + column, minlength=size)
    change -= np.bincount(end * 24 + column, minlength=size)
    held = change.reshape(-1, 24).cumsum(axis=0)[:-1].reshape(bars, 2, STEPS // 2, 2, 12)
    total = held.sum(axis=2).astype(np.float64)
    return total.sum(axis=2), total[:, :, 1]


def _words(track: _Track, shift: int, wanted: Array) -> Bars:
    pitch = track.pitch + shift - remi.LOWEST_PITCH
    pitch = np.clip(pitch, pitch % 12, remi.PITCHES - 12 + pitch % 12)
    notes, kept = np.unique(track.step * remi.PITCHES + pitch, return_index=True)
    step, pitch = np.divmod(notes, remi.PITCHES)
    onsets, first, group = np.unique(step, return_index=True, return_inverse=True)
    # Notes struck together share one duration. Players release early, hence the 10% added.
    duration = 1.1 * np.bincount(group, track.length[kept]) / np.bincount(group)
    voiced = np.arange(len(step)) - first[group] < remi.MAX_VOICES
    first = np.searchsorted(step[voiced], onsets)
    words = np.insert(
        pitch[voiced] + remi.FIRST_PITCH, first, remi.onset_word(onsets % STEPS, duration)
    ).tolist()
    bars, opening = np.unique(onsets // STEPS, return_index=True)
    edges = [*(first[opening] + opening).tolist(), len(words)]
    return {bar: tuple(words[edges[i] : edges[i + 1]]) for i, bar in enumerate(bars.tolist()) if wanted[bar]}
