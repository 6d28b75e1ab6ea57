"""Which module reads or writes which file."""

from collections.abc import Callable
from pathlib import Path

from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.signal import Signal
from sinewy.io.npz import read_npz, write_npz

VIDEO_EXTENSIONS = (
    *(".mp4", ".mov", ".m4v", ".3gp", ".mkv", ".webm", ".avi", ".gif"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".wmv"),
)
MOTION_WRITERS: dict[str, Callable[[Path, Motion], None]] = {".npz": write_npz}
SIGNAL_WRITERS: dict[str, Callable[[Path, Signal], None]] = {}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_EXTENSIONS


def read_motion(path: Path, reading: Reading = AS_RECORDED) -> Motion:
    """A motion file with the joints or markers that it names."""
    return read_npz(path)
