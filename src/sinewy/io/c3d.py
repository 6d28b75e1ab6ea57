"""C3D markers and analog channels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.clock import NoClockError
from sinewy.io.logs import distinct
from sinewy.io.points import NoPointsError, Points, check_size, evenly_timed, moved_clock

# Vicon stores what its models work out as if they were markers.
_NOT_MARKERS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import c3d

    class Reader(c3d.Reader):  # type: ignore[misc]
        """Also takes what ezc3d writes for one channel, and rates such as 59.94 that divide inexactly."""

        @cached_property
        def analog_per_frame(self) -> int:
            return round(float(self.analog_rate / self.point_rate)) if self.analog_used else 0

        def _check_metadata(self) -> None:
            for key in ("ANALOG:OFFSET", "ANALOG:SCALE"):
                if (parameter := self.get(key)) and not parameter.dimensions:
                    parameter.dimensions.append(1)
            if (self.header.point_count, self.header.analog_count) != (
                self.point_used,
                self.analog_used * self.analog_per_frame,
            ):
                raise ValueError

    limits.check_file(path)
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        try:
            reader = Reader(file)
            limits.within(limits.FRAMES, reader.frame_count, "frames", path.name)
            yield reader
        except SinewyError:
            raise
        except Exception as error:  # The library fails in many ways on a damaged file.
            raise SinewyError(f"{path.name} is damaged, or is not a C3D file") from error


def _texts(reader: Any, key: str) -> list[str]:
    """A list of over 255 entries goes on in a second parameter."""
    parts = [reader.get(key + more) for more in ("", "2", "3", "4")]
    return [
        str(text).strip(" \0")
        for part in parts
        if part and part.total_bytes
        for text in np.ravel(part.string_array)
    ]


def _labels(reader: Any, group: str, count: int) -> list[str]:
    labels = _texts(reader, f"{group}:LABELS") + [""] * count
    return [label or str(index + 1) for index, label in enumerate(labels[:count])]


def _time(reader: Any, reading: Reading, count: int, per_frame: int, name: str) -> Array:
    """Time 0 is frame 1, so that a trimmed trial keeps the clock of its events and force files."""
    rate = (float(f"{reader.point_rate:.7g}") or reading.rate or 0) * per_frame
    if not 0 < rate < np.inf:
        raise NoClockError(name)
    return np.asarray((max(int(reader.first_frame) - 1, 0) * per_frame + np.arange(count)) / rate)


def _cut_short(reader: Any, frames: int, name: str) -> list[str]:
    if not frames:
        raise SinewyError(f"{name} has no frames")
    return [f"The file stops after {frames} of its {reader.frame_count} frames."] * (
        frames < int(reader.frame_count)
    )


def read_c3d(path: Path, reading: Reading) -> Points:
    with _opened(path) as reader:
        if not reader.point_used:
            raise NoPointsError(f"{path.name} has no markers")
        check_size(int(reader.frame_count), int(reader.point_used), path.name)
        frames = np.array([points for _, points, _ in reader.read_frames()])
        notes = _cut_short(reader, len(frames), path.name)
        names = _labels(reader, "POINT", frames.shape[1])
        derived = {name for kind in _NOT_MARKERS for name in _texts(reader, f"POINT:{kind}")}
        kept = [index for index, name in enumerate(names) if name not in derived]
        positions = np.where(frames[:, kept, 3:4] < 0, np.nan, frames[:, kept, :3])
        unit = next(iter(_texts(reader, "POINT:UNITS")), None)
        time = _time(reader, reading, len(frames), 1, path.name)
    return Points("C3D", time, positions, distinct([names[index] for index in kept]), unit, notes=notes)


def read_c3d_analogs(path: Path, reading: Reading) -> Signal:
    """The analog channels, at their own rate and in their own units, on the markers' clock."""
    with _opened(path) as reader:
        count, per_frame = int(reader.analog_used), int(reader.analog_per_frame)
        if not count * per_frame:
            raise SinewyError(f"{path.name} has no analog channels")
        limits.within(limits.VALUES, count * per_frame * int(reader.frame_count), "values", path.name)
        frames = [analog.T for _, _, analog in reader.read_frames()]
        summary = {"source": {"format": "C3D"}, "notes": _cut_short(reader, len(frames), path.name)}
        values, units = np.concatenate(frames), _texts(reader, "ANALOG:UNITS") + [""] * count
        time = _time(reader, reading, len(values), per_frame, path.name)
        return Signal(time, values, distinct(_labels(reader, "ANALOG", count)), tuple(units[:count]), summary)


def write_c3d(path: Path, motion: Motion) -> str | None:
    """Millimetres with Y up, at an even rate. A point that was not seen has a residual of -1."""
    import c3d

    motion = evenly_timed(motion, "C3D")
    if len(motion.skeleton.joints) > 255:
        raise SinewyError(f"C3D is written with up to 255 points, not {len(motion.skeleton.joints)}")
    rate = float(np.nan_to_num(motion.rate, nan=1.0))
    points = np.zeros((*motion.seen.shape, 5), np.float32)
    points[..., :3], points[..., 3] = np.nan_to_num(1000 * motion.positions), np.where(motion.seen, 0, -1)
    writer = c3d.Writer(point_rate=rate, point_units="mm")
    writer.set_point_labels(
        [name.encode("ascii", "replace").decode()[:64] for name in motion.skeleton.joints]
    )
    writer.set_screen_axis("+X", "+Y")
    first = round(motion.time[0] * rate) + 1
    first = first if 0 < first < 2**16 - len(motion) else 1
    writer.set_start_frame(first)
    frames = np.empty((len(motion), 2), object)
    for frame, own in zip(frames, points, strict=True):
        frame[0], frame[1] = own, np.empty((0, 0))
    with path.open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.add_frames(frames)
        writer.write(file)
    return moved_clock(motion, (first - 1) / rate)
