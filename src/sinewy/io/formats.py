"""Which module reads or writes which file."""

from collections.abc import Callable
from pathlib import Path

from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.io.csv import table_points, write_channels, write_points
from sinewy.io.devices import Export, understand
from sinewy.io.logs import Log, table_log
from sinewy.io.npz import read_numpy, read_numpy_channels, write_npz
from sinewy.io.points import Points, as_motion
from sinewy.io.sheet import read_sheet
from sinewy.io.storage import with_opensim_units, write_storage
from sinewy.io.trc import read_trc, write_trc

VIDEO_EXTENSIONS = (
    *(".mp4", ".mov", ".m4v", ".3gp", ".mkv", ".webm", ".avi", ".gif"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".wmv"),
)
MOTION_READERS: dict[str, Callable[[Path, Reading], Motion | Points]] = {
    ".npz": read_numpy,
    ".npy": read_numpy,
    ".trc": read_trc,
}
SIGNAL_READERS: dict[str, Callable[[Path, Reading], Signal]] = {".npz": read_numpy_channels}
MOTION_WRITERS: dict[str, Callable[[Path, Motion], None]] = {
    ".npz": write_npz,
    ".trc": write_trc,
    ".csv": write_points,
}
SIGNAL_WRITERS: dict[str, Callable[[Path, Signal], None]] = {
    ".csv": write_channels,
    ".sto": write_storage,
    ".mot": write_storage,
}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_EXTENSIONS


def _table(path: Path) -> Export:
    return understand(with_opensim_units(read_sheet(path)))


def read_motion(path: Path, reading: Reading = AS_RECORDED) -> Motion:
    """A motion file with the joints or markers that it names."""
    if reader := MOTION_READERS.get(path.suffix.lower()):
        points = reader(path, reading)
    else:
        export = _table(path)
        points = table_points(export.sheet, reading, export.rate)
    return points if isinstance(points, Motion) else as_motion(points, path.name, reading)


def read_log(path: Path, reading: Reading = AS_RECORDED, default_rate: float | None = None) -> Log:
    """A file's channels and columns of text, one frame for each row of data."""
    if reader := SIGNAL_READERS.get(path.suffix.lower()):
        return Log(reader(path, reading))
    return table_log(_table(path), reading, default_rate)


def read_signal(path: Path, reading: Reading = AS_RECORDED) -> Signal:
    """A file's channels: a table, a serial log, a device's export, or a C3D's analogs."""
    return read_log(path, reading).signal
