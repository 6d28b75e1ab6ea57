"""Fitting a sleeve to known angles, from a column of its log or from a video."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.summary import provenance
from sinewy.core.timeline import climbs
from sinewy.core.types import Array, PathLike, Paths, Summary
from sinewy.kinematics.filters import interpolate, smooth
from sinewy.sensors.fit import fit_model
from sinewy.sensors.recording import Recording, prepare
from sinewy.sensors.sleeve import MOST_CHANNELS, Sleeve, fit_channels
from sinewy.workflows.outputs import plan_outputs, write_outputs
from sinewy.workflows.sleeve_files import (
    LogSource,
    Names,
    as_names,
    paper_method,
    read_wearings,
    write_sleeve,
)
from sinewy.workflows.sleeve_summary import health_notes, mean_error


def fit_sleeve(
    logs: LogSource | Sequence[LogSource],
    outputs: Paths = (),
    *,
    channels: Names | None = None,
    angle: str = "angle",
    group: str | None = None,
    rate: float | None = None,
    video: PathLike | Motion | None = None,
    joint: str | None = None,
    offset: float | None = None,
    reading: Reading = AS_RECORDED,
    method: str = "default",
    seed: int = 0,
) -> Sleeve:
    """Fit a sleeve model, and write it to each `.sleeve` output.

    Args:
        logs: one or more, each a wearing of the sleeve.
        channels: the sensors' columns. Default: every column that moves like a sensor.
        angle: the column of known angles, in degrees, in any convention.
        group: a column that names the recordings within a log.
        rate: rows a second, for logs with no usable clock.
        video: a video or motion of the log's movement, whose `joint` (such as `elbow_r`) gives the angles.
        offset: seconds to add to the log's time to get the video's. Default: found by cross-correlation.
        reading: how to read the video.
        method: `default`, or `paper`, which needs PyTorch.
    """
    sources = [logs] if isinstance(logs, str | os.PathLike | Signal) else list(logs)
    planned = plan_outputs(outputs, (".sleeve",), [*sources, video])
    if method not in ("default", "paper") or seed < 0:
        raise SinewyError("--method is default or paper" if seed >= 0 else "--seed cannot be negative")
    if (video is None) != (joint is None) or (video is None and offset is not None):
        raise SinewyError("--video and --joint go together, and --offset needs both")
    fit = paper_method().fit_paper if method == "paper" else fit_model
    wearings = [each for source in sources for each in read_wearings(source, rate=rate, group=group).items()]
    if not wearings or (video is not None and len(wearings) > 1):
        raise SinewyError("--video labels one recording" if wearings else "give a log to fit to")

    first = wearings[0][1]
    chosen = None if channels is None else first.select(*as_names(channels)).names
    if video is None:
        (angle,) = first.select(angle).names
    columns = [name for name in first.names if name.casefold() != angle.strip().casefold()]
    if columns and columns[0].isdigit() and climbs(first[columns[0]]) and columns[0] not in (chosen or ()):
        del columns[0]  # a timer, which later logs may or may not have
    names = chosen or _sensors(first, columns, group)
    if not set(names) <= set(columns):
        raise SinewyError(f"{angle} holds the known angles, so it cannot be a channel too")
    if len(names) > MOST_CHANNELS:
        raise SinewyError(f"there are {len(names)} channels; choose up to {MOST_CHANNELS} with --channels")
    recordings = [prepare(replace(log.select(*names), names=names)) for _, log in wearings]
    synchrony: Summary = {}
    if video is not None and joint is not None:
        known, synchrony = _video_labels(recordings[0], video, joint, offset, reading)
        labels = [known]
    else:
        labels = [log[angle] for _, log in wearings]

    model, usable = fit_channels(list(zip(recordings, labels, strict=True)), names, partial(fit, seed=seed))
    kept = tuple(name for name, used in zip(names, usable, strict=True) if used)
    sleeve = Sleeve(model, kept, tuple(columns), angle, first.rate)
    error = _own_error(sleeve, [log for _, log in wearings], labels)
    notes = [note for _, log in wearings for note in log.summary.get("notes", ())]
    for (name, _), recording in zip(wearings, recordings, strict=True):
        notes += health_notes(recording, recording.doubt, name)
    notes += [
        f"{name} is not in the model: no recording has usable readings of it."
        for name in names
        if name not in kept
    ]
    summary = {
        "channels": list(kept),
        "recordings": len(wearings),
        "labelled_range_deg": sorted([model.axes.straight, model.axes.straight + model.axes.travel]),
        "error_on_own_labels_deg": error,
        **synchrony,
        "left_out": {name: fault for each in recordings for name, fault in each.faults.items()},
        "quality": {"trusted": not any(each.doubt for each in recordings)},
        "provenance": provenance(method=method, seed=seed, joint=joint),
        "notes": list(dict.fromkeys(notes)),
    }
    sleeve = replace(sleeve, summary=summary)
    write_outputs(planned, {".sleeve": partial(write_sleeve, sleeve=sleeve)})
    return sleeve


def _sensors(log: Signal, columns: list[str], group: str | None) -> tuple[str, ...]:
    """The columns that go up and down among many values, unlike a counter or a tag."""

    def moves(values: Array) -> bool:
        steps = np.diff(values[np.isfinite(values)])
        return bool(min(np.sum(steps > 0), np.sum(steps < 0)) > max(5, 0.02 * np.count_nonzero(steps)))

    found = tuple(
        name for name in columns if name != group and moves(log[name]) and len(np.unique(log[name])) > 5
    )
    if not found:
        raise SinewyError(
            f"no column moves like a sensor; choose among {', '.join(log.names)} with --channels"
        )
    return found


def _own_error(sleeve: Sleeve, logs: list[Signal], labels: list[Array]) -> float | None:
    estimates = np.concatenate([sleeve.angles(sleeve.prepare(log.select(*sleeve.channels))) for log in logs])
    known = np.concatenate(labels)
    error, guess = mean_error(estimates, known), mean_error(np.nanmedian(known) + 0 * estimates, known)
    if error is not None and guess is not None and error > 0.85 * guess:
        raise SinewyError(
            f"the readings do not follow the known angles (they miss by {error:.0f}°); "
            "check the columns, and that both were recorded together"
        )
    return error


def _video_labels(
    recording: Recording, video: PathLike | Motion, joint: str, offset: float | None, reading: Reading
) -> tuple[Array, Summary]:
    from sinewy.kinematics.angles import joint_angles
    from sinewy.sensors.align import align
    from sinewy.workflows.load import load_motion

    angles = joint_angles(load_motion(video, reading=reading))
    short = {name.replace("_flexion", "").replace("_dorsiflexion", ""): name for name in angles.names}
    name = short.get(joint.strip().lower(), joint.strip().lower())
    if name not in angles.names:
        raise SinewyError(f"--joint is one of {', '.join(short)}, not {joint!r}")
    if np.isfinite(angles[name]).sum() < 10:
        raise SinewyError(f"the video does not show {joint}")
    seen, match = smooth(angles.time, angles[name], 5.0), None
    if offset is None:
        offset, match = align(recording, angles.time, seen)
    labels = interpolate(angles.time, seen, recording.time + offset)
    return labels, {"video_offset_s": offset, "video_match": match}
