"""Which module reads or writes which file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.core.skeleton import BODY
from sinewy.io.bvh import read_bvh
from sinewy.io.bvh_writer import write_bvh
from sinewy.io.c3d import read_c3d, read_c3d_analogs, write_c3d
from sinewy.io.clock import unused_rate
from sinewy.io.conventions import as_motion
from sinewy.io.csv import table_points, write_channels, write_points
from sinewy.io.devices import Export, understand
from sinewy.io.keypoints import read_json, read_openpose
from sinewy.io.logs import Log, table_log
from sinewy.io.npz import read_numpy, read_numpy_channels, write_npz
from sinewy.io.points import Points
from sinewy.io.sheet import read_sheet
from sinewy.io.storage import with_opensim_units, write_storage
from sinewy.io.trc import read_trc, write_trc
from sinewy.kinematics.coordinates import coordinates, pose

VIDEO_EXTENSIONS = (
    *(".mp4", ".mov", ".m4v", ".3gp", ".mkv", ".webm", ".avi", ".gif"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".wmv"),
)
MOTION_READERS: dict[str, Callable[[Path, Reading], Motion | Points]] = {
    ".npz": read_numpy,
    ".npy": read_numpy,
    ".trc": read_trc,
    ".c3d": read_c3d,
    ".bvh": read_bvh,
    ".json": read_json,
    **dict.fromkeys((".zip", ".tar", ".gz", ".tgz"), read_openpose),
}
SIGNAL_READERS: dict[str, Callable[[Path, Reading], Signal]] = {
    ".npz": read_numpy_channels,
    ".npy": read_numpy_channels,
    ".c3d": read_c3d_analogs,
}
TABLE_EXTENSIONS = (".csv", ".tsv", ".txt", ".log", ".dat", ".sto", ".mot", ".anc", ".exp")
EXTENSIONS = {*VIDEO_EXTENSIONS, *MOTION_READERS, *TABLE_EXTENSIONS}
MOTION_WRITERS: dict[str, Callable[[Path, Motion], str | None]] = {
    ".npz": write_npz,
    ".trc": write_trc,
    ".c3d": write_c3d,
    ".bvh": write_bvh,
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


def _table_points(path: Path, reading: Reading) -> Points:
    with path.open("rb") as file:
        if b"PathFileType" in file.read(20):  # a TRC that a spreadsheet has saved under its own extension
            return read_trc(path, reading)
    export = _table(path)
    if export.format == "OpenSim":
        signal = table_log(export, reading.rate).signal
        if given := coordinates(signal):
            notes = [
                *signal.summary["notes"],
                "Joint angles were put on a body of usual size (see --height).",
            ]
            return Points("OpenSim", signal.time, pose(given), BODY.joints, "m", "y", notes=notes)
    return table_points(export.sheet, reading, export.rate)


def read_motion(path: Path, reading: Reading = AS_RECORDED) -> Motion:
    """A motion file, or OpenPose's folder, with the joints or markers that it names."""
    reader = read_openpose if path.is_dir() else MOTION_READERS.get(path.suffix.lower(), _table_points)
    with np.errstate(all="ignore"):  # Absurd numbers in a damaged file become gaps.
        read = reader(path, reading)
        if isinstance(read, Motion) and (reading.up or reading.unit):
            up = "y" if read.unit == "m" else "-y"
            read = Points("sinewy motion", read.time, read.positions, read.skeleton.joints, read.unit, up)
        motion = read if isinstance(read, Motion) else as_motion(read, path.name, reading)
    return motion.noting(notes=notes) if (notes := unused_rate(motion.time, reading.rate)) else motion


def read_log(path: Path, reading: Reading = AS_RECORDED, default_rate: float | None = None) -> Log:
    """A file's channels and columns of text, one frame for each row of data."""
    reader = SIGNAL_READERS.get(path.suffix.lower())
    if not reader and (path.is_dir() or path.suffix.lower() in (*MOTION_READERS, *VIDEO_EXTENSIONS)):
        raise SinewyError(f"{path.name} has no channels; `sinewy angles` writes a motion's joint angles")
    with np.errstate(all="ignore"):
        log = Log(reader(path, reading)) if reader else table_log(_table(path), reading.rate, default_rate)
    return replace(log, signal=log.signal.noting(notes=unused_rate(log.signal.time, reading.rate)))


def read_signal(path: Path, reading: Reading = AS_RECORDED) -> Signal:
    """A file's channels: a table, a serial log, a device's export, or a C3D's analogs."""
    return read_log(path, reading).signal
