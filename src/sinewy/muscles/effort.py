"""Peaks, effort and repetitions: what a report says about an activation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.skeleton import spoken, without_side
from sinewy.core.summary import Table, extend
from sinewy.core.types import Array, Summary
from sinewy.kinematics.angles import joint_angles
from sinewy.kinematics.filters import clean
from sinewy.kinematics.geometry import finite_mean
from sinewy.kinematics.repetitions import Repetition, find_repetitions, leading_angle, whole
from sinewy.muscles.estimate import Activation
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY, columns

GROUPS = tuple(dict.fromkeys(map(without_side, MUSCLES)))
WORKING = 0.1
"""The peak activation from which a muscle counts as working."""
PHYSICS_NOTE = "* from physics only: no measured EMG has shaped these muscles"
DISCLAIMER = "This is an estimate from movement alone. sinewy is not a medical device."


@dataclass(frozen=True, eq=False, kw_only=True)
class Muscles(Signal):
    """The activation of MUSCLES from 0 to 1, with what it was estimated from.

    Attributes:
        low, high: (frames, MUSCLES), the uncertainty band.
        unfamiliarity: (frames,) from 0, like the movement that the model learnt from, to 1.
        angles: the motion's joint angles, of which `leading` shows the `repetitions` best.
    """

    low: Array
    high: Array
    unfamiliarity: Array
    motion: Motion
    angles: Signal
    leading: str
    repetitions: list[Repetition]

    @property
    def whole_repetitions(self) -> list[Repetition]:
        """Without a last one that the recording cuts short."""
        return whole(self.repetitions, self.time, self.angles[self.leading])

    def with_band(self) -> Signal:
        """The muscles, then each one's `_low` and `_high`, then `unfamiliarity`."""
        edges = [f"{name}_{edge}" for edge in ("low", "high") for name in self.names]
        values = np.column_stack([self.values, self.low, self.high, self.unfamiliarity])
        return Signal(self.time, values, (*self.names, *edges, "unfamiliarity"), summary=self.summary)


def label(name: str) -> str:
    """A muscle or group as a person reads it, with a star if it comes from physics only."""
    return spoken(name) + "*" * (MUSCLES[columns(name)[0]] in PHYSICS_ONLY)


def rounded(value: float, digits: int = 2) -> float | None:
    return round(float(value), digits) if np.isfinite(value) else None


def peaks(values: Array) -> Array:
    """The largest of (frames, ...) values; NaN where there are none."""
    return np.asarray(np.fmax.reduce(values, axis=0))


def efforts(time: Array, values: Array) -> Array:
    """The area under (frames, muscles) activation, in seconds at full activation. Gaps add nothing."""
    areas = (values[1:] + values[:-1]) / 2 * np.minimum(np.diff(time), 0.5)[:, None]
    return np.where(np.isfinite(values).any(axis=0), np.nansum(areas, axis=0), np.nan)


def during(time: Array, repetition: Repetition) -> slice:
    return slice(
        int(np.searchsorted(time, repetition.start)), int(np.searchsorted(time, repetition.end, "right"))
    )


def busiest_groups(values: Array, count: int) -> list[str]:
    """The groups with the most effort in (frames, MUSCLES) activation, of those that are ever known."""
    known = np.isfinite(peaks(values))
    effort = np.nansum(values, axis=0)
    seen = [group for group in GROUPS if known[columns(group)].any()]
    return sorted(seen, key=lambda group: -effort[columns(group)].max())[:count]


def analyse(motion: Motion, activation: Activation) -> Muscles:
    """The activation with its repetitions, and headline figures in its summary."""
    angles = joint_angles(clean(motion))
    leading = leading_angle(angles)
    repetitions = find_repetitions(angles.time, angles[leading])
    values = activation.values.values
    peak = peaks(values)
    lifting = repetitions and leading.startswith(("elbow", "shoulder"))
    unloaded = lifting and not activation.summary["provenance"]["load_kg"]
    notes = ["No weight in the hands was assumed; if there was one, give it with --load."] if unloaded else []
    if whole(repetitions, angles.time, angles[leading]) != repetitions:
        notes.append("The recording ends before its last repetition does.")
    headline: Summary = {
        "duration_s": round(motion.duration, 2),
        "repetitions": len(repetitions),
        "hardest_working": [
            group for group in busiest_groups(values, 3) if peaks(peak[columns(group)]) >= WORKING
        ],
        "peak": {name: rounded(value) for name, value in zip(MUSCLES, peak, strict=True)},
    }
    return Muscles(
        motion.time,
        values,
        MUSCLES,
        summary=extend(extend(headline, **activation.summary), notes=notes),
        low=activation.low.values,
        high=activation.high.values,
        unfamiliarity=activation.unfamiliarity,
        motion=motion,
        angles=angles,
        leading=leading,
        repetitions=repetitions,
    )


def muscle_table(muscles: Muscles) -> Table:
    """Each muscle's peak, with its band, and its mean and effort; hardest working first."""
    values, frames = muscles.values, np.nan_to_num(muscles.values).argmax(axis=0)
    peak, low, high = (curve[frames, np.arange(len(frames))] for curve in (values, muscles.low, muscles.high))
    mean, effort = finite_mean(values), efforts(muscles.time, values)
    rows = [
        {
            "muscle": label(MUSCLES[column]),
            "peak": rounded(peak[column]),
            "likely range": f"{low[column]:.2f} to {high[column]:.2f}",
            "at (s)": rounded(muscles.time[frames[column]], 1),
            "mean": rounded(mean[column]),
            "effort (s)": rounded(effort[column]),
        }
        for group in busiest_groups(values, len(GROUPS))
        for column in columns(group)
        if np.isfinite(mean[column])
    ]
    return Table(
        "Peak and effort",
        rows,
        "Effort is the area under the curve: the seconds it would take at full activation.",
    )


def repetition_table(muscles: Muscles, groups: Sequence[str] = ()) -> Table:
    """Each repetition's timing and range, and the peaks of some groups: by default the three busiest."""
    shown = [column for group in groups or busiest_groups(muscles.values, 3) for column in columns(group)]
    rows = []
    for number, repetition in enumerate(muscles.repetitions, start=1):
        frames = during(muscles.time, repetition)
        peak = peaks(muscles.values[frames])
        rows.append(
            {
                "repetition": number,
                "start (s)": rounded(repetition.start, 1),
                "duration (s)": rounded(repetition.end - repetition.start, 1),
                "range (°)": round(float(np.ptp(muscles.angles[muscles.leading][frames]))),
            }
            | {label(MUSCLES[column]): rounded(peak[column]) for column in shown}
        )
    angle = without_side(muscles.leading).replace("_", " ")
    return Table("Repetitions", rows, f"The range is of {angle}, and the muscles' figures are peaks.")
