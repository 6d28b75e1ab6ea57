"""Notes on a rhythm's grid."""

from dataclasses import dataclass, field

from sinewy.core.rhythm import Rhythm
from sinewy.core.types import Array, Summary

INSTRUMENTS = ("drums", "piano", "guitar", "bass")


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
