"""Reads the Groove MIDI Dataset onto a grid of 16th notes."""

import csv
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import symusic

from sinewy.core.rhythm import STEPS_PER_BAR, STEPS_PER_BEAT
from sinewy.core.types import Array
from sinewy.music import kit
from sinewy.music.drums import ACCENT, FREE, ONSET, SILENT, UNKNOWN, WINDOW, WORDS
from sinewy.music.genres import FILL, GENRES


@dataclass(frozen=True)
class Performances:
    """Performances of two bars or more, laid end to end.

    Per step: `velocity` (steps, 9), 0 where a drum is not struck; `offset` (steps, 9) in steps;
    and the `style`, `tempo` and `first` step of the performance it belongs to.
    """

    velocity: Array
    offset: Array
    style: Array
    tempo: Array
    first: Array

    @property
    def hits(self) -> Array:
        return self.velocity > 0

    def windows(self) -> Array:
        """(windows, 32): the steps of every two-bar window, hopping by one bar."""
        steps = np.arange(0, len(self.first) - WINDOW + 1, STEPS_PER_BAR)[:, None] + np.arange(WINDOW)
        whole: Array = steps[self.first[steps[:, 0]] == self.first[steps[:, -1]]]
        return whole


def read_performances(folder: Path, split: str) -> Performances:
    """One split's 4/4 files, from a folder holding `info.csv` and `midi.tar.xz`."""
    with (folder / "info.csv").open(encoding="utf-8", newline="") as file:
        rows = {row["midi_filename"]: row for row in csv.DictReader(file)}
    pieces, first = [], 0
    with tarfile.open(folder / "midi.tar.xz") as archive:
        for member in archive:
            row = rows.get(member.name)
            if not row or (row["split"], row["time_signature"]) != (split, "4-4"):
                continue
            midi = archive.extractfile(member)
            assert midi
            velocity, offset = read_grid(midi.read())
            if len(velocity) >= WINDOW:
                style = FILL if row["beat_type"] == "fill" else GENRES.index(row["style"].split("/")[0])
                labels = (np.full(len(velocity), label) for label in (style, float(row["bpm"]), first))
                pieces.append((velocity, offset, *labels))
                first += len(velocity)
    return Performances(*map(np.concatenate, zip(*pieces, strict=True)))


def read_grid(midi: bytes) -> tuple[Array, Array]:
    """Velocity and offset (steps, 9) in whole bars. Of two hits in one cell the louder stays."""
    score: Any = symusic.Score.from_midi(midi)
    notes = score.tracks[0].notes.numpy()
    kept = np.argsort(notes["velocity"], kind="stable")
    kept = kept[kit.DRUM_OF[notes["pitch"][kept]] >= 0]
    time = notes["time"][kept] * STEPS_PER_BEAT / score.ticks_per_quarter
    step, drum = np.rint(time).astype(int), kit.DRUM_OF[notes["pitch"][kept]]
    velocity, offset = np.zeros((2, (step.max() // STEPS_PER_BAR + 1) * STEPS_PER_BAR, kit.DRUMS), np.float32)
    velocity[step, drum], offset[step, drum] = notes["velocity"][kept], time - step
    return velocity, offset


def commonest_words(hits: Array) -> Array:
    """The vocabulary (152, 9): the commonest sets of drums struck together, the smaller on a tie."""
    bits = 1 << np.arange(kit.DRUMS)
    sets = (np.arange(2**kit.DRUMS)[:, None] & bits) > 0
    counts = np.bincount(hits @ bits, minlength=len(sets))
    vocabulary: Array = sets[np.lexsort((sets.sum(axis=1), -counts))[:WORDS]]
    return vocabulary


def spell(hits: Array, vocabulary: Array) -> Array:
    """The word of each step. A rarer set of drums becomes the nearest word, the commoner on a tie."""
    words: Array = ((2 * hits.astype(np.float32) - 1) @ (2 * vocabulary.T.astype(np.float32) - 1)).argmax(-1)
    return words


def full_cues(velocity: Array) -> Array:
    """The paper's rhythm for (..., 9) velocities: every step says whether anything is struck."""
    return np.where(velocity.any(axis=-1), ONSET, SILENT)


def thinned_cues(velocity: Array, rng: np.random.Generator) -> Array:
    """A rhythm as sparse as a body's for (windows, 32, 9) velocities: the beats and some loud hits."""
    weight = velocity[..., [kit.KICK, kit.SNARE, kit.CRASH]].max(axis=-1)
    salience = (weight / (weight.max(axis=1, keepdims=True) + 1)) ** 2
    onset_rate, accent_rate = rng.uniform(0, 0.7, (2, len(velocity), 1))
    onset_luck, accent_luck = rng.random((2, *weight.shape))
    on_beat = (np.arange(WINDOW) % STEPS_PER_BEAT == 0) & velocity.any(axis=-1)
    accent = (salience > 0.5) & (accent_luck < accent_rate * salience)
    return np.select([accent, on_beat | (onset_luck < onset_rate * salience)], [ACCENT, ONSET], FREE)


def training_cues(velocity: Array, rng: np.random.Generator) -> Array:
    """Mostly thinned rhythms; some are complete, and some withheld."""
    kind = rng.random((len(velocity), 1))
    return np.select([kind < 0.35, kind < 0.5], [UNKNOWN, full_cues(velocity)], thinned_cues(velocity, rng))
