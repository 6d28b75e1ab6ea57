"""A video in, a motion out."""

from pathlib import Path

from sinewy.core.motion import Motion
from sinewy.core.reading import AS_RECORDED, Reading
from sinewy.core.types import Paths
from sinewy.io.formats import MOTION_WRITERS
from sinewy.kinematics.geometry import USUAL_HEIGHT
from sinewy.workflows.load import Source, load_motion, video_of
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs


def track_pose(source: Source, outputs: Paths = (), *, reading: Reading = AS_RECORDED) -> Motion:
    """Track one person through a video.

    Args:
        outputs: motion files to write, or an `.mp4` of the skeleton over the video.

    Returns:
        `positions` (frames, 20 joints, 3) in metres with Y up and the floor at 0, `pixels` and
        `confidence`, for every frame. Frames and joints that were not seen are NaN.
    """
    planned = plan_outputs(outputs, [*MOTION_WRITERS, ".mp4"], [source])
    motion = load_motion(source, reading=reading, need_3d=True)
    motion = motion.noting(frames=len(motion), duration_s=round(motion.duration, 3))
    if reading.height is None and video_of(source):
        motion = motion.noting(
            notes=[f"Distances assume a person {USUAL_HEIGHT} m tall; --height gives true scale."]
        )

    def overlay(path: Path) -> None:
        from sinewy.render.movie import write_movie

        write_movie(path, motion, video_of(source))

    return motion.noting(**write_outputs(planned, {**bind(MOTION_WRITERS, motion), ".mp4": overlay}))
