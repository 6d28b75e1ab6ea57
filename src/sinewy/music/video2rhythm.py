"""Video2Rhythm: a motion's beats, accents and energy on one grid."""

from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.rhythm import STEPS_PER_BEAT, STRONG_ACCENT, Beats, Rhythm
from sinewy.core.types import Array, Summary
from sinewy.music.accents import STYLE_ACCENT, find_accents, find_energy
from sinewy.music.beat_network import Network, shipped_network
from sinewy.music.grid import bar_grid, count_at, fill_skipped, strongest_beat
from sinewy.music.movement import Movement, movement_of
from sinewy.music.pulse import find_pulse, steady_pulse
from sinewy.music.tracker import fit_to_accents, is_a_pulse, movement_evidence

_SHORTEST = 1.0
_CLEAR_PULSE = 1.0


def find_rhythm(
    motion: Motion,
    *,
    tempo: float | None = None,
    first_beat: float | None = None,
    beats: Beats | None = None,
    span: tuple[float, float] | None = None,
    network: Network = shipped_network,
) -> Rhythm:
    """The rhythm of a motion on the BODY skeleton.

    Args:
        tempo: beats a minute, in place of the movement's own.
        first_beat: seconds. The beats are shifted so that a bar begins here.
        beats: in place of the movement's own.
        span: the clip's start and end in seconds, where the motion's frames do not tell them.
    """
    if motion.duration < _SHORTEST:
        raise SinewyError(
            f"the recording lasts {motion.duration:.2g} s; a rhythm needs {_SHORTEST:g} s or more"
        )
    start, end = span or (float(motion.time[0]), float(motion.time[-1] + 1 / motion.rate))
    if first_beat is not None and not start <= first_beat <= end:
        raise SinewyError(f"--first-beat must lie in the recording, from {start:g} to {end:g} s")
    beats = beats and _near_clip(beats, start, end)
    movement = movement_of(motion)
    energy = find_energy(movement)
    if not energy.any():
        raise SinewyError("the person stays still throughout, so there is no rhythm to follow")
    accents = find_accents(movement, energy)

    summary: Summary = {}
    if beats is None:
        beats, summary = _own_beats(movement, energy, accents, tempo, network)
    times = fill_skipped(beats.times)
    if first_beat is not None:
        count = count_at(times, np.array(first_beat))
        times = times + (count - np.rint(count)) * _interval_near(times, first_beat)
    downbeat = next(
        at for at in (first_beat, beats.downbeat, strongest_beat(times, *accents)) if at is not None
    )
    rhythm = _on_grid(bar_grid(times, downbeat, start, end), start, end, movement.time, energy, accents)
    return rhythm.noting(**_describe(rhythm, beats.source)).noting(**summary)


def _near_clip(beats: Beats, start: float, end: float) -> Beats:
    near = beats.times[(beats.times > start - 10) & (beats.times < end + 10)]
    if len(near) < 2 or not ((near >= start) & (near <= end)).any():
        raise SinewyError(f"too few of the given beats lie in the recording, from {start:g} to {end:g} s")
    return replace(beats, times=near)


def _interval_near(beats: Array, time: float) -> float:
    return float(np.diff(beats)[np.clip(np.searchsorted(beats, time) - 1, 0, len(beats) - 2)])


def _own_beats(
    movement: Movement, energy: Array, accents: tuple[Array, Array], tempo: float | None, network: Network
) -> tuple[Beats, Summary]:
    origin = movement.time[0]
    evidence = movement_evidence(movement, energy, network)
    pulse = steady_pulse(evidence, tempo) if tempo else find_pulse(evidence)
    source, clarity, notes = "steady" if pulse.steady else "drifting", pulse.score, []
    if not is_a_pulse(pulse, energy, accents[1]):
        pulse = fit_to_accents(accents[0] - origin, accents[1], movement.time[-1] - origin, tempo)
        source = "accents"
        if not tempo:
            notes = [
                "The movement has no clear pulse, so a steady tempo was fitted to its accents. "
                "Others may suit it as well; --tempo sets one."
            ]
    elif clarity < _CLEAR_PULSE:
        notes = [
            "The pulse is faint. Check it in the plot of `sinewy beats`; --tempo and --first-beat fix it."
        ]
    summary = {"quality": {"pulse_clarity": round(clarity, 2)}, "notes": notes}
    return Beats(pulse.beats + origin, source), summary


def _on_grid(
    grid: Array, start: float, end: float, time: Array, energy: Array, accents: tuple[Array, Array]
) -> Rhythm:
    steps = len(grid) - 1
    frame_of_step = np.minimum(np.searchsorted(time, grid[:-1]), len(time) - 1)
    inside = (grid[:-1] > start - 0.03) & (grid[:-1] < end)
    step_energy = energy[frame_of_step] * inside
    strengths, offsets = np.zeros(steps), np.zeros(steps)
    places = np.interp(accents[0], grid, np.arange(steps + 1))
    for index in np.argsort(accents[1]):
        step = round(places[index])
        if step < steps and inside[step]:
            strengths[step], offsets[step] = accents[1][index], places[index] - step
            step_energy[step] = step_energy[step] or np.interp(accents[0][index], time, energy)
    onsets = (np.arange(steps) % STEPS_PER_BEAT == 0) | (strengths >= STYLE_ACCENT)
    return Rhythm(grid, onsets, strengths, step_energy, start, end, offsets=offsets)


def _describe(rhythm: Rhythm, source: str) -> Summary:
    downbeats = rhythm.beats[rhythm.places_in_bar == 1]
    return {
        "tempo_bpm": round(rhythm.tempo, 2),
        "pulse": source,
        "beats": len(rhythm.beats),
        "first_beat_s": round(float(downbeats[0]), 3) if len(downbeats) else None,
        "strong_accents": int((rhythm.accents >= STRONG_ACCENT).sum()),
        "duration_s": round(rhythm.end - rhythm.start, 3),
        "rests_s": rhythm.rests.round(2).tolist(),
    }
