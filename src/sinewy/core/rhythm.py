"""The rhythm of a movement."""

from dataclasses import dataclass, field

import numpy as np

from sinewy.core.types import Array, Summary

STEPS_PER_BEAT = 4
STEPS_PER_BAR = 16


@dataclass(frozen=True, eq=False)
class Rhythm:
    """A 16th-note grid in whole 4/4 bars, and what the body does on it.

    Attributes:
        grid: (steps + 1,) seconds. Step 0 is a bar's first beat, and may lie before the clip starts.
        onsets: (steps,) true on the beats and on the accents between them.
        accents: (steps,) from 0 to 1; 0.5 or more is a strong accent, which wants a loud hit.
        energy: (steps,) how large the movement is, from 0 to 1; 0 at rest and outside the clip.
        start, end: the clip's limits in seconds.
    """

    grid: Array
    onsets: Array
    accents: Array
    energy: Array
    start: float
    end: float
    summary: Summary = field(default_factory=dict)

    @property
    def beats(self) -> Array:
        """Seconds of the beats inside the clip."""
        beats = self.grid[::STEPS_PER_BEAT]
        return beats[(beats >= self.start) & (beats <= self.end)]

    @property
    def tempo(self) -> float:
        """The median tempo in beats a minute."""
        return float(60 / np.median(np.diff(self.grid[::STEPS_PER_BEAT])))
