"""Adapting to a recording during which the sleeve may have slipped."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.model import Axes
from sinewy.sensors.recording import Recording
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.verdict import Verdict
from sinewy.sensors.window import RATE, extremes

_BLOCK = round(4 * RATE)
_WIDE = 0.7  # of the channels' span; a smaller movement says little about how the sleeve sits
_SLIP = 0.4  # of a channel's size


class Followed(NamedTuple):
    """The model for how the sleeve sits at the end, (rows,) angles, and the seconds at which it slipped."""

    sleeve: Sleeve
    verdict: Verdict
    angles: Array
    slips: list[float]


def _changes(marks: Array) -> list[int]:
    """Where (blocks, 3, channels) marks change, found by splitting in two again and again."""
    found, parts = [], [(0, len(marks))]
    while parts:
        start, stop = parts.pop()
        if stop - start < 2:
            continue
        sums, before = np.cumsum(marks[start:stop], axis=0), np.arange(1, stop - start)[:, None, None]
        after = before[::-1]
        low, high, pattern = np.abs(sums[:-1] / before - (sums[-1] - sums[:-1]) / after).swapaxes(0, 1)
        # If only one end moves, the movement has changed and not the sleeve.
        change = np.maximum(np.minimum(low, high), pattern).max(axis=1)
        doubt = np.sqrt(1 / before + 1 / after).ravel()
        best = int((change / doubt).argmax())
        if change[best] > _SLIP * max(doubt[best], 0.7):
            found.append(start + best + 1)
            parts += [(start, found[-1]), (found[-1], stop)]
    return sorted(found)


def find_slips(recording: Recording, axes: Axes) -> list[float]:
    """Seconds at which the resting level, or the pattern across the channels, changes."""
    used = ~recording.left_out
    stretch, size, span = axes.stretch(recording.readings)[:, used], axes.size[used], axes.span[used].sum()
    count = len(stretch) // _BLOCK
    if count < 4:
        return []
    low, high = extremes(stretch[: count * _BLOCK].reshape(count, _BLOCK, -1).swapaxes(0, 1))
    swing = (high - low).sum(axis=1)
    wide = np.flatnonzero(swing > _WIDE * span)
    marks = np.stack([low[wide], high[wide], (high - low)[wide] * (span / swing[wide, None])], axis=1) / size
    time = np.concatenate([piece.time for piece in recording.pieces])
    jolt = np.abs(np.diff(stretch, axis=0) / size).sum(axis=1) + np.diff(time)
    frames = [0]
    for change in _changes(marks):
        start, stop = wide[change - 1] * _BLOCK, (wide[change] + 1) * _BLOCK - 1
        frame = start + int(jolt[start:stop].argmax()) + 1
        if frames[-1] + _BLOCK <= frame <= len(time) - _BLOCK:
            frames.append(frame)
    return [float(time[frame]) for frame in frames[1:]]


def follow(sleeve: Sleeve, recording: Recording) -> Followed:
    """Adapt to each part between slips on its own. The verdict is the last that applied, or else the last."""
    slips = find_slips(recording, sleeve.model.axes)
    parts = [recording.between(start, stop) for start, stop in pairwise([-np.inf, *slips, np.inf])]
    angles, verdicts = np.full(len(recording.time), np.nan), []
    for part in parts:
        adapted, verdict = sleeve.adapted(part)
        np.fmax(angles, adapted.angles(part), out=angles)
        verdicts.append(verdict)
    applied = [verdict for verdict in verdicts if verdict.outcome == "applied"]
    return Followed(adapted, (applied or verdicts)[-1], angles, slips)
