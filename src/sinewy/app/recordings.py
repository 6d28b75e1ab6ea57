"""A recording on the page: how it is named, and the person with their skeleton."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sinewy.app.wire import MOST_FRAMES, curve, thinned
from sinewy.app.workspace import Workspace
from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array, Summary
from sinewy.io.video import Video, write_video
from sinewy.render.movie import HEIGHT, scenes
from sinewy.render.muscle_movie import paired_scenes
from sinewy.runtime.assets import asset_path
from sinewy.workflows.load import video_of

_BONES = [(*BODY.index(parent, child), child) for parent, child in BODY.bones if child != "nose"]
_PLAYED_SIDE = 960


@dataclass(frozen=True)
class PageReading(Reading):
    """The page names no file outside its folder."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.map and "=" not in self.map:
            raise SinewyError("--map takes joint=MARKER entries here, as in knee_l=LKNE+LKNM")


AS_RECORDED = PageReading()


def demo(space: Workspace) -> Summary:
    return space.adopt(asset_path("demo clip"))


def playable(space: Workspace, *, file: str) -> Summary:
    """A copy of a video whose codec the browser lacks."""

    def write(path: Path) -> None:
        with Video(space.file(file)) as video:
            frames = video.frames(video.size_within(_PLAYED_SIDE), 30)
            write_video(path, (_reported(frame, video.duration) for frame in frames))

    return space.export("playable.mp4", write)


def _reported(frame: tuple[float, Array], duration: float) -> tuple[float, Array]:
    progress.report("Preparing the video", frame[0] / (duration or np.inf))
    return frame


def skeletons(source: Path, motion: Motion, other: Motion | None = None) -> Summary:
    """Joints as shares of the picture's sides: in the video's picture, or else on a blank stage.

    With `other`, each frame holds both bodies, seen through one camera.
    """
    bodies = [motion] if other is None else [motion, other]
    if video := video_of(source):
        time, size = motion.time, motion.summary["provenance"]["picture"]
        points = np.stack([body.pixels for body in bodies if body.pixels is not None], axis=1)
    else:
        share = min(1.0, MOST_FRAMES / 30 / (motion.duration or 1))
        staged = list(
            scenes(motion, None, HEIGHT, 30 * share)
            if other is None
            else paired_scenes(motion, other, None, HEIGHT, share)
        )
        time, size = np.array([scene.time for scene in staged]), staged[0].picture.shape[1::-1]
        points = np.array([scene.points for scene in staged])
    return {
        "filmed": video is not None,
        "size": list(size),
        "time": thinned(time),
        "points": curve(points / size),
        "joints": len(BODY.joints),
        "bones": _BONES,
    }
