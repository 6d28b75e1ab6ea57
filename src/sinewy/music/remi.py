"""The band's language: REMI events, their grammar, and what the decoder is told at each event.

A part is written bar by bar. A bar of notes is ``Bar (Onset Pitch+)+``, pitches rising, where
Onset joins REMI's Position and Duration in one word. The chord sequence is a part of its own,
``Bar Chord Chord``, and the instruments are then written over it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sinewy.core.rhythm import STEPS_PER_BAR as STEPS
from sinewy.core.types import Array
from sinewy.music.harmony import CHORDS

PARTS = ("piano", "guitar", "bass", "chords")
DURATIONS = (1, 2, 3, 4, 6, 8, 12, 16)
LOWEST_PITCH, PITCHES = 24, 72
MAX_VOICES = 6

BAR = 0
FIRST_ONSET = 1
FIRST_PITCH = FIRST_ONSET + STEPS * len(DURATIONS)
FIRST_CHORD = FIRST_PITCH + PITCHES
WORDS = FIRST_CHORD + CHORDS
NO_WORD = WORDS
NO_CHORD = CHORDS

# Where a bar stands: on one of its steps, or in one of these.
_BAR_START, _FIRST_CHORD_DUE, _SECOND_CHORD_DUE, _CHORDS_DONE = range(STEPS, STEPS + 4)

_TEMPO_EDGES = (80, 95, 110, 125, 145)
_ONSET_EDGES = (2, 4, 6, 8, 12)
_VOICE_EDGES = (1.3, 2.2, 3.2)

HINTS = 4
FEATURES = {
    "word": WORDS,
    "place": STEPS + 4,
    "notes": MAX_VOICES + 1,
    "chord": CHORDS + 1,
    "interval": 13,
    "bar_in_phrase": 4,
    "part": 2 * len(PARTS),
    "tempo": len(_TEMPO_EDGES) + 1,
    "voices": len(_VOICE_EDGES) + 2,
    "busyness": len(_ONSET_EDGES) + 2,
    "hints_right": 2**HINTS,
    "hints_agree": 2 ** (HINTS * (HINTS - 1) // 2),
    **{f"hint_{index}": WORDS + 1 for index in range(HINTS)},
}
"""The columns of `Reader.features`, and how many values each takes."""
COLUMN = {name: index for index, name in enumerate(FEATURES)}

_words = np.arange(WORDS)
IS_ONSET = (_words >= FIRST_ONSET) & (_words < FIRST_PITCH)
IS_PITCH = (_words >= FIRST_PITCH) & (_words < FIRST_CHORD)
IS_CHORD = _words >= FIRST_CHORD
STEP_OF = (_words - FIRST_ONSET) // len(DURATIONS)
PITCH_OF = _words - FIRST_PITCH + LOWEST_PITCH

_is_bar = _words == BAR
_AFTER_WORD = np.select(
    [_is_bar[:, None], IS_ONSET[:, None], IS_PITCH[:, None]],
    [IS_ONSET | IS_CHORD, IS_PITCH, _is_bar | IS_ONSET | (IS_PITCH & (_words > _words[:, None]))],
    _is_bar | IS_CHORD,
)
_AT_PLACE = np.array(
    [_is_bar | IS_PITCH | (IS_ONSET & (step < STEP_OF)) for step in range(STEPS)]
    + [IS_ONSET, IS_CHORD, IS_CHORD, _is_bar]
)
_WITH_NOTES = np.array([~IS_PITCH | (notes < MAX_VOICES) for notes in range(MAX_VOICES + 1)])


def grammar(features: Array) -> Array:
    """Which words may come next, (..., words), from (..., features)."""
    word, place, notes = (features[..., COLUMN[name]] for name in ("word", "place", "notes"))
    allowed: Array = _AFTER_WORD[word] & _AT_PLACE[place] & _WITH_NOTES[notes]
    return allowed


def onset_word(step: Array, duration: Array) -> Array:
    """The words for notes that start on `step` of a bar and last about `duration` steps."""
    edges = np.convolve(DURATIONS, (0.5, 0.5), mode="valid")
    words: Array = FIRST_ONSET + step * len(DURATIONS) + np.searchsorted(edges, duration)
    return words


def notes_of(bars: Iterable[Sequence[int]]) -> Iterator[tuple[int, int, int]]:
    """Each note of a part as (step from the first bar, duration in steps, MIDI pitch)."""
    for index, bar in enumerate(bars):
        step = duration = 0
        for word in bar:
            if word >= FIRST_PITCH:
                yield index * STEPS + step, DURATIONS[duration], word - FIRST_PITCH + LOWEST_PITCH
            else:
                step, duration = divmod(word - FIRST_ONSET, len(DURATIONS))


@dataclass(frozen=True)
class Brief:
    """What a part is asked to be. `voices` is its mean notes per onset; None leaves it open."""

    part: str
    minor: bool
    tempo: float
    voices: float | None = None


@dataclass(frozen=True)
class BarPlan:
    """The chords under a bar's two halves, and about how many onsets it has (None: open)."""

    chords: Sequence[int] = (NO_CHORD, NO_CHORD)
    onsets: float | None = None


