"""Bringing the band's hits from the grid onto the body's strong accents."""

from dataclasses import replace

import numpy as np

from sinewy.core.rhythm import STRONG_ACCENT
from sinewy.core.score import Score

_LEEWAY = 0.025
"""Seconds. A hit this near an accent is heard as on it, so it is moved no further from the grid."""


def land_on_accents(score: Score) -> Score:
    """The score with the notes of each strong accent's step moved, together, to when the accent falls."""
    rhythm = score.rhythm
    if rhythm.offsets is None:
        return score
    leeway = _LEEWAY / np.diff(rhythm.grid)
    targets = np.arange(len(leeway)) + rhythm.offsets
    parts = {}
    for name, notes in score.parts.items():
        step = np.clip(np.rint(notes[:, 0]).astype(int), 0, len(leeway) - 1)
        landed = np.clip(notes[:, 0], (targets - leeway)[step], (targets + leeway)[step])
        starts = np.where(rhythm.accents[step] >= STRONG_ACCENT, landed, notes[:, 0])
        parts[name] = np.column_stack([starts, notes[:, 1:]])
    return replace(score, parts=parts)
