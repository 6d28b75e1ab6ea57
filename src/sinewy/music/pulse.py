"""From evidence about tempo and phase to beats: a steady grid, or one that drifts, by dynamic programming."""

from dataclasses import dataclass

import numpy as np

from sinewy.core.types import Array
from sinewy.music.movement import blur
from sinewy.music.tempogram import ADVANCES, PLACES, TEMPI

HARMONICS = np.arange(1, 5)
_AT_PLACES = np.exp(2j * np.pi * HARMONICS[:, None] * np.arange(PLACES) / PLACES)
_CHANGES = np.arange(-4, 5)
_CHANGE_COST = 0.25
"""For a tempo one step (about 1 BPM) away from the last second's. It grows faster than the change."""
_JUMP_COST = 10.0
_DRIFT_GAIN = 0.15
"""What a drifting tempo must gain over a steady one, a second."""
_FAINTEST_DRIFT = 1.1
"""A tempo that may bend fits even aimless movement about this well."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """Scores, in nats a second, from time 0.

    Attributes:
        tempo: (seconds, TEMPI).
        phase: (frames, HARMONICS) complex. That a frame lies a share `s` of the way through a beat
            scores the real part of the sum of `phase * exp(2j * pi * HARMONICS * s)`.
        rate: frames a second.
        share: of the time in which there is any evidence.
    """

    tempo: Array
    phase: Array
    rate: int
    share: float = 1.0


@dataclass(frozen=True, eq=False)
class Pulse:
    """Seconds of the beats, from before the evidence starts to after it ends, and their mean score."""

    beats: Array
    score: float
    steady: bool


def harmonics_of(scores: Array) -> Array:
    """(..., HARMONICS) from (..., n) scores for n even places in a beat, the beat itself first."""
    return np.asarray(2 * np.fft.rfft(scores)[..., HARMONICS] / scores.shape[-1])


def tempo_prior(tempi: Array) -> Array:
    """Where a pulse can be heard at several levels, people tap the one between about 75 and 145 BPM."""
    return np.asarray(-0.5 * (np.log2(tempi / 105) / 0.7) ** 4)


def _sums_at(phase: Array, bins: Array, size: int) -> Array:
    """(bins, HARMONICS): each harmonic's evidence, summed along a grid of `bins` beats in `size` frames."""
    if phase.shape[1] == 1:
        return np.asarray(np.fft.rfft(phase[:, 0], size)[bins[:, None] * HARMONICS].conj())
    return np.column_stack([np.fft.fft(phase[:, k - 1], size)[-k * bins] for k in HARMONICS])


def steady_pulse(evidence: Evidence, tempo: float | None = None, metre: Array | float = 1.0) -> Pulse:
    """The best even grid, at `tempo` if one is given.

    `metre` weights the HARMONICS. With it, `evidence.phase` may be one real column that serves for all.
    """
    frames = len(evidence.phase)
    if tempo:
        hertz = np.array([tempo / 60])
        turns = hertz * HARMONICS * np.arange(frames)[:, None] / evidence.rate
        sums = (evidence.phase * np.exp(2j * np.pi * turns)).mean(axis=0, keepdims=True) * metre
        scores = np.zeros(1)
    else:
        size = 1 << max(int(24 * frames).bit_length(), 14)
        bins = np.arange(*(TEMPI[[0, -1]] / 60 / evidence.rate * size).astype(int))
        hertz = bins * evidence.rate / size
        sums = _sums_at(evidence.phase, bins, size) * metre / frames
        scores = np.interp(60 * hertz, TEMPI, evidence.tempo.mean(axis=0))
        likely = np.argsort(scores + np.abs(sums).sum(axis=1))[-2000:]
        hertz, sums, scores = hertz[likely], sums[likely], scores[likely]
    total = (sums @ _AT_PLACES).real + scores[:, None]
    best, place = np.unravel_index(total.argmax(), total.shape)
    counts = np.arange(-1, frames / evidence.rate * hertz[best] + 3)
    return Pulse((counts - place / PLACES) / hertz[best], float(total.max()) / evidence.share, steady=True)


def drifting_pulse(evidence: Evidence) -> Pulse:
    """The best path through (tempo, place in the beat), one step a second."""
    rate, seconds, tempi = evidence.rate, len(evidence.tempo), np.arange(len(TEMPI))[:, None]
    phase = np.zeros((seconds * rate, len(HARMONICS)), complex)
    phase[: len(evidence.phase)] = evidence.phase / rate
    turns = HARMONICS[:, None, None] * np.arange(rate)[:, None] / rate * TEMPI / 60
    sums = phase.reshape(seconds, rate, -1).transpose(2, 0, 1) @ np.exp(2j * np.pi * turns)
    came_from = (np.arange(PLACES) - ADVANCES[:, None]) % PLACES
    neighbours = np.clip(tempi + _CHANGES, 0, len(TEMPI) - 1)
    costs = (_CHANGE_COST * np.abs(_CHANGES) ** 1.5)[:, None].astype(np.float32)

    def options(totals: Array, tempo: Array | slice) -> Array:
        return np.asarray(totals[neighbours[tempo]] - costs)

    # arrivals[s, tempo, place]: the best total of the first s seconds, ending at this tempo and place.
    arrivals = np.zeros((seconds + 1, len(TEMPI), PLACES), np.float32)
    for second in range(seconds):
        before = arrivals[second]
        best = np.maximum(options(before, slice(None)).max(axis=1), before.max(axis=0) - _JUMP_COST)
        best += (sums[:, second].T @ _AT_PLACES).real + evidence.tempo[second, :, None]
        arrivals[second + 1] = best[tempi, came_from]

    tempo, place = np.unravel_index(arrivals[-1].argmax(), arrivals[-1].shape)
    path = []
    for before in arrivals[-2::-1]:
        path.append(ADVANCES[tempo])
        place = came_from[tempo, place]
        near = options(before, np.array(tempo))[:, place]
        jumped = before[:, place].max() - _JUMP_COST > near.max()
        tempo = before[:, place].argmax() if jumped else neighbours[tempo, near.argmax()]

    # Three more seconds on each side cover the slowest beat.
    advances = blur(np.pad(path[::-1], 3, mode="edge") / PLACES, 0.7)
    count = np.r_[0, np.cumsum(advances)]
    count += place / PLACES - count[3]
    beats = np.interp(np.arange(np.ceil(count[0]), count[-1]), count, np.arange(len(count)) - 3)
    return Pulse(beats, float(arrivals[-1].max()) / seconds / evidence.share, steady=False)


def find_pulse(evidence: Evidence) -> Pulse:
    """A steady grid, as music has, unless a drifting one fits clearly better."""
    steady, drifting = steady_pulse(evidence), drifting_pulse(evidence)
    return drifting if drifting.score > max(steady.score + _DRIFT_GAIN, _FAINTEST_DRIFT) else steady
