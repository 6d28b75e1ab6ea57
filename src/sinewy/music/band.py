"""Drum2Music: a chord sequence for the drums, then piano, guitar and bass over both."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.core.types import Array
from sinewy.music import harmony, remi
from sinewy.music.band_decoder import Decoder
from sinewy.music.sampling import draw

_RANGES = {"piano": (36, 88), "guitar": (43, 81), "bass": (28, 52)}
_LOOPS = (1, 2, 4)  # bars
_MOST_REPEATS = 4  # of one bar, running
_OUT_OF_KEY_COST = 2.0
_TEMPERATURE, _FLOOR = 1.0, 0.02
_WORD, _NOTES = remi.COLUMN["word"], remi.COLUMN["notes"]


@dataclass
class _Writer(ABC):
    """A part being written. Subclasses choose each word from the network's logits."""

    reader: remi.Reader
    rng: np.random.Generator
    bars: list[list[int]] = field(default_factory=lambda: [[]], kw_only=True)

    @abstractmethod
    def choose(self, logits: Array) -> int: ...

    def advance(self, logits: Array) -> None:
        word = self.choose(logits)
        self.reader.read(word)
        if word != remi.BAR:
            self.bars[-1].append(word)
        elif not self.reader.finished:
            self.bars.append([])


@dataclass
class _ChordWriter(_Writer):
    allowed: Array

    def choose(self, logits: Array) -> int:
        half = len(self.bars[-1])
        if half == 2:
            return remi.BAR
        allowed = self.allowed[self.reader.bar, half].copy()
        # Left alone, a small model stays in its first loop. One that has gone round twice must move on.
        for bars in _LOOPS if half == 0 else ():
            once, twice = self.bars[-2 * bars - 1 : -bars - 1], self.bars[-bars - 1 : -1]
            if once and once == twice and allowed.sum() > 1:
                allowed[once[0][0] - remi.FIRST_CHORD] = False
        chord = draw(np.where(allowed, logits[remi.FIRST_CHORD :], -np.inf), self.rng, 1.0, 0.05)
        return remi.FIRST_CHORD + int(chord)


class _NoteWriter(_Writer):
    def __init__(self, player: "Player", plans: Sequence[remi.BarPlan], pull: Array) -> None:
        super().__init__(remi.Reader(player.brief, plans), player.rng)
        lowest, highest = _RANGES[player.brief.part]
        self._most_notes = 1 if player.brief.part == "bass" else remi.MAX_VOICES
        self._costs = np.where(harmony.WHITE_KEYS[remi.PITCH_OF % 12], 0, _OUT_OF_KEY_COST)
        self._costs[(lowest > remi.PITCH_OF) | (highest < remi.PITCH_OF)] = np.inf
        self._costs[~remi.IS_PITCH] = 0
        # For each bar, what Bar and every Onset would pay for the steps that lie before it.
        passed = np.pad(pull.cumsum(axis=1), ((0, 0), (1, 0)))
        self._passing = passed[:, [STEPS_PER_BAR, *remi.STEP_OF[remi.IS_ONSET]]]

    def _is_stuck(self) -> bool:
        """Whether the last bars all had the same pitches on the same steps, however long they were held."""
        last = [
            [word if remi.IS_PITCH[word] else remi.STEP_OF[word] for word in bar]
            for bar in self.bars[-_MOST_REPEATS - 1 : -1]
        ]
        return bool(last and last[0]) and last.count(last[0]) == _MOST_REPEATS

    def choose(self, logits: Array) -> int:
        logits = logits - self._costs
        if self.reader.features[_NOTES] == self._most_notes:
            logits[remi.FIRST_PITCH :] = -np.inf
        if len(self.bars[-1]) == 1 and self._is_stuck():
            logits[self.bars[-2][1]] = -np.inf  # so that this bar opens on another pitch
        if not remi.FIRST_ONSET <= self.reader.features[_WORD] < remi.FIRST_PITCH:
            # The pull changes where the part goes next, not its chance of adding a note here.
            onward = logits[: remi.FIRST_PITCH]
            pulled = onward - self._passing[self.reader.bar]
            onward[:] = pulled + np.logaddexp.reduce(onward) - np.logaddexp.reduce(pulled)
        return int(draw(logits, self.rng, _TEMPERATURE, _FLOOR))


@dataclass(frozen=True)
class Player:
    """An instrument's brief, about how many `onsets` it should play in each bar, and its luck."""

    brief: remi.Brief
    onsets: Array
    rng: np.random.Generator


def choose_chords(drums: Array, allowed: Array, brief: remi.Brief, rng: np.random.Generator) -> Array:
    """Chords (bars, 2) for drum hits (bars, 16, 9), among those `allowed` (bars, 2, chords)."""
    writer = _ChordWriter(remi.Reader(brief, [remi.BarPlan()] * len(drums)), rng, allowed)
    _write([writer], drums, np.full((len(drums), 2), remi.NO_CHORD))
    return np.subtract(writer.bars, remi.FIRST_CHORD)


def play(players: Sequence[Player], drums: Array, chords: Array, pull: Array) -> list[Array]:
    """Each player's notes (notes, 3): step, length in steps, and MIDI pitch on the white keys.

    `pull` (bars, 16) is the cost, in nats, of letting a step go by without a note.
    """
    writers = [
        _NoteWriter(player, list(map(remi.BarPlan, chords.tolist(), player.onsets)), pull)
        for player in players
    ]
    _write(writers, drums, chords)
    return [np.array(list(remi.notes_of(writer.bars))) for writer in writers]


def _write(writers: Sequence[_Writer], drums: Array, chords: Array) -> None:
    """Write several parts side by side, a word at a time."""
    decoder = Decoder(drums, chords, len(writers))
    while writers:
        features = np.array([writer.reader.features for writer in writers])
        bars = np.array([writer.reader.bar for writer in writers])
        for writer, logits in zip(writers, decoder.step(features, bars), strict=True):
            writer.advance(logits)
        going = [row for row, writer in enumerate(writers) if not writer.reader.finished]
        if len(going) < len(writers):
            writers = [writers[row] for row in going]
            decoder.keep(going)
