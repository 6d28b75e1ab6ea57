"""What a file holds, and how it was understood."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.skeleton import BODY
from sinewy.core.summary import extend
from sinewy.core.timeline import Timeline
from sinewy.core.types import PathLike, Paths, Summary
from sinewy.io.clock import NoClockError
from sinewy.io.formats import is_video, read_motion, read_signal
from sinewy.io.points import NoPointsError, joint_map
from sinewy.kinematics.geometry import stature
from sinewy.kinematics.mapping import to_body
from sinewy.kinematics.quality import missing_joints, tracking_quality


@dataclass(frozen=True)
class Inspection:
    summary: Summary


def span_of(recording: Timeline, timed: bool = True) -> Summary:
    """The number of frames and, if the recording is `timed`, its clock."""
    clock = {"rate_hz": recording.rate, "start_s": float(recording.time[0]), "duration_s": recording.duration}
    return {"frames": len(recording)} | {key: round(value, 6) for key, value in clock.items() if timed}


def inspect(source: PathLike, outputs: Paths = (), *, reading: Reading = AS_RECORDED) -> Inspection:
    """What a file holds and how it was understood, in `summary`. No video is tracked."""
    if outputs:
        raise SinewyError("inspect writes no files")
    path = Path(source)
    if is_video(path):
        return Inspection(_video(path))
    try:
        return Inspection(_contents(path, reading, timed=True))
    except NoClockError:
        summary = _contents(path, replace(reading, rate=1000), timed=False)
        return Inspection(extend(summary, notes=["The file has no clock, so other commands need --rate."]))


def _video(path: Path) -> Summary:
    from sinewy.io.video import Video, open_video

    with open_video(path) as container:
        width, height = Video(path, container).size
        stream = container.streams.video[0]
        return {
            "format": f"video ({stream.codec_context.name})",
            "frames": stream.frames or None,
            "rate_hz": round(float(stream.average_rate or 0), 3) or None,
            "duration_s": round((container.duration or 0) / 1e6, 3) or None,
            "picture": f"{width}x{height}",
            "sound": bool(container.streams.audio),
        }


def _contents(path: Path, reading: Reading, timed: bool) -> Summary:
    summary: Summary = {}
    signal = None
    try:
        summary = _points(
            read_motion(path, replace(reading, picture=reading.picture or "1x1")), reading, timed
        )
        if path.suffix.lower() in (".c3d", ".npz", ".mot", ".sto"):
            with suppress(SinewyError):
                signal = read_signal(path, reading)
    except NoPointsError:
        signal = read_signal(path, reading)
    if signal is None:
        return summary
    low, high, empty = (
        np.fmin.reduce(signal.values),
        np.fmax.reduce(signal.values),
        np.isnan(signal.values).mean(0),
    )
    rows = zip(
        signal.names,
        signal.units or [""] * len(low),
        low.tolist(),
        high.tolist(),
        empty.tolist(),
        strict=True,
    )
    own = (
        {"channel_rate_hz": round(signal.rate, 6)}
        if summary
        else signal.summary["source"] | span_of(signal, timed)
    )
    table = [
        dict(zip(("name", "unit", "lowest", "highest", "missing_share"), row, strict=True)) for row in rows
    ]
    return extend(summary, **own, channels=table, notes=signal.summary["notes"])


def _points(motion: Motion, reading: Reading, timed: bool) -> Summary:
    summary = {"format": "sinewy motion", "unit": motion.unit} | motion.summary.get("source", {})
    summary |= span_of(motion, timed) | {"dimensions": motion.dims, "points": list(motion.skeleton.joints)}
    summary |= {
        "missing_share": round(1 - float(motion.seen.mean()), 3),
        "notes": motion.summary.get("notes", []),
    }
    if summary["unit"] == "picture" and not reading.picture:
        summary = extend(summary, notes=["Coordinates run from 0 to 1, so other commands need --picture."])
    try:
        body = to_body(motion, joint_map(reading))
    except SinewyError as error:
        return extend(summary, person=False, notes=[f"Other commands will refuse it: {error}."])
    height = {"height_m": round(stature(body.positions), 2)} if body.unit == "m" else {}
    lacking = missing_joints(body, *BODY.joints)
    return extend(summary, person=True, **height, joints_missing=lacking, quality=tracking_quality(body))
