"""From a score to finished sound: (samples, 2) float32 at SAMPLE_RATE, as long as the clip."""

import io
import wave
from dataclasses import dataclass, replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.score import SAMPLE_RATE, Score
from sinewy.core.types import Array
from sinewy.io.midi import midi_bytes
from sinewy.music.loudness import TARGET_LUFS, loudness, mastering_gain

_FADE_SECONDS = 0.15
_UNDER_ORIGINAL = 3.0
"""Decibels by which the band stays below the video's own sound at full level."""
_MOST_BOOST = 10.0
"""Decibels. More would turn the hum of a quiet room into a roar."""


@dataclass(frozen=True, eq=False)
class Mix:
    """The sound, its loudness in LUFS, and the stems that sum to it, if they were asked for."""

    sound: Array
    loudness: float
    stems: dict[str, Array]


def synthesise(score: Score, soundfont: bytes) -> Array:
    """The score played by a General MIDI sound font, at the font's own level."""
    try:
        import midirenderer
    except ImportError as error:
        raise SinewyError(
            "sound needs midirenderer, which is not installed; a .mid output does not"
        ) from error
    try:
        rendered = midirenderer.render_wave_from(soundfont, midi_bytes(score))
    except (ValueError, RuntimeError, OSError) as error:
        raise SinewyError(f"the sound font cannot be played: {error}") from error
    sound = np.zeros((round((score.rhythm.end - score.rhythm.start) * SAMPLE_RATE), 2), np.float32)
    with wave.open(io.BytesIO(rendered)) as file:
        played = np.frombuffer(file.readframes(len(sound)), "<i2").reshape(-1, 2)
    np.multiply(played, np.float32(2**-15), out=sound[: len(played)])
    fade = int(_FADE_SECONDS * SAMPLE_RATE)
    sound[-fade:] *= np.linspace(1, 0, fade)[:, None]
    return sound


def mix(score: Score, soundfont: bytes, *, original: Array | None = None, stems: bool = False) -> Mix:
    """The score at the target loudness, over the video's `original` sound if it is given."""
    sound, level = synthesise(score, soundfont), 1.0
    if not sound.any():
        raise SinewyError(
            "the music came out silent: the sound font lacks these instruments, or the clip is too short"
        )
    if original is not None:
        original = original * 10 ** (min(TARGET_LUFS - loudness(original), _MOST_BOOST) / 20)
        level = 10 ** ((TARGET_LUFS - _UNDER_ORIGINAL - max(loudness(sound), -70)) / 20)
        sound = sound * level + original
    gain, reached = mastering_gain(sound)
    sound *= gain
    parts = {}
    if stems:
        for name, notes in score.parts.items():
            parts[name] = synthesise(replace(score, parts={name: notes}), soundfont) * level * gain
        if original is not None:
            parts["original"] = original * gain
    return Mix(sound, reached, parts)
