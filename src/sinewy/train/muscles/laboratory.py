"""Laboratory EMG, whose timing can be trusted, as lessons.

These trials record one joint or one arm. The puppet, or a captured walker, supplies the rest of the body.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.io.formats import read_motion
from sinewy.io.store import read_arrays
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import unit
from sinewy.kinematics.mapping import to_body
from sinewy.muscles.burden import Burden
from sinewy.muscles.contact import Support
from sinewy.muscles.features import RATE
from sinewy.muscles.names import MUSCLES
from sinewy.train.muscles.corpus import Take
from sinewy.train.muscles.lessons import FIRST_LABEL, Lesson, taught
from sinewy.train.muscles.mia import knee_flexion
from sinewy.train.muscles.puppet import pose
from sinewy.train.settings import Settings

_KNEE_RATE = 100.0
_KNEE_CHANNELS = {"quadriceps": [0, 2], "hamstrings": [1, 3]}
_MARKER_CHANNELS = {
    "quadriceps": ("Rec Fem", "Vast Lat", "Vast Med"),
    "hamstrings": ("Biceps Fem", "Semi Mem"),
}
_STRIDE = np.linspace(0, 1, 41)
_ARM_CHANNELS = {
    "biceps_r": ("bic", "Bic"),
    "latissimus_r": ("lat", "LatD"),
    "deltoids_r": ("DA", "DM", "AD", "MD"),
    "pectorals_r": ("pec", "PM_Clav"),
    "triceps_r": ("tri", "Tric"),
}
_ARM_LAG = 0.07  # s, of the system that streamed the arm trials
_CURL_LOAD = 4.5
_WALKING_PEAK = 0.3  # of an activation at which a deep squat is about 0.55


class Trial(NamedTuple):
    """Whole-body motion, and (frames,) EMG envelopes by muscle on its timestamps."""

    motion: Motion
    emg: dict[str, Array]
    load: float = 0.0  # in the right hand
    seated: bool = False


def pooled(envelopes: Array) -> Array:
    """One muscle group's (frames,) envelope from (frames, electrodes), each weighing the same."""
    return np.asarray((envelopes / np.percentile(envelopes, 98, axis=0)).mean(axis=1))


def _knee_trials(settings: Settings, task: str) -> Iterator[tuple[Array, Array]]:
    """Knee flexion and four envelopes of each healthy man. N02 repeats N01's trials."""
    for path in sorted(settings.dataset("emg/uci_knee").glob("N*.npz")):
        if path.stem != "N02":
            stored = read_arrays(path)
            angle, emg = stored[f"{task}_knee_deg"][:-10].astype(float), stored[f"{task}_emg_envelope"][:-10]
            yield np.maximum(angle * np.sign(angle.mean()), 0), emg


def knee_trials(settings: Settings) -> Iterator[Trial]:
    """Seated knee extension for the quadriceps, and standing knee flexion for the hamstrings."""
    for task, muscle in (("sitting", "quadriceps"), ("standing", "hamstrings")):
        for flexion, emg in _knee_trials(settings, task):
            ones = np.ones_like(flexion)
            if task == "sitting":
                angles = {"thigh_l": 85 * ones, "thigh_r": 85 * ones, "shank_r": 85 - flexion}
            else:
                angles = {"spread_l": -5 * ones, "thigh_r": 5 * ones, "shank_r": 5 - flexion}
            motion = Motion(np.arange(len(ones)) / _KNEE_RATE, pose(angles | {"foot_r": -angles["shank_r"]}))
            yield Trial(
                motion, {f"{muscle}_r": pooled(emg[:, _KNEE_CHANNELS[muscle]])}, seated=task == "sitting"
            )


def _with_right_arm(time: Array, upper: Array, fore: Array) -> Motion:
    positions = pose({"raise_l": 0 * time})
    shoulder, elbow, wrist = BODY.index("shoulder_r", "elbow_r", "wrist_r")
    positions[:, elbow] = positions[:, shoulder] + 0.29 * unit(upper)
    positions[:, wrist] = positions[:, elbow] + 0.25 * unit(fore)
    return Motion(time - time[0], positions)


def arm_trials(settings: Settings) -> Iterator[Trial]:
    """Arm raises and free arm movement. Left out: deliberate co-contraction, cranking and shrugs."""
    for path in sorted(
        [*settings.dataset("emg/arm").glob("*.npz"), *settings.dataset("emg/shoulder").glob("*.npz")]
    ):
        if any(word in path.stem.lower() for word in ("cocon", "cycl", "shrug")):
            continue
        stored = read_arrays(path)
        time, envelopes = stored["time"].astype(float), stored["emg_envelope"]
        at = dict(zip(stored["marker_names"], stored["markers"].swapaxes(0, 1), strict=True))
        if path.parent.name == "arm":
            elbow, wrist = (at["EPICl"] + at["EPICm"]) / 2, (at["STYLu"] + at["STYLr"]) / 2
            upper, fore = (elbow - at["Acrom"])[:, [1, 2, 0]], (wrist - elbow)[:, [1, 2, 0]]
            lag, load = _ARM_LAG, 0.0
        else:
            upper = fore = (at["centelbow"] - at["gu"])[:, ::-1] * [-1, 1, 1]
            lag, load = 0.0, float(path.stem[-2])
        emg = {
            muscle: np.interp(time + lag, time, pooled(envelopes[:, np.isin(stored["emg_names"], channels)]))
            for muscle, channels in _ARM_CHANNELS.items()
        }
        yield Trial(_with_right_arm(time, upper, fore), emg, load)


