"""Notes on a rhythm's grid."""

from dataclasses import dataclass, field

import numpy as np

from sinewy.core.rhythm import Rhythm
from sinewy.core.types import Array, Summary

INSTRUMENTS = ("drums", "piano", "guitar", "bass")
SAMPLE_RATE = 48_000


@dataclass(frozen=True, eq=False)
class Score:
    """What each instrument plays.

    Attributes:
        parts: for each instrument, (notes, 4): start and length in steps of the grid (fractions
            carry the feel), General MIDI pitch, and velocity from 1 to 127.
    """

    rhythm: Rhythm
    parts: dict[str, Array]
    summary: Summary = field(default_factory=dict)

    def played(self, instrument: str) -> Array:
        """(notes, 4): start and end in seconds, pitch and velocity, of the notes inside the clip."""
        notes, rhythm = self.parts[instrument], self.rhythm
        starts, ends = rhythm.seconds(notes[:, 0]), rhythm.seconds(notes[:, 0] + notes[:, 1])
        # A hit that is only just early belongs to the clip's first moment.
        inside = (starts > rhythm.start - 0.06) & (starts < rhythm.end - 0.02)
        starts = np.maximum(starts, rhythm.start)
        ends = np.minimum(np.maximum(ends, starts + 0.02), rhythm.end)
        return np.column_stack([starts, ends, notes[:, 2:]])[inside]
