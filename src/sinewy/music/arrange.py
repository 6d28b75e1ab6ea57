"""From a movement's rhythm to a score: drums first, then chords, then the band."""

from collections.abc import Sequence

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import STEPS_PER_BAR, STEPS_PER_BEAT, Rhythm
from sinewy.core.score import INSTRUMENTS, Score
from sinewy.core.types import Array
from sinewy.music import band, drums, harmony, kit, performance, remi
from sinewy.music.form import Form, read_form
from sinewy.music.genres import GENRES, style_of

_TEXTURES = {"piano": (3.0, 1.8), "guitar": (3.6, 1.8), "bass": (4.0, 1.0)}
"""Onsets a bar at middling energy, and notes an onset."""

_GHOST_NOTE = 35
_ACCENT_PULL, _ENTRY_PULL = 3.0, 30.0


def check_choices(instruments: Sequence[str], genre: str | None, seed: int = 0) -> None:
    """Refuse what `arrange` cannot do, so that a caller can find out before any slow work."""
    if unknown := [name for name in instruments if name not in INSTRUMENTS]:
        raise SinewyError(f"there is no instrument {unknown[0]!r}; choose from {', '.join(INSTRUMENTS)}")
    if not instruments:
        raise SinewyError(f"name at least one of {', '.join(INSTRUMENTS)}")
    if genre is not None and genre not in GENRES:
        raise SinewyError(f"there is no genre {genre!r}; choose from {', '.join(GENRES)}")
    if seed < 0:
        raise SinewyError("the seed must be 0 or more")


def arrange(
    rhythm: Rhythm, *, instruments: Sequence[str] = INSTRUMENTS, genre: str | None = None, seed: int = 0
) -> Score:
    """Music that starts, hits, swells, rests and ends with the movement.

    `genre` is one of `GENRES`; without one, the seed picks one that suits the tempo. The seed also
    picks the key. An instrument plays the same notes whichever others are asked for.
    """
    check_choices(instruments, genre, seed)
    choices = ("key", "genre", "chords", *INSTRUMENTS)
    luck = dict(zip(choices, np.random.default_rng(seed).spawn(len(choices)), strict=True))
    genre = genre or str(luck["genre"].choice(_suited_genres(rhythm.tempo)))
    form = read_form(rhythm)

    hits = drums.strike(_cues(rhythm, form), style_of(genre), rhythm.tempo, luck["drums"])
    hits = performance.add_crashes(hits, rhythm.accents, form)
    velocity, offset = drums.feel(hits, style_of(genre), rhythm.tempo)
    parts = {"drums": performance.drum_notes(hits, velocity, offset, rhythm.accents, form)}
    summary = {
        "genre": genre,
        "seed": seed,
        "instruments": [name for name in INSTRUMENTS if name in instruments],
    }

    if pitched := [name for name in _TEXTURES if name in instruments]:
        minor, shift = bool(luck["key"].random() < 0.4), int(luck["key"].integers(-2, 5))
        # The band learned from programmed drums, which have few ghost notes.
        groove = (hits & (velocity > _GHOST_NOTE)).reshape(-1, STEPS_PER_BAR, kit.DRUMS)
        brief = remi.Brief("chords", minor, rhythm.tempo)
        chords = band.choose_chords(groove, _allowed_chords(form, minor), brief, luck["chords"])
        players = [_player(name, minor, rhythm.tempo, form, luck[name]) for name in pitched]
        pull = (_ACCENT_PULL * form.strong + _ENTRY_PULL * form.entries).reshape(-1, STEPS_PER_BAR)
        late = performance.swing(hits, offset)
        for name, written in zip(pitched, band.play(players, groove, chords, pull), strict=True):
            parts[name] = performance.pitched_notes(name, written, chords, minor, late, form)
            parts[name][:, 2] += shift
        summary["key"] = harmony.key_name(minor, shift)
    return Score(rhythm, {name: parts[name] for name in INSTRUMENTS if name in instruments}, summary)


def _suited_genres(tempo: float) -> tuple[str, ...]:
    if tempo < 105:
        return ("hiphop", "funk", "soul")
    return ("rock", "funk", "dance") if tempo < 140 else ("rock", "dance")


def _cues(rhythm: Rhythm, form: Form) -> Array:
    """The drummer keeps time in silence through a rest, and so comes back with the same groove."""
    beats = np.arange(len(form.playing)) % STEPS_PER_BEAT == 0
    struck = np.where(form.playing, rhythm.onsets, beats) | form.entries
    return np.select([form.strong, struck], [drums.ACCENT, drums.ONSET], drums.FREE)


def _allowed_chords(form: Form, minor: bool) -> Array:
    """(bars, 2, chords): in key throughout, starting at home, and leading home at the end."""
    half = STEPS_PER_BAR // 2
    allowed = np.tile(harmony.IN_KEY, (len(form.playing) // half, 1))
    allowed[max(0, form.final - 1) // half] = harmony.LEADS_HOME
    allowed[: form.playing.argmax() // half + 1] = np.arange(harmony.CHORDS) == harmony.tonic(minor)
    return allowed.reshape(-1, 2, harmony.CHORDS)


def _player(name: str, minor: bool, tempo: float, form: Form, rng: np.random.Generator) -> band.Player:
    """A part grows busier with the movement."""
    onsets, voices = _TEXTURES[name]
    level, playing = form.level.reshape(-1, STEPS_PER_BAR), form.playing.reshape(-1, STEPS_PER_BAR)
    energy = ((level * playing).sum(axis=1) + 0.5) / (playing.sum(axis=1) + 1)
    busyness = onsets * rng.uniform(0.85, 1.15) * (0.55 + 0.75 * energy)
    return band.Player(remi.Brief(name, minor, tempo, voices), busyness, rng)