def curl_trial(settings: Settings) -> Trial:
    time, angle, biceps = np.loadtxt(
        settings.dataset("emg/elbow_curl/curl_10lb.csv"), delimiter=",", skiprows=1
    ).T
    # The goniometer's zero is arbitrary; the lowest point is taken as nearly straight.
    return Trial(Motion(time, pose({"elbow_r": 15 + angle.max() - angle})), {"biceps_r": biceps}, _CURL_LOAD)


def _relabelled(lesson: Lesson, emg: dict[str, Array], highest: float = 1.0) -> Lesson:
    """The lesson with EMG for labels, scaled to the teacher's range; other muscles are unknown."""
    labels = np.full_like(lesson.activation, np.nan)
    for muscle, envelope in emg.items():
        column = MUSCLES.index(muscle)
        rest, peak = np.percentile(lesson.activation[:, column], [5, 95])
        peak = min(peak, highest)
        low, high = np.nanpercentile(envelope, [5, 95])
        labels[:, column] = np.clip(rest + (envelope - low) * (peak - rest) / (high - low), 0, 1)
    return lesson._replace(activation=labels)


def _lesson(trial: Trial, muscles: Sequence[str]) -> Lesson:
    time = trial.motion.time
    support = Support(np.full(len(time), float(trial.seated)), np.zeros(len(time)))
    lesson = taught(
        Take("laboratory", "laboratory", False, trial.motion, support),
        Burden(load=trial.load, load_at="hand_r"),
    )
    at = time[0] + FIRST_LABEL + np.arange(len(lesson.positions)) / RATE
    emg = {
        name: np.interp(at, time, smooth(time, values, 3.0))
        for name, values in trial.emg.items()
        if name in muscles
    }
    return _relabelled(lesson, emg)


def _swings(flexion: Array, rate: float) -> Array:
    """The frames, between samples too, at which a walker's knee is most bent."""
    peaks = find_peaks(flexion, prominence=25, distance=0.7 * rate)[0]
    before, top, after = (flexion[peaks + step] for step in (-1, 0, 1))
    return np.asarray(peaks + (before - after) / np.minimum(2 * (before - 2 * top + after), -1e-9))


def _goniometer_strides(settings: Settings, muscle: str) -> Iterator[Array]:
    for flexion, emg in _knee_trials(settings, "gait"):
        swings = _swings(flexion, _KNEE_RATE)
        frames = swings[:-1, None] + np.diff(swings)[:, None] * _STRIDE
        yield np.interp(frames, np.arange(len(emg)), pooled(emg[:, _KNEE_CHANNELS[muscle]])).mean(axis=0)


def _marker_strides(settings: Settings, muscle: str) -> Iterator[Array]:
    """In each of these trials the right knee is seen for one stride."""
    for path in sorted(settings.dataset("emg/gait").glob("uwa_fastwalking*.npz")):
        stored, flexion = read_arrays(path), knee_flexion(to_body(read_motion(path)).positions)[:, 1]
        first, last = (
            half[np.argmax(flexion[half])] for half in np.array_split(np.flatnonzero(flexion >= 0), 2)
        )
        emg = pooled(stored["emg_envelope"][:, np.isin(stored["emg_names"], _MARKER_CHANNELS[muscle])])
        yield np.interp(first + (last - first) * _STRIDE, np.arange(len(emg)), emg)


def stride_emg(settings: Settings) -> dict[str, Array]:
    """Mean EMG over a stride, from one swing's greatest knee flexion to the next.

    The two laboratories weigh the same, since they disagree on timing by nearly a tenth of a stride.
    """
    sources = (_goniometer_strides, _marker_strides)
    return {
        muscle: np.mean([np.mean(list(strides(settings, muscle)), axis=0) for strides in sources], axis=0)
        for muscle in _KNEE_CHANNELS
    }


def _walking_lessons(settings: Settings, teacher: Sequence[Lesson]) -> Iterator[Lesson]:
    """Captured walks, labelled with the measured stride by the phase of each knee."""
    stride = stride_emg(settings)
    for lesson in teacher:
        if not lesson.name.endswith((": walk", ": walking")) or lesson.factors[1:].any():
            continue
        emg: dict[str, Array] = {}
        frames = np.arange(len(lesson.positions))
        for side, flexion in zip("lr", knee_flexion(lesson.positions).T, strict=True):
            swings = _swings(flexion, RATE)
            if len(swings) > 1 and np.diff(swings).max() < 1.7 * RATE:
                swings = np.r_[2 * swings[0] - swings[1], swings, 2 * swings[-1] - swings[-2]]
                phase = np.interp(frames, swings, np.arange(len(swings)), left=np.nan, right=np.nan) % 1
                emg |= {
                    f"{muscle}_{side}": np.interp(phase, _STRIDE, curve) for muscle, curve in stride.items()
                }
        if emg:
            yield _relabelled(lesson, emg, _WALKING_PEAK)


def laboratory_lessons(settings: Settings, teacher: Sequence[Lesson]) -> list[Lesson]:
    """Half of the draws are of walking, a quarter of the knee and a quarter of the arm."""
    kinds = (
        (0.5, list(_walking_lessons(settings, teacher))),
        (0.25, [_lesson(trial, list(trial.emg)) for trial in knee_trials(settings)]),
        (0.15, [_lesson(trial, ("biceps_r", "latissimus_r")) for trial in arm_trials(settings)]),
        (0.1, [_lesson(curl_trial(settings), ("biceps_r",))]),
    )
    return [lesson._replace(weight=share / len(lessons)) for share, lessons in kinds for lesson in lessons]
