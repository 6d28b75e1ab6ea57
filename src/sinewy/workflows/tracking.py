"""A video's motion, tracked once and then taken from the cache."""

import hashlib
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from sinewy.core.errors import SinewyError
from sinewy.core.files import atomic
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.io.npz import read_npz, write_npz
from sinewy.runtime.assets import cache_folder
from sinewy.runtime.models import weights_path
from sinewy.version import __version__

_TRACKER = ("pose/*.py", "kinematics/*.py", "core/picture.py", "io/video.py", "workflows/video_pass.py")

track_folder: ContextVar[Path | None] = ContextVar("track_folder", default=None)
"""Where tracks are kept instead of the user's cache, for a caller that cleans up after itself."""


def _cache_path(video: Path, reading: Reading) -> Path:
    """Named by the video's content, the options, and the tracker's own code and weights."""
    with video.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    code = sorted(path for pattern in _TRACKER for path in Path(__file__).parents[1].glob(pattern))
    for part in (*code, weights_path("lift.onnx")):
        digest.update(part.read_bytes())
    digest.update(repr((__version__, reading.person or 1, reading.mirrored, reading.height)).encode())
    return (track_folder.get() or cache_folder() / "tracks") / f"{digest.hexdigest()[:32]}.npz"


def track_video(video: Path, reading: Reading) -> Motion:
    """One person's 3D motion in every frame of a video."""
    cached = _cache_path(video, reading)
    with suppress(OSError, SinewyError):
        return read_npz(cached)
    from sinewy.workflows.video_pass import track_afresh

    motion = track_afresh(video, reading)
    with suppress(OSError), atomic(cached) as draft:
        write_npz(draft, motion)
    return motion
