"""The rhythm of a movement."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sinewy.core.sketch import draw_channels
from sinewy.core.summary import Summarised
from sinewy.core.types import Array, Summary

STEPS_PER_BEAT = 4
BEATS_PER_BAR = 4
STEPS_PER_BAR = STEPS_PER_BEAT * BEATS_PER_BAR
STRONG_ACCENT = 0.5
TEMPO_LIMITS = (30, 300)


@dataclass(frozen=True, eq=False)
class Beats:
    """Increasing seconds, where they come from, and the time of one that begins a bar, if known."""

    times: Array
    source: str
    downbeat: float | None = None


@dataclass(frozen=True, eq=False)
class Rhythm(Summarised):
    """A 16th-note grid in whole 4/4 bars, and what the body does on it.

    Attributes:
        grid: (steps + 1,) seconds. Step 0 is a bar's first beat, and may lie before the clip starts.
        onsets: (steps,) true on the beats and on the accents between them.
        accents: (steps,) from 0 to 1; 0.5 or more is a strong accent, which wants a loud hit.
        energy: (steps,) how large the movement is, from 0 to 1; 0 at rest and outside the clip.
        start, end: the clip's limits in seconds.
        offsets: (steps,) how long after its step each accent falls, in steps from -0.5 to 0.5.
    """

    grid: Array
    onsets: Array
    accents: Array
    energy: Array
    start: float
    end: float
    summary: Summary = field(default_factory=dict)
    offsets: Array | None = None

    def seconds(self, steps: Array) -> Array:
        """The times of whole or fractional steps."""
        return np.asarray(np.interp(steps, np.arange(len(self.grid)), self.grid))

    @property
    def beat_steps(self) -> Array:
        """The steps of the beats inside the clip."""
        steps = np.arange(0, len(self.onsets), STEPS_PER_BEAT)
        inside: Array = (self.grid[steps] >= self.start - 1e-9) & (self.grid[steps] < self.end - 1e-9)
        return steps[inside]

    @property
    def beats(self) -> Array:
        """Seconds of the beats inside the clip."""
        return np.asarray(np.maximum(self.grid[self.beat_steps], self.start))

    @property
    def places_in_bar(self) -> Array:
        """For each of `beats`, its place in the bar from 1 to 4."""
        return np.asarray(self.beat_steps % STEPS_PER_BAR // STEPS_PER_BEAT + 1)

    @property
    def accent_times(self) -> Array:
        """(steps,) seconds at which each step's accent falls."""
        return self.seconds(np.arange(len(self.accents)) + (0 if self.offsets is None else self.offsets))

    @property
    def rests(self) -> Array:
        """(rests, 2): the seconds at which each stretch without movement starts and ends."""
        edges = np.flatnonzero(np.diff(self.energy == 0, prepend=False, append=False))
        spans = np.clip(self.grid[edges], self.start, self.end).reshape(-1, 2)
        return np.asarray(spans[spans[:, 1] - spans[:, 0] > 0.3])

    @property
    def tempo(self) -> float:
        """The median tempo in beats a minute."""
        return float(60 / np.median(np.diff(self.grid[::STEPS_PER_BEAT])))

    def beat_columns(self) -> dict[str, Array]:
        """For each beat: seconds, place in the bar, bar, beats a minute, accent and energy."""
        steps = self.beat_steps
        return {
            "time": self.beats.round(4),
            "beat": self.places_in_bar,
            "bar": steps // STEPS_PER_BAR - steps[:1] // STEPS_PER_BAR + 1,
            "tempo": (60 / (self.grid[steps + STEPS_PER_BEAT] - self.grid[steps])).round(2),
            "accent": self.accents[steps].round(2),
            "energy": self.energy[steps].round(2),
        }

    def to_dataframe(self) -> Any:
        """A pandas table of `beat_columns`."""
        import pandas as pd

        return pd.DataFrame(self.beat_columns())

    def _repr_svg_(self) -> str:
        values = np.column_stack([self.onsets, self.accents, self.energy])
        return draw_channels(self.grid[:-1], values, ("onsets", "accents", "energy"), ())