def _level(value: float | None, edges: Sequence[float]) -> int:
    return 0 if value is None else 1 + bisect_left(edges, value)


class Reader:
    """Follows a part word by word and describes each moment to the decoder.

    The description includes four hints: the word that came next the last time the part stood at
    this place in a bar, in any bar, two bars apart, four bars apart, and over the same chord and
    word. Pitches are moved to the present chord. A small network would otherwise spend most of
    its training on learning to copy.
    """

    def __init__(self, brief: Brief, plans: Sequence[BarPlan]) -> None:
        self._plans = plans
        self._writes_chords = brief.part == "chords"
        self._brief = (
            2 * PARTS.index(brief.part) + brief.minor,
            bisect_left(_TEMPO_EDGES, brief.tempo),
            _level(brief.voices, _VOICE_EDGES),
        )
        self._seen: dict[int, tuple[int, int]] = {}
        self._contexts: Sequence[int] = ()
        self._hints = [NO_WORD] * HINTS
        self._place = self._notes = self._chord = self._busyness = 0
        self.bar = -1
        self.features: tuple[int, ...] = ()
        self.read(BAR)

    @property
    def finished(self) -> bool:
        """Whether the last planned bar has been closed."""
        return self.bar == len(self._plans)

    def read(self, word: int) -> None:
        """Take the next word and bring `features` up to date."""
        seen, followed = self._seen, (word, self._chord)
        for context in self._contexts:
            seen[context] = followed
        a, b, c, d = self._hints
        right = (a == word) + 2 * (b == word) + 4 * (c == word) + 8 * (d == word)

        interval = 12
        if FIRST_PITCH <= word < FIRST_CHORD:
            self._notes += 1
            interval = (word - FIRST_PITCH - self._chord) % 12
        elif word >= FIRST_CHORD:
            self._place += 1
        elif word != BAR:
            self._place, self._notes = (word - FIRST_ONSET) // len(DURATIONS), 0
            self._chord = self._plans[self.bar].chords[2 * self._place // STEPS]
        else:
            self.bar += 1
            if self.finished:
                return
            plan = self._plans[self.bar]
            self._place = _FIRST_CHORD_DUE if self._writes_chords else _BAR_START
            self._notes, self._chord = 0, plan.chords[0]
            self._busyness = _level(plan.onsets, _ONSET_EDGES)

        # Contexts are packed into integers: this loop runs once for every word of the data set.
        here, chord = self._place * 8 + self._notes, self._chord
        self._contexts = (
            here,
            here + 256 * (1 + self.bar % 2),
            here + 256 * (3 + self.bar % 4),
            here + 256 * (7 + chord + 64 * word),
        )
        hints = self._hints = []
        for context in self._contexts:
            hint, then = seen.get(context, (NO_WORD, chord))
            if then != chord and FIRST_PITCH <= hint < FIRST_CHORD:
                moved = hint + (chord - then + 6) % 12 - 6
                hint = moved if FIRST_PITCH <= moved < FIRST_CHORD else NO_WORD
            hints.append(hint)
        a, b, c, d = hints
        agree = (a == b) + 2 * (a == c) + 4 * (a == d) + 8 * (b == c) + 16 * (b == d) + 32 * (c == d)
        self.features = (
            word, self._place, self._notes, chord, interval, self.bar % 4, *self._brief,
            self._busyness, right, agree, a, b, c, d,
        )  # fmt: skip
