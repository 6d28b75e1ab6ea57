"""Any recording as a Motion."""

from pathlib import Path

from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.summary import provenance
from sinewy.core.types import PathLike
from sinewy.io.formats import is_video, read_motion
from sinewy.kinematics.mapping import to_body
from sinewy.kinematics.quality import tracking_quality

Source = PathLike | Motion


def video_of(source: Source) -> Path | None:
    """The source's path, if it is a video."""
    return Path(source) if not isinstance(source, Motion) and is_video(Path(source)) else None


def load_motion(source: Source, *, reading: Reading = AS_RECORDED) -> Motion:
    """A video (tracked, or taken from the cache), a motion file or a Motion, on the BODY skeleton."""
    if video := video_of(source):
        from sinewy.workflows.tracking import track_video

        motion = track_video(video, reading)
    else:
        motion = to_body(source if isinstance(source, Motion) else read_motion(Path(source), reading))
    return motion.noting(quality=tracking_quality(motion), provenance=provenance())
