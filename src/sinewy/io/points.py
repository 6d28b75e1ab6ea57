"""Points as a file gives them, and what their readers and writers share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.kinematics.filters import resample
from sinewy.kinematics.mapping import JointMap


class NoPointsError(SinewyError):
    """The file was read, and holds something other than positions."""


@dataclass(frozen=True)
class Points:
    """(frames, points, 2 or 3) positions in a file's own axes. `unit` and `up` are what it claims."""

    format: str
    time: Array
    positions: Array
    names: Sequence[str]
    unit: str | None = None
    up: str | None = None
    confidence: Array | None = None
    notes: list[str] = field(default_factory=list)
    person_chosen: bool = False


def joint_map(reading: Reading) -> JointMap:
    """`knee_l=LKNE+LKNM,...`, or a file with one such entry on each line."""
    text = reading.map or ""
    if text and "=" not in text:
        limits.check_file(Path(text), limits.LINE_BYTES)
        text = re.sub("#.*", "", Path(text).read_text("utf-8-sig", errors="replace"))
    entries = [entry.partition("=") for entry in re.split(r"[,;\n]", text) if entry.strip()]
    if broken := [joint for joint, _, points in entries if not points.strip()]:
        raise SinewyError(f"--map has {broken[0].strip()[:40]!r}, not joint=MARKER or joint=MARKER+MARKER")
    return {joint.strip().lower(): [p.strip() for p in points.split("+")] for joint, _, points in entries}


def check_size(frames: float, points: int, name: str) -> None:
    limits.within(limits.FRAMES, frames, "frames", name)
    limits.within(limits.POINTS, points, "points", name)
    limits.within(limits.VALUES, frames * points * 3, "values", name)


def check_person(people: int, reading: Reading, name: str) -> None:
    if (reading.person or 1) > people:
        raise SinewyError(f"--person {reading.person}, but {name} shows only {people}")


def moved_clock(motion: Motion, written_start: float) -> str | None:
    """The remark on a file whose first frame could not have the motion's time."""
    if abs(motion.time[0] - written_start) < 1e-3:
        return None
    start, written = (f"{round(time, 3):.10g} s" for time in (motion.time[0], written_start))
    return f"starts at {written}, since it cannot hold the recording's {start}"


def evenly_timed(motion: Motion, kind: str) -> Motion:
    """A 3D motion at an even rate, for formats that have no timestamps."""
    if motion.dims != 3 or motion.unit != "m":
        raise SinewyError(f"{kind} holds 3D points, and this motion is 2D; estimate its depth with --lift")
    even = np.linspace(motion.time[0], motion.time[-1], len(motion))
    if len(motion) < 3 or np.abs(motion.time - even).max() < 0.05 / motion.rate:
        return replace(motion, time=even)
    check_size(motion.duration * motion.rate, motion.positions.shape[1], f"the {kind} file")
    return Motion(*resample(motion.time, motion.positions, motion.rate), motion.skeleton)
