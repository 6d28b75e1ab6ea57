"""The paper's two control soundtracks: drums on a random rhythm, and our drums in a shuffled order."""

from dataclasses import replace

import numpy as np

from sinewy.core.rhythm import STEPS_PER_BEAT, Rhythm
from sinewy.core.score import Score
from sinewy.music.arrange import arrange
from sinewy.music.landing import land_on_accents

CONDITIONS = ("ours", "random", "shuffled")


def _random_rhythm(rhythm: Rhythm, random: np.random.Generator) -> Rhythm:
    """Each step is on or off by a coin. It has as many accents as ours, so it is as rich in loud hits."""
    inside = np.flatnonzero((rhythm.grid[:-1] >= rhythm.start) & (rhythm.grid[:-1] < rhythm.end))
    accents, energy = np.zeros((2, len(rhythm.onsets)))
    accents[inside], energy[inside] = random.permutation(rhythm.accents[inside]), rhythm.energy[inside].mean()
    return replace(
        rhythm, onsets=random.random(len(accents)) < 0.5, accents=accents, energy=energy, offsets=None
    )


def _shuffled(score: Score, random: np.random.Generator) -> Score:
    """The same notes, with the beats inside the clip in another order."""
    beats = score.rhythm.beat_steps[:-1] // STEPS_PER_BEAT
    moved_to = np.arange(len(score.rhythm.grid) // STEPS_PER_BEAT + 1)
    moved_to[beats] = random.permutation(beats)
    parts = {}
    for name, notes in score.parts.items():
        beat = np.rint(notes[:, 0]).astype(int) // STEPS_PER_BEAT
        parts[name] = np.column_stack([notes[:, 0] + STEPS_PER_BEAT * (moved_to[beat] - beat), notes[:, 1:]])
    return replace(score, parts=parts)


def conditions(rhythm: Rhythm, instruments: tuple[str, ...], seed: int) -> dict[str, Score]:
    """A score for each of CONDITIONS, at one tempo and in one genre."""
    random = np.random.default_rng(seed)
    ours = land_on_accents(arrange(rhythm, instruments=instruments, seed=seed))
    chance = arrange(_random_rhythm(rhythm, random), instruments=instruments, seed=seed)
    return dict(zip(CONDITIONS, (ours, chance, _shuffled(ours, random)), strict=True))
