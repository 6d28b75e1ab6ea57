"""Notes on a rhythm's grid."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sinewy.core.rhythm import Rhythm
from sinewy.core.sketch import draw_channels
from sinewy.core.summary import Summarised
from sinewy.core.types import Array, Summary

INSTRUMENTS = ("drums", "piano", "guitar", "bass")
SAMPLE_RATE = 48_000


@dataclass(frozen=True, eq=False)
class Score(Summarised):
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

    def to_dataframe(self) -> Any:
        """A pandas table with one row a note: `instrument`, `start`, `end`, `pitch` and `velocity`."""
        import pandas as pd

        rows = [(name, *note) for name in self.parts for note in self.played(name).tolist()]
        table = pd.DataFrame(rows, columns=["instrument", "start", "end", "pitch", "velocity"])
        return table.astype({"pitch": int, "velocity": int})

    def _repr_svg_(self) -> str:
        loudest = np.zeros((len(self.rhythm.grid), len(self.parts)))
        for column, notes in zip(loudest.T, self.parts.values(), strict=True):
            np.maximum.at(column, np.rint(notes[:, 0]).astype(int), notes[:, 3])
        return draw_channels(self.rhythm.grid, loudest, tuple(self.parts), ())
