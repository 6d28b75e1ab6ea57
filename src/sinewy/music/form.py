"""The shape of a piece, read from the movement: where it plays, rests, hits and ends."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import STEPS_PER_BAR, STEPS_PER_BEAT, STRONG_ACCENT, Rhythm
from sinewy.core.types import Array

_RING_SECONDS = 0.35


@dataclass(frozen=True)
class Form:
    """Arrays are (steps,).

    Attributes:
        playing: where a note may start. The last chord, on step `final`, is the last such step.
        entries: where the band comes in, at the start and after each rest.
        strong: the accents that get a loud hit.
        level: the size of the movement over about a beat, from 0 to 1.
        opening, closing: the clip's limits, in steps.
    """

    playing: Array
    entries: Array
    strong: Array
    level: Array
    final: int
    opening: float
    closing: float

    def next_rest(self, steps: Array) -> Array:
        """For each step, the first at or after it on which no note may start."""
        rests = np.append(np.flatnonzero(~self.playing), len(self.playing))
        following: Array = rests[np.searchsorted(rests, steps)]
        return following


def read_form(rhythm: Rhythm) -> Form:
    times, steps = rhythm.grid[:-1], np.arange(len(rhythm.energy))
    inside = (times >= rhythm.start) & (times < rhythm.end)
    strong = (rhythm.accents >= STRONG_ACCENT) & inside
    playing = _bridged((rhythm.energy > 0) & inside | strong)
    if not playing.any():
        raise SinewyError("there is no movement to set to music")
    final = _final_step(playing & (times <= rhythm.end - _RING_SECONDS), strong, int(playing.argmax()))
    playing &= steps <= final
    entries = playing & ~np.append(False, playing[:-1])
    level = np.convolve(np.pad(rhythm.energy, 2, "edge"), np.array([1, 2, 2, 2, 1]) / 8, "valid")
    opening, closing = np.interp([rhythm.start, rhythm.end], rhythm.grid, np.arange(len(rhythm.grid)))
    return Form(playing, entries, strong, level, final, opening, closing)


def _bridged(moving: Array) -> Array:
    """A stop shorter than a beat is not a rest."""
    steps = np.flatnonzero(moving)
    bridged = moving.copy()
    for before, after in pairwise(steps):
        if after - before <= STEPS_PER_BEAT:
            bridged[before:after] = True
    return bridged


def _final_step(possible: Array, strong: Array, first: int) -> int:
    """The last chord goes on a late, weighty step, and no earlier than the last strong accent."""
    steps = np.flatnonzero(possible)
    if not len(steps):
        return first
    steps = steps[steps >= np.flatnonzero(possible & strong).max(initial=0)]
    weight = sum(steps % every == 0 for every in (STEPS_PER_BEAT, STEPS_PER_BAR // 2, STEPS_PER_BAR))
    return int(steps[np.argmax(weight + 1.5 * strong[steps] + 0.3 * steps)])
