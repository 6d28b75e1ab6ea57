"""Finding where a sleeve's log lies in a video of the same movement."""

from typing import NamedTuple

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.kinematics.correlation import sliding_correlation, standardise
from sinewy.kinematics.filters import resample
from sinewy.sensors.recording import Recording
from sinewy.sensors.window import RATE

_WEAKEST_MATCH = 0.6
_RIVAL = 0.9  # of the best lag's evidence


class Alignment(NamedTuple):
    """The video's time is the log's plus `offset` seconds. `match` is the size of a correlation."""

    offset: float
    match: float


def align(recording: Recording, time: Array, angle: Array) -> Alignment:
    """Cross-correlate the channels' common movement with a video's (frames,) angle."""
    start = recording.pieces[0].time[0]
    frames = [np.rint((piece.time - start) * RATE).astype(int) for piece in recording.pieces]
    readings = np.full((frames[-1][-1] + 1, len(recording.left_out)), np.nan)
    readings[np.concatenate(frames)] = recording.readings
    readings = standardise(readings)
    common = standardise(readings @ np.linalg.eigh(readings.T @ readings)[1][:, -1:])
    seen = standardise(resample(time, angle[:, None], RATE)[1])

    correlation, overlap = sliding_correlation(common, seen)
    # Readings may rise or fall as the joint bends.
    match = np.abs(correlation[:, 0]).clip(max=0.995) * (2 * overlap >= min(len(common), len(seen)))
    evidence = -np.log1p(-(match**2)) * np.sqrt(overlap)
    best = int(evidence.argmax())
    if match[best] < _WEAKEST_MATCH:
        raise SinewyError(
            f"the readings do not follow this joint in the video (r = {match[best]:.2f} at best); "
            "check --joint, and film from the side"
        )
    rivals = np.flatnonzero(evidence > _RIVAL * evidence[best])
    if np.diff(rivals).max(initial=0) > 0.1 * RATE:
        raise SinewyError(
            "the movement repeats so evenly that the log fits the video in several places; "
            "vary its pace, or give --offset"
        )
    return Alignment(float(time[0] - start + (best + 1 - len(common)) / RATE), float(match[best]))
