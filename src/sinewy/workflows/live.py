"""Muscles from a camera, as the person moves."""

import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import Event

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Array, PathLike, Paths
from sinewy.io.camera import Camera, Replay, Shot
from sinewy.io.formats import MOTION_WRITERS
from sinewy.muscles.names import MUSCLES
from sinewy.pose.follower import Follower
from sinewy.workflows.live_feed import Feed
from sinewy.workflows.live_recording import Recorder, film
from sinewy.workflows.live_window import Window
from sinewy.workflows.muscles import estimator
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs

LONGEST_HOURS = 3
SETTLING = 0.1
"""Seconds by which the activation trails the picture, since an estimate needs to see what came next."""
_PREVIEW_SIDE = 640


@dataclass(frozen=True, eq=False)
class Moment:
    """One frame of a live view.

    Attributes:
        time: seconds from the first frame.
        arrived: the `time.time()` at which the frame left the camera.
        picture: (height, width, 3) RGB, 640 pixels on its longer side at most.
        motion, muscles: the last few seconds, up to this frame; None while nobody is in view.
        points: (BODY joints, 2) pixels in `picture`.
    """

    time: float
    arrived: float
    picture: Array
    motion: Motion | None = None
    muscles: Signal | None = None
    points: Array | None = None

    @property
    def activation(self) -> Array:
        """(MUSCLES,) from 0 to 1, SETTLING seconds before this frame; NaN where unknown."""
        if self.muscles is None:
            return np.full(len(MUSCLES), np.nan)
        return np.array(
            [np.interp(self.time - SETTLING, self.muscles.time, curve) for curve in self.muscles.values.T]
        )


def recording_name() -> Path:
    """A new name in the current folder, without an extension, for a recording that was given none."""
    return Path(f"live-{datetime.now():%Y%m%d-%H%M%S}")


def live_muscles(
    camera: int | PathLike = 1,
    outputs: Paths = (),
    *,
    show: Callable[[Moment], object] | None = None,
    stop: Event | None = None,
    seconds: float | None = None,
    mass: float | None = None,
    load: float = 0.0,
    load_at: str = "hands",
    profile: PathLike | None = None,
    height: float | None = None,
    mirrored: bool = False,
) -> Motion:
    """Estimate muscles from a camera until `stop` is set, `seconds` have passed or Ctrl-C is pressed.

    Frames that arrive while another is being worked on are dropped. The options from `mass` on are those
    of `estimate_muscles` and `Reading`.

    Args:
        camera: its number, from 1, or a video to play at its own pace.
        outputs: motion files, and at most one `.mp4` of the camera's picture.
        show: called with each `Moment`.

    Returns:
        The recording, as the other functions take it.
    """
    planned = plan_outputs(outputs, (*MOTION_WRITERS, ".mp4"), [camera, profile])
    films = [path for path in planned if path.suffix.lower() == ".mp4"]
    if len(films) > 1:
        raise SinewyError("the camera's picture goes to one .mp4, not several")
    if seconds is not None and not 0 < seconds <= 3600 * LONGEST_HOURS:
        raise SinewyError(f"--seconds is above 0 and at most {3600 * LONGEST_HOURS}, not {seconds:g}")
    reading, stop = Reading(mirrored=mirrored, height=height), stop or Event()
    encode = estimator(mass, load, load_at, profile)
    for path in planned:
        path.parent.mkdir(parents=True, exist_ok=True)

    feed, handled = Feed[Shot](), 0
    with (
        Camera(camera) if isinstance(camera, int) else Replay(Path(camera)) as source,
        # Beside the output, since the system's temporary folder may be held in memory.
        tempfile.TemporaryFile(dir=planned[0].parent if planned else None) as spool,
        ThreadPoolExecutor(2) as pool,
    ):
        recorder, window = Recorder(spool, source.size, reading), Window(source.size, height, encode)
        preview = source.size_within(_PREVIEW_SIDE)
        to_picture, to_rgb = source.picture_maker(), source.rgb_maker(preview)
        window.warm_up()
        Follower().step(to_picture(0, source.first))

        def moment_of(shot: Shot) -> Moment:
            pose = recorder.follow(to_picture(shot.time, shot.frame))
            if pose is None or (recent := window.add(pose)) is None:
                return Moment(shot.time, shot.arrived, to_rgb(shot.frame))
            motion = recorder.as_seen(recent[0])
            points = None if motion.pixels is None else motion.pixels[-1] * preview / source.size
            return Moment(shot.time, shot.arrived, to_rgb(shot.frame), motion, recent[1], points)

        helpers = [pool.submit(film, path, source, feed) for path in films]
        helpers.append(pool.submit(_capture, source, feed, stop, seconds or 3600 * LONGEST_HOURS))
        try:
            with suppress(KeyboardInterrupt):
                for shot in feed:
                    moment, handled = moment_of(shot), handled + 1
                    if show:
                        show(moment)
        finally:
            # What was recorded is kept, whatever ended the recording.
            stop.set()
            motion = recorder.motion()
            motion = motion.noting(
                duration_s=round(motion.duration, 2),
                frames=handled,
                dropped_frames=feed.count - handled,
                frames_a_second=round((handled - 1) / motion.duration, 1) if motion.duration else None,
            )
            files = [path for path in planned if path not in films]
            motion = motion.noting(**write_outputs(files, bind(MOTION_WRITERS, motion)))
        for helper in helpers:
            helper.result()
    return motion


def _capture(source: Camera | Replay, feed: Feed[Shot], stop: Event, seconds: float) -> None:
    try:
        for shot in source.shots(stop):
            if shot.time > seconds:
                break
            feed.put(shot)
    finally:
        feed.close()
