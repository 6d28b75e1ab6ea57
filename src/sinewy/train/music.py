"""`sinewy evaluate music`: every stage, and how well the finished sound lands on the movement."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.rhythm import STRONG_ACCENT
from sinewy.core.score import INSTRUMENTS, SAMPLE_RATE
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.music.accents import find_accents, find_energy, local_peaks
from sinewy.music.controls import CONDITIONS, conditions
from sinewy.music.movement import RATE, blur, mean_speed, movement_of
from sinewy.music.synthesis import mix
from sinewy.music.video2rhythm import find_rhythm
from sinewy.runtime.assets import asset_path
from sinewy.train import band, drums
from sinewy.train.beats import evaluation as beats
from sinewy.train.beats.dances import load_dances
from sinewy.train.mocap import read_clips
from sinewy.train.settings import Settings

_LEVEL_RATE = 200
_NEAR = 0.05
_LOUD_HITS_A_SECOND = 1.5
_EVERYDAY = (
    "boxing",
    "soccer",
    "basketball",
    "martial arts",
    "animal pantomime",
    "swordplay",
    "modern dance",
)


def _peaks(curve: Array, reach: int) -> Array:
    """Indices that top all within `reach`, highest first."""
    peaks = local_peaks(curve, reach)
    return np.asarray(peaks[np.argsort(-curve[peaks])])


def _level(sound: Array, rate: float) -> Array:
    """The root mean square of (samples, 2) sound, `rate` times a second."""
    hop = round(SAMPLE_RATE / rate)
    return np.asarray(np.sqrt((sound[: len(sound) // hop * hop] ** 2).reshape(-1, 2 * hop).mean(axis=1)))


def loud_hits(sound: Array) -> Array:
    """Seconds of the steepest rises in level, three every two seconds, whatever the sound holds."""
    level = blur(_level(sound, _LEVEL_RATE), 1.5)
    rises = np.pad(level[4:] - level[:-4], 2)
    return _peaks(rises, 16)[: round(_LOUD_HITS_A_SECOND * len(level) / _LEVEL_RATE)] / _LEVEL_RATE


def _hardest_stops(motion: Motion) -> Array:
    """Accents by a rule that the music does not follow: the largest falls in mean speed, one in 2 s."""
    time, speed = mean_speed(motion)
    return np.asarray(time[_peaks(np.nan_to_num(-np.gradient(speed)), 4)[: round(motion.duration / 2)]])


def _landing_rows(name: str, motions: list[Motion], seed: int) -> list[dict[str, object]]:
    font = asset_path("sound font").read_bytes()
    found: dict[str, dict[str, list[float]]] = {}
    for index, motion in enumerate(motions):
        rhythm, movement = find_rhythm(motion), movement_of(motion)
        energy = find_energy(movement)
        times, strengths = find_accents(movement, energy)
        accents = {
            "strong accents": times[strengths >= STRONG_ACCENT],
            "hardest stops": _hardest_stops(motion),
        }
        for condition, score in conditions(rhythm, INSTRUMENTS, seed + index).items():
            sound = mix(score, font).sound
            hits, level = rhythm.start + loud_hits(sound), _level(sound, 1)
            size = energy[: len(energy) // RATE * RATE].reshape(-1, RATE).mean(axis=1)[: len(level)]
            measures = {
                f"{kind} with a loud hit": (np.abs(at[:, None] - hits).min(axis=1) <= _NEAR).tolist()
                for kind, at in accents.items()
            }
            measures["level against movement, r"] = [np.corrcoef(size, level[: len(size)])[0, 1]]
            for measure, values in measures.items():
                found.setdefault(measure, {}).setdefault(condition, []).extend(values)
    return [
        {"motion": name, "measure": measure, "n": len(values["ours"])}
        | {condition: round(float(np.mean(values[condition])), 2) for condition in CONDITIONS}
        for measure, values in found.items()
    ]


def evaluate_landing(settings: Settings) -> Table:
    """The stand-in for the listening test, measured in the full band's mastered sound."""
    dances = [dance.motion for dance in load_dances(settings) if dance.split == "test"]
    clips = [(row["description"], motion) for row, motion in read_clips(settings.dataset("mocap"))]
    everyday = [
        max((motion for said, motion in clips if said.startswith(kind)), key=len).frames(slice(600))
        for kind in _EVERYDAY
    ]
    rows = _landing_rows("test dances", dances, settings.seed) + _landing_rows(
        "sport and mime", everyday, settings.seed
    )
    note = (
        f"Loud hits are the {_LOUD_HITS_A_SECOND} steepest rises in level a second; they count within 50 ms."
    )
    return Table("Accents in the rendered sound", rows, note)


def evaluate(settings: Settings) -> list[Table]:
    return [
        *beats.evaluate(settings),
        *drums.evaluate(settings),
        *band.evaluate(settings),
        evaluate_landing(settings),
    ]
