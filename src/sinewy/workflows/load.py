"""Any recording as a Motion."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.summary import provenance
from sinewy.core.types import PathLike
from sinewy.io.clock import NoClockError, unused_rate
from sinewy.io.formats import is_video, read_motion
from sinewy.io.points import joint_map
from sinewy.kinematics.geometry import mirror, stature
from sinewy.kinematics.mapping import to_body
from sinewy.kinematics.quality import tracking_quality

Source = PathLike | Motion


def video_of(source: Source) -> Path | None:
    """The source's path, if it is a video."""
    return Path(source) if not isinstance(source, Motion) and is_video(Path(source)) else None


def load_motion(source: Source, *, reading: Reading = AS_RECORDED, need_3d: bool = False) -> Motion:
    """A video (tracked, or taken from the cache), a motion file or a Motion, on the BODY skeleton.

    With `need_3d`, a 2D recording is lifted to 3D metres. A Motion has been read already, so it is
    not mirrored or scaled again.
    """
    if isinstance(source, Motion):
        motion = to_body(source, joint_map(reading) if source.skeleton.name != "sinewy" else None)
    elif video := video_of(source):
        from sinewy.workflows.tracking import track_video

        motion = track_video(video, reading)
        motion = motion.noting(notes=unused_rate(motion.time, reading.rate))
    else:
        motion = _read_body(Path(source), reading)
    if need_3d and motion.dims == 2:
        from sinewy.pose.lift import lift

        motion = lift(motion, reading.height, size=reading.picture_size)
    return motion.noting(quality=tracking_quality(motion), provenance=provenance())


def _read_body(path: Path, reading: Reading) -> Motion:
    try:
        motion = to_body(read_motion(path, reading), joint_map(reading))
    except NoClockError:
        # If no rate would help, as for a mouse, say that instead.
        to_body(read_motion(path, replace(reading, rate=1000, picture="1x1")), joint_map(reading))
        raise
    if reading.mirrored:
        order = motion.skeleton.mirror_order
        across = motion.positions[..., 0]
        width = reading.picture_size[0] if reading.picture_size else np.nanmin(across) + np.nanmax(across)
        motion = replace(
            motion,
            positions=mirror(motion.positions) + ([width, 0] if motion.unit == "px" else 0),
            confidence=None if motion.confidence is None else motion.confidence[:, order],
            pixels=None if motion.pixels is None else motion.pixels[:, order],
        )
    if reading.height and motion.unit == "m":
        if not (size := np.nan_to_num(stature(motion.positions))):
            raise SinewyError(f"--height needs a trunk or a limb to measure, and {path.name} has none")
        motion = replace(motion, positions=motion.positions * (reading.height / size))
    return motion
