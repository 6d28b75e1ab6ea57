"""Videos with the muscle body."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.skeleton import BODY, Skeleton
from sinewy.core.types import Array
from sinewy.kinematics.filters import interpolate
from sinewy.kinematics.geometry import UP, frame
from sinewy.muscles.effort import Muscles, busiest_groups, label
from sinewy.muscles.names import MUSCLES, columns
from sinewy.muscles.posture import on_timestamps
from sinewy.muscles.reposing import heading
from sinewy.render.body.panel import MuscleBody, body_poses, draw_caption, scale_top
from sinewy.render.curves import LiveCurves, paired_rows
from sinewy.render.movie import HEIGHT, Panel, Scene, scenes, write_frames, write_movie
from sinewy.render.muscle_plots import PHYSICS_TAG
from sinewy.render.overlay import draw_skeleton
from sinewy.render.style import LEFT, RIGHT

_METADATA = {"comment": PHYSICS_TAG}
_FOOTNOTE = "* from physics only: all but quadriceps, hamstrings, latissimus and biceps"
_TRUE, _OTHER = RIGHT, "#56b4e9"
_QUARTER = 540  # pixels, the height of one of four panels


def body_panel(
    motion: Motion,
    activation: Signal,
    size: tuple[int, int],
    *,
    top: float,
    slow: float = 1.0,
    title: str = "",
) -> Panel:
    """The figure at any time of a motion. `top` is the activation at the dark end of the scale."""
    rate = 30 * min(slow, 4)
    times = motion.time[0] + np.arange(int(motion.duration * rate) + 1) / rate
    poses = body_poses(times, interpolate(motion.time, motion.positions, times))
    values = on_timestamps(activation.time, activation.values, times)
    body = MuscleBody(*size, top=top, reach=poses.reach, title=title, footnote=_FOOTNOTE)

    def draw(time: float) -> Array:
        index = int(np.clip(round((time - times[0]) * rate), 0, len(times) - 1))
        return body.draw(poses, index, values[index])

    return draw


def write_muscle_movie(path: Path, muscles: Muscles, video: Path | None, *, slow: float = 1.0) -> None:
    """The person with their skeleton, the muscle body, and the curves of the five busiest groups."""
    top = scale_top(muscles.values)
    rows = {
        label(group).capitalize(): [MUSCLES[at] for at in columns(group)]
        for group in busiest_groups(muscles.values, 5)
    }
    curves = LiveCurves(
        muscles, rows, (440, HEIGHT), "activation", (0, max(top, 1.03 * np.nanmax(muscles.values)))
    )
    body = body_panel(muscles.motion, muscles, (720, HEIGHT), top=top, slow=slow)
    write_movie(path, muscles.motion, video, body, curves, slow=slow, metadata=_METADATA)


def paired_scenes(
    true: Motion, other: Motion, video: Path | None, height: int, slow: float
) -> Iterator[Scene]:
    """Scenes whose points are (2, BODY joints, 2): both motions, through one camera."""
    positions = (
        np.concatenate([true.positions, other.positions], axis=1)
        if other.dims == 3
        else np.tile(true.positions, (1, 2, 1))
    )
    pixels = None
    if true.pixels is not None:
        pixels = np.concatenate(
            [true.pixels, other.positions if other.pixels is None else other.pixels], axis=1
        )
    # Most changes are forwards or back, and so a blank stage is seen from the side.
    facing = heading(true.positions)[:, 2].mean(axis=0)
    both = Motion(
        true.time, positions @ frame(facing, UP).T, Skeleton("both", 2 * BODY.joints), pixels=pixels
    )
    for scene in scenes(both, video, height, 30 * slow):
        yield scene._replace(points=scene.points.reshape(2, -1, 2))


def _overlaid(scene: Scene) -> Array:
    return draw_skeleton(draw_skeleton(scene.picture, scene.points[0], _TRUE), scene.points[1], _OTHER)


def write_edit_movie(
    path: Path,
    true: Motion,
    edited: Motion,
    before: Signal,
    after: Signal,
    video: Path | None,
    *,
    slow: float = 1.0,
) -> None:
    """Four panels: the recording over its muscles, and the recommended motion over its own."""
    top = scale_top(np.concatenate([before.values, after.values]))

    def frames() -> Iterator[tuple[float, Array]]:
        bodies: list[Panel] = []
        for scene in paired_scenes(true, edited, video, _QUARTER, slow):
            own = scene.picture.shape[1]
            width = max(own, 640)
            if not bodies:
                halves = (("Estimated muscles", true, before), ("Muscles after the edit", edited, after))
                bodies = [
                    body_panel(motion, activation, (width, _QUARTER), top=top, slow=slow, title=title)
                    for title, motion, activation in halves
                ]
                canvas = np.full((2 * _QUARTER, 2 * width, 3), 243, np.uint8)
                captions = (
                    draw_caption(("Recorded", _TRUE)),
                    draw_caption(("Recommended", LEFT), (" over recorded", _TRUE)),
                )
            picture = canvas.copy()
            above = draw_skeleton(scene.picture, scene.points[0], _TRUE), _overlaid(scene)
            for half, skeletons, caption, body in zip(
                np.hsplit(picture, 2), above, captions, bodies, strict=True
            ):
                half[:_QUARTER, (width - own) // 2 :][:, :own], half[_QUARTER:] = skeletons, body(scene.time)
                half[: len(caption), : caption.shape[1]] = caption
            yield scene.time, picture

    write_frames(path, true, frames(), slow=slow, metadata=_METADATA)


def write_reconstruction_movie(
    path: Path, decoded: Motion, true: Motion | None, emg: Signal, video: Path | None, *, slow: float = 1.0
) -> None:
    """The decoded skeleton, over the true one if there is one, beside the EMG that it came from."""
    curves = LiveCurves(
        emg, paired_rows(emg.names), (480, HEIGHT), "EMG envelope", (0, 1.05 * np.nanmax(emg.values))
    )
    if true is None or (decoded.dims == 2 and (video is None or true.pixels is None)):
        write_movie(path, decoded, None, curves, slow=slow)
        return
    caption = draw_caption(("From EMG", LEFT), (" over true", _TRUE))

    def frames() -> Iterator[tuple[float, Array]]:
        for scene in paired_scenes(true, decoded, video, HEIGHT, slow):
            picture = np.hstack([_overlaid(scene), curves(scene.time)])
            picture[: len(caption), : caption.shape[1]] = caption
            yield scene.time, picture

    write_frames(path, true, frames(), slow=slow)
