"""An EMG file's envelopes, on a recording's clock."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.summary import extend, provenance
from sinewy.core.types import Array, PathLike
from sinewy.io.formats import read_signal
from sinewy.muscles.emg import envelopes
from sinewy.muscles.emg_channels import emg_channels
from sinewy.muscles.emg_options import Alignment, EmgReading
from sinewy.muscles.emg_sync import Sync, find_sync
from sinewy.muscles.estimate import estimate
from sinewy.workflows.load import Source, load_motion, video_of

Emg = PathLike | Signal


class Recording:
    """What the EMG is aligned to. A video is tracked only if its motion is needed, and decoded only once."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self.source, self.video, self._reading = source, video_of(source), reading

    @cached_property
    def motion(self) -> Motion:
        return load_motion(self.source, reading=self._reading, need_3d=True)

    @cached_property
    def frames(self) -> Array:
        """Seconds of each frame."""
        if self.video is None or "motion" in vars(self):
            return self.motion.time
        from sinewy.io.video import Video

        with Video(self.video) as opened:
            for _ in opened.frames((2, 2), most_per_second=0.01):
                pass
            return np.array(opened.times)


class _Placed(NamedTuple):
    sync: Sync
    method: str
    note: str = ""


def load_envelopes(emg: Emg, how: EmgReading) -> Signal:
    """The envelopes of a file's or a Signal's EMG channels, on its own clock."""
    log = emg if isinstance(emg, Signal) else read_signal(Path(emg), Reading(rate=how.emg_rate))
    return envelopes(emg_channels(log, how.renamed), mains=how.mains)


def _instant(text: str) -> float:
    """Seconds, from a number or an ISO date and time. One with no zone is local."""
    try:
        return (
            float(text) if text.replace(".", "", 1).isdecimal() else datetime.fromisoformat(text).timestamp()
        )
    except ValueError as error:
        raise SinewyError(f"{text!r} is not a start time such as 2025-03-01T10:00:00.250") from error


def _video_start(video: Path) -> float | None:
    from sinewy.io.video import open_video

    with open_video(video) as container:
        tags = container.metadata
    # An iPhone's own tag survives exporting, which resets the other.
    stamp = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time")
    return _instant(stamp) if stamp else None


def _by_movement(emg: Signal, recording: Recording) -> _Placed:
    return _Placed(find_sync(emg, estimate(recording.motion).values), "cross-correlation")


def _by_coarse_clock(offset: float, emg: Signal, recording: Recording) -> _Placed:
    """Most cameras stamp whole seconds, and some the end. A clear match of the movement corrects that."""
    with suppress(SinewyError):
        matched = _by_movement(emg, recording)
        gap, length = matched.sync.offset - offset, recording.frames[-1]
        if (matched.sync.match or 0) > 0.7 and abs(gap) > 0.2 and min(abs(gap), abs(gap - length)) < 2:
            return matched._replace(
                note=f"The movement shows that the video's timestamp is {gap:+.2f} s off."
            )
    note = "The video's start is stamped in whole seconds; --video-start or --by-movement may be more exact."
    return _Placed(Sync(offset), "timestamps", note)


def _by_clocks(emg: Signal, recording: Recording, alignment: Alignment) -> _Placed | None:
    """What both start times give, if they are known."""
    emg_zero = (
        _instant(alignment.emg_start) - emg.time[0] if alignment.emg_start else emg.summary.get("started")
    )
    video, zero = recording.video, None
    if alignment.video_start:
        zero = _instant(alignment.video_start) - recording.frames[0]
    elif emg_zero is not None:
        zero = _video_start(video) if video else recording.motion.summary.get("started")
        if video and zero is not None and zero % 1 == 0:
            return _by_coarse_clock(emg_zero - zero, emg, recording)
    if emg_zero is not None and zero is not None:
        return _Placed(Sync(emg_zero - zero), "timestamps")
    if alignment.emg_start or alignment.video_start:
        lacking = "--emg-start" if emg_zero is None else "--video-start"
        raise SinewyError(f"the other file does not say when it started; give {lacking} too")
    return None


def _share_a_clock(measured: Signal, emg: Emg, recording: Recording) -> bool:
    """Whether both come from one file, or the EMG has a row for each frame."""
    source = recording.source
    if not isinstance(emg, Signal) and not isinstance(source, Motion) and Path(emg).samefile(source):
        return True
    if recording.video:
        from sinewy.io.video import Video

        with Video(recording.video) as opened:
            if measured.rate > 2 * opened.rate:
                return False
    frames = recording.frames
    return len(measured) == len(frames) and np.allclose(measured.time, frames, rtol=0, atol=1e-3)


def on_recordings_clock(measured: Signal, emg: Emg, recording: Recording, alignment: Alignment) -> Signal:
    """The `measured` envelopes of `emg` at their own rate, on the recording's clock."""
    if alignment.offset is not None:
        placed = _Placed(Sync(alignment.offset), "given offset")
    elif alignment.by_movement:
        placed = _by_movement(measured, recording)
    elif clocks := _by_clocks(measured, recording, alignment):
        placed = clocks
    elif _share_a_clock(measured, emg, recording):
        placed = _Placed(Sync(0.0), "shared clock")
    else:
        placed = _by_movement(measured, recording)

    sync, method, note = placed
    time, frames = sync.place(measured.time), recording.frames
    overlap = min(time[-1], frames[-1]) - max(time[0], frames[0])
    if not overlap > 0:
        raise SinewyError(
            f"by {method}, the EMG starts {time[0] - frames[0]:+.1f} s from the recording "
            "and they never overlap; check the clocks and time zones, or use --by-movement"
        )
    summary = {
        "aligned_by": method,
        "offset_s": round(sync.offset, 4),
        "drift_ppm": round(1e6 * sync.drift) if sync.drift else None,
        "quality": {"overlap_s": round(float(overlap), 2), "match_r": sync.match and round(sync.match, 2)},
        "provenance": provenance(),
        "notes": measured.summary["notes"],
    }
    return replace(measured, time=time, summary=extend(summary, notes=[note] if note else []))
