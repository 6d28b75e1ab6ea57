"""From the networks' notes to a performance that follows the body: rests, accents, loudness, ending."""

import numpy as np

from sinewy.core.rhythm import STEPS_PER_BAR, STEPS_PER_BEAT
from sinewy.core.types import Array
from sinewy.music import harmony, kit
from sinewy.music.form import Form

_LAST_CHORDS = {
    "piano": ((48, 60, 64, 67, 72), (45, 57, 60, 64, 69)),
    "guitar": ((48, 52, 55, 60, 64), (45, 52, 57, 60, 64)),
    "bass": ((36,), (33,)),
}
"""The home chord on each instrument: major, then minor."""

_VELOCITIES = {"piano": 80, "guitar": 78, "bass": 92}
_STEPS_BETWEEN_CRASHES = 2 * STEPS_PER_BAR
_RING_INTO_REST = 1
_STRUM = 0.04  # steps from string to string


def _gain(form: Form) -> Array:
    return 0.55 + 0.45 * form.level


def add_crashes(hits: Array, accents: Array, form: Form) -> Array:
    """Hits (steps, 9) with kick and crash on the last chord, and on the largest accents of a phrase."""
    hits = hits.copy()
    crashed = np.zeros(len(hits), bool)
    peaks = np.flatnonzero(form.strong & (accents >= 0.85))
    for step in [form.final, *peaks[np.argsort(-accents[peaks], kind="stable")]]:
        if not crashed[max(0, step - _STEPS_BETWEEN_CRASHES + 1) : step + _STEPS_BETWEEN_CRASHES].any():
            crashed[step] = True
    # A drummer has two hands: the crash takes the one that kept time.
    hits[:, [kit.CLOSED_HAT, kit.OPEN_HAT, kit.RIDE]] &= ~crashed[:, None]
    hits[:, [kit.KICK, kit.CRASH]] |= crashed[:, None]
    return hits


def drum_notes(hits: Array, velocity: Array, offset: Array, accents: Array, form: Form) -> Array:
    """A score's (notes, 4) from (steps, 9) arrays. The groove leaves headroom for the accents."""
    step, drum = np.nonzero(hits & (form.playing | form.strong)[:, None])
    loudness = (24 + 0.58 * velocity[step, drum]) * _gain(form)[step]
    lands = form.strong[step] | (step == form.final)
    leads = lands & np.isin(drum, (kit.KICK, kit.SNARE))
    loudness = np.where(leads, 107 + 20 * accents[step], np.where(lands, 1.2 * loudness, loudness))
    start = step + np.where(lands | form.entries[step], 0, offset[step, drum])
    return _notes(start, start + 0.5, kit.PLAYED_PITCH[drum], loudness, form)


def swing(hits: Array, offset: Array) -> Array:
    """How late, in steps, the drums play each of a beat's four steps, so that the band can follow."""
    by_step = (-1, STEPS_PER_BEAT, kit.DRUMS)
    late: Array = (hits * offset).reshape(by_step).sum((0, 2)) / (hits.reshape(by_step).sum((0, 2)) + 1)
    return late


def pitched_notes(name: str, written: Array, chords: Array, minor: bool, late: Array, form: Form) -> Array:
    """A score's (notes, 4) from the band's (notes, 3), over chords (bars, 2), ending on the home chord."""
    step, length, pitch = written[form.playing[written[:, 0]] & (written[:, 0] < form.final)].T
    end = np.minimum(step + length, np.minimum(form.next_rest(step) + _RING_INTO_REST, form.final))
    end = _stop_at_clashes(step, end, pitch, chords.ravel())
    last = np.array(_LAST_CHORDS[name][minor])
    step, pitch = np.append(step, np.full(len(last), form.final)), np.append(pitch, last)
    end = np.append(end, np.full(len(last), form.final + STEPS_PER_BAR // 2))

    lands = form.strong[step] | (step == form.final)
    stress = np.where(lands, 1.2, np.where(step % STEPS_PER_BEAT == 0, 1.0, 0.88))
    start = step + np.where(lands | form.entries[step], 0, late[step % STEPS_PER_BEAT])
    if name == "guitar":
        start += _STRUM * (np.arange(len(step)) - np.searchsorted(step, step))
    # A bass plays one note at a time; elsewhere a note ends before its own key is struck again.
    line = np.zeros_like(pitch) if name == "bass" else pitch
    order = np.lexsort((start, line))
    follows = line[order[1:]] == line[order[:-1]]
    release = end - 0.1
    np.minimum.at(release, order[:-1][follows], start[order[1:]][follows] - 0.05)
    return _notes(start, release, pitch, _VELOCITIES[name] * stress * _gain(form)[step], form)


def _stop_at_clashes(step: Array, end: Array, pitch: Array, chords: Array) -> Array:
    """A held note stops at a change to a chord that it is no part of."""
    half = STEPS_PER_BAR // 2
    for ahead in (1, 2):
        change = step // half + ahead
        chord = chords[np.minimum(change, len(chords) - 1)]
        clashes = (chord != chords[step // half]) & ~harmony.CHORD_TONES[chord, pitch % 12]
        end = np.where(clashes, np.minimum(end, change * half), end)
    return end


def _notes(start: Array, end: Array, pitch: Array, velocity: Array, form: Form) -> Array:
    """Rows in order of time, inside the clip."""
    start, end = np.maximum(start, form.opening), np.minimum(end, form.closing)
    notes = np.column_stack([start, end - start, pitch, np.rint(velocity).clip(1, 127)])
    notes = notes[end > start]
    return notes[np.argsort(notes[:, 0], kind="stable")]
