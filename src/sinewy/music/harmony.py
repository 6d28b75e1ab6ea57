"""Keys and chords. Everything is written on the white keys: C major or A minor."""

import numpy as np

from sinewy.core.types import Array

MAJOR, MINOR, SEVENTH = range(3)
_SHAPES = ((0, 4, 7), (0, 3, 7), (0, 4, 7, 10))
CHORDS = 12 * len(_SHAPES)
"""A chord is the number ``12 * quality + root``."""

WHITE_KEYS = np.isin(np.arange(12), (0, 2, 4, 5, 7, 9, 11))
CHORD_TONES = np.array(
    [np.isin((np.arange(12) - root) % 12, shape) for shape in _SHAPES for root in range(12)]
)
"""(chords, 12): the pitch classes of each chord."""

IN_KEY = ~(CHORD_TONES & ~WHITE_KEYS).any(axis=1)
"""(chords,): whether a chord uses white keys alone."""

LEADS_HOME = np.isin(np.arange(CHORDS), (12 * MAJOR + 5, 12 * MAJOR + 7, 12 * SEVENTH + 7))
"""(chords,): F, G and G7, which close a phrase in C major and in A minor alike."""

_NOTE_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


def key_name(minor: bool, shift: int) -> str:
    """The key that the white keys become when moved by `shift` semitones."""
    return f"{_NOTE_NAMES[(tonic(minor) + shift) % 12]} {'minor' if minor else 'major'}"


def parse_key(name: str) -> tuple[bool, int]:
    """The `minor` and `shift` (0 to 11) of a `key_name`."""
    note, mode = name.split()
    return mode == "minor", (_NOTE_NAMES.index(note) - tonic(mode == "minor")) % 12


def tonic(minor: bool) -> int:
    """The home chord: A minor or C major."""
    return 12 * MINOR + 9 if minor else 12 * MAJOR


def shift_to_white_keys(pitch_classes: Array) -> int:
    """Semitones (-6 to 5) that put the most of a (12,) histogram on the white keys."""
    # Favouring the two home chords settles pieces that leave out the deciding note.
    weights = WHITE_KEYS + 0.1 * (CHORD_TONES[tonic(False)] | CHORD_TONES[tonic(True)])
    return max(range(-6, 6), key=lambda shift: float(np.roll(pitch_classes, shift) @ weights))


def find_chords(sounding: Array, bass: Array) -> Array:
    """The chord of each half bar, (bars, 2).

    ``sounding`` and ``bass`` are (bars, 2, 12): for how long each pitch class sounds in the whole
    band, and in its low register.
    """
    templates = CHORD_TONES / np.linalg.norm(CHORD_TONES, axis=1, keepdims=True)
    chords = np.arange(CHORDS)
    fit = (sounding / (np.linalg.norm(sounding, axis=-1, keepdims=True) + 1e-6)) @ templates.T
    fit += 0.3 * (bass / (bass.sum(axis=-1, keepdims=True) + 1e-6))[..., chords % 12]
    fit += 0.05 * IN_KEY - 0.04 * (chords // 12 == SEVENTH)
    # A bar keeps one chord unless its halves clearly differ.
    whole = fit.sum(axis=1)
    split = fit.max(axis=-1).sum(axis=1) > whole.max(axis=-1) + 0.2
    found: Array = np.where(split[:, None], fit.argmax(axis=-1), whole.argmax(axis=-1)[:, None])
    return found


def is_minor(chords: Array) -> bool:
    """Whether a piece spends more time on A minor than on C major."""
    return bool((chords == tonic(True)).sum() > (chords == tonic(False)).sum())
