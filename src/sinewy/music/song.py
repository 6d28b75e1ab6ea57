"""The beats of a song that a video already has."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import Beats
from sinewy.core.score import SAMPLE_RATE
from sinewy.core.types import Array
from sinewy.music.grid import strongest_beat
from sinewy.music.movement import blur
from sinewy.music.pulse import Evidence, find_pulse, steady_pulse, tempo_prior
from sinewy.music.tempogram import TEMPI, tempogram

_RATE, _WINDOW = 100, 2048
_BAND_EDGES = (
    (np.array([30, 120, 250, 500, 1000, 2000, 4000, 8000]) * _WINDOW / SAMPLE_RATE).round().astype(int)
)
_BAND_WEIGHTS = np.array([3, 2, 1.5, 1, 1, 0.5, 0.25])
"""Kicks, bass notes and snares mark the beat; cymbals often mark the off-beat."""
_SHAPE = np.array([1, 0.8, 0.4, 0.6])
_FAINTEST_PULSE = 1.0


def onset_strengths(sound: Array) -> Array:
    """(100 a second, 7 bands): how much louder each band of (samples, 2) sound has just become."""
    # A note is first heard when it enters the window's leading edge.
    mono = np.pad(sound.mean(axis=1), (_WINDOW * 3 // 4, _WINDOW // 4))
    frames = np.lib.stride_tricks.sliding_window_view(mono, _WINDOW)[:: SAMPLE_RATE // _RATE]
    taper = np.hanning(_WINDOW).astype(np.float32)
    spectra = (np.fft.rfft(frames[at : at + 1000] * taper) for at in range(0, len(frames), 1000))
    levels = np.concatenate([np.abs(spectrum[:, : _BAND_EDGES[-1]]) for spectrum in spectra])
    levels = np.log1p(levels / (levels.mean() + 1e-9))
    rises = np.maximum(np.diff(levels, axis=0, prepend=levels[:1]), 0)
    return np.asarray(np.add.reduceat(rises, _BAND_EDGES[:-1], axis=1) / np.diff(_BAND_EDGES))


def song_beats(sound: Array, tempo: float | None = None) -> Beats:
    """The beats of (samples, 2) sound, at `tempo` if it is known."""
    bands = onset_strengths(sound)
    bands -= blur(bands, _RATE / 4)
    onsets = bands @ _BAND_WEIGHTS
    onsets /= onsets.std() + 1e-9
    evidence = Evidence(tempogram(bands, _RATE) / 2 + tempo_prior(TEMPI), onsets[:, None] * _SHAPE, _RATE)
    pulse = steady_pulse(evidence, tempo) if tempo else find_pulse(evidence)
    if not bands.any() or (not tempo and pulse.score < _FAINTEST_PULSE):
        raise SinewyError(
            "the video's sound has no clear beat; use --keep-sound to follow the movement instead"
        )
    kicks = np.maximum(bands[:, 0], 0)
    return Beats(pulse.beats, "song", strongest_beat(pulse.beats, np.arange(len(kicks)) / _RATE, kicks))
