"""The beats of a song that a video already has."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import BEATS_PER_BAR, Beats
from sinewy.core.score import SAMPLE_RATE
from sinewy.core.types import Array
from sinewy.kinematics.geometry import length, unit
from sinewy.music.movement import blur
from sinewy.music.pulse import Evidence, find_pulse, steady_pulse, tempo_prior
from sinewy.music.tempogram import TEMPI, tempogram

_RATE, _WINDOW = 100, 2048
_HERTZ = np.fft.rfftfreq(_WINDOW, 1 / SAMPLE_RATE)
_BAND_EDGES = np.searchsorted(_HERTZ, [20, 110, 250, 500, 1000, 2000, 4000, 8000])
_KICK, _CHORDS, _SNARE = (slice(*_BAND_EDGES[[low, high]]) for low, high in ((0, 1), (0, 4), (4, 6)))
_SHAPE = np.array([1, 0.8, 0.4, 0.6])
"""Harmonics of a score that peaks sharply on the beat, and less on the eighth note."""
_FAINTEST_PULSE = 0.55


def _spectrogram(sound: Array) -> Array:
    """(100 a second, bins): magnitudes up to the last band, in units of their mean."""
    mono = np.pad(sound.mean(axis=1), _WINDOW // 2)
    frames = np.lib.stride_tricks.sliding_window_view(mono, _WINDOW)[:: SAMPLE_RATE // _RATE]
    taper = np.hanning(_WINDOW).astype(np.float32)
    spectra = (np.fft.rfft(frames[at : at + 1000] * taper) for at in range(0, len(frames), 1000))
    levels = np.concatenate([np.abs(spectrum[:, : _BAND_EDGES[-1]]) for spectrum in spectra])
    return np.asarray(levels / (levels.mean() + 1e-9))


def _downbeat(levels: Array, beats: Array) -> float | None:
    """A bar begins where the chord changes, with a kick and without a snare."""
    beats = beats[(beats > 0.03) & (beats < len(levels) / _RATE - 0.07)]
    if len(beats) <= 2 * BEATS_PER_BAR:
        return None
    frames = np.rint(beats * _RATE).astype(int)
    hits = np.maximum(levels[frames[:, None] + np.arange(6)].max(axis=1) - levels[frames - 3], 0)
    chords = unit(np.sqrt(np.add.reduceat(levels[:, _CHORDS], frames)[:-1]))
    halves = chords[1:] + chords[:-1]

    def by_place(values: Array, first: int = 0) -> Array:
        places = (first + np.arange(len(values))) % BEATS_PER_BAR
        return np.asarray(np.bincount(places, values) / np.bincount(places) / (values.mean() + 1e-9))

    change = by_place(length(halves[2:] - halves[:-2]), first=2)
    kick, snare = (by_place(hits[:, band].sum(axis=1)) for band in (_KICK, _SNARE))
    return float(beats[np.argmax(3 * change + kick - snare)])


def song_beats(sound: Array, tempo: float | None = None) -> Beats:
    """The beats of (samples, 2) sound, at `tempo` if it is known."""
    levels = _spectrogram(sound)
    rises = np.maximum(np.diff(np.log1p(levels), axis=0, prepend=np.log1p(levels[:1])), 0)
    bands = np.add.reduceat(rises, _BAND_EDGES[:-1], axis=1) / np.diff(_BAND_EDGES)
    bands -= blur(bands, _RATE / 4)
    onsets = bands.sum(axis=1) / (bands.sum(axis=1).std() + 1e-9)
    evidence = Evidence(tempogram(bands, _RATE) / 2 + 2 * tempo_prior(TEMPI), onsets[:, None] * _SHAPE, _RATE)
    pulse = steady_pulse(evidence, tempo) if tempo else find_pulse(evidence)
    if not bands.any() or (not tempo and pulse.score < _FAINTEST_PULSE):
        raise SinewyError("the video's sound has no clear beat; --keep-sound follows the movement instead")
    return Beats(pulse.beats, "song", _downbeat(levels, pulse.beats))
