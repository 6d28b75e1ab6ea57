"""Videos of a motion: the person with their skeleton, and panels beside them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sinewy.core import progress
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.io.video import Video, write_video
from sinewy.kinematics.filters import interpolate
from sinewy.kinematics.geometry import finite_mean
from sinewy.render.overlay import draw_skeleton

HEIGHT = 720
_RATE = 30
Panel = Callable[[float], Array]
"""Seconds in, a (HEIGHT, width, 3) picture out. Widths are even."""


class Scene(NamedTuple):
    """One frame: seconds, the RGB picture, and the (joints, 2) pixels of the person in it."""

    time: float
    picture: Array
    points: Array


def scenes(motion: Motion, video: Path | None, height: int = HEIGHT, rate: float = _RATE) -> Iterator[Scene]:
    """The video's own frames, at most about `rate` a second; without a video, a blank stage."""
    if video is None or motion.pixels is None:
        yield from _staged(motion, height, rate)
        return
    with Video(video) as source:
        size = 2 * max(1, round(height * source.size[0] / source.size[1] / 2)), height
        for time, picture in source.frames(size, rate):
            frame = min(int(np.searchsorted(motion.time, time - 1e-6)), len(motion) - 1)
            yield Scene(time, picture, motion.pixels[frame] * size / source.size)


def _staged(motion: Motion, height: int, rate: float) -> Iterator[Scene]:
    """The motion from the front and a little to the side, with the view following the body."""
    times = motion.time[0] + np.arange(int(motion.duration * rate) + 1) / rate
    points = (
        interpolate(motion.time, motion.y_up, times) @ np.array([[0.87, 0], [0, -1], [0.5, 0]])[: motion.dims]
    )
    points[..., 0] -= finite_mean(points[..., :1], axis=1)
    top, bottom = np.nanpercentile(points[..., 1], [0.1, 99.9])
    blank = np.full((height, height * 3 // 8 * 2, 3), 243, np.uint8)
    points = (points - [0, (top + bottom) / 2]) * 0.8 * height / (bottom - top) + [
        blank.shape[1] / 2,
        height / 2,
    ]
    for time, frame in zip(times, points, strict=True):
        yield Scene(time, blank, frame)


def write_frames(
    path: Path,
    motion: Motion,
    frames: Iterable[tuple[float, Array]],
    *,
    slow: float = 1.0,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Write (seconds on the motion's clock, picture) as an MP4 that lasts `slow` times as long."""

    def timed() -> Iterator[tuple[float, Array]]:
        for time, picture in frames:
            progress.report("Drawing", (time - motion.time[0]) / (motion.duration or 1))
            yield (time - motion.time[0]) * slow, picture

    write_video(path, timed(), metadata=metadata)


def write_movie(
    path: Path,
    motion: Motion,
    video: Path | None,
    *panels: Panel,
    slow: float = 1.0,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """The person with their skeleton, and to the right of them each panel."""
    frames = (
        (time, np.hstack([draw_skeleton(picture, points), *(panel(time) for panel in panels)]))
        for time, picture, points in scenes(motion, video, rate=_RATE * slow)
    )
    write_frames(path, motion, frames, slow=slow, metadata=metadata)
