"""Keeping what the camera saw, without holding it in memory."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.picture import Picture
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.io.camera import Shot
from sinewy.io.video import Video, write_video
from sinewy.pose.follower import Follower
from sinewy.pose.reconstruct import pack, reconstruct, unmirrored
from sinewy.workflows.load import load_motion
from sinewy.workflows.outputs import write_outputs

_ABSENCE = 2.0  # seconds after which someone else in view is followed instead
_LONGEST_SIDE = 1280


class Recorder:
    """Follows the person in front of the camera, and spools their poses to a file."""

    def __init__(self, spool: IO[bytes], size: tuple[int, int], reading: Reading) -> None:
        self._spool, self._size, self._reading = spool, size, reading
        self._follower = Follower()
        self._changes: list[float] = []

    def follow(self, picture: Picture) -> Array | None:
        """The person's packed pose, if they are in view."""
        target, people = self._follower.target, self._follower.people
        if target and any(other.latest.time - target.latest.time > _ABSENCE for other in people):
            self._follower = Follower()
            self._changes.append(picture.time)
        pose = self._follower.step(picture.mirrored() if self._reading.mirrored else picture)
        packed = pack([pose]) if pose else np.array([(picture.time, np.nan)], pack([]).dtype)
        self._spool.write(packed.tobytes())
        return packed if pose else None

    def as_seen(self, motion: Motion) -> Motion:
        """The motion with its pixels in the camera's own picture."""
        return unmirrored(motion, self._size) if self._reading.mirrored else motion

    def motion(self) -> Motion:
        """The whole recording, reconstructed as a video's would be."""
        self._spool.seek(0)
        frames = np.frombuffer(self._spool.read(), pack([]).dtype)
        poses = frames[np.isfinite(frames["landmarks"][:, 0, 0])]
        if not len(poses):
            raise SinewyError("nobody came into view, so there is no motion to keep")
        motion = self.as_seen(reconstruct(frames["time"].copy(), poses, self._size, self._reading.height))
        times = ", ".join(f"{time:.0f}" for time in self._changes)
        return load_motion(motion).noting(
            notes=[f"The person left at about {times} s, and whoever was in view was followed."]
            if times
            else [],
            provenance={
                "mirrored": self._reading.mirrored,
                "height": self._reading.height,
                "picture": list(self._size),
            },
        )


def film(path: Path, source: Video, shots: Iterable[Shot]) -> None:
    """Write the camera's own picture as it comes."""
    to_rgb = source.rgb_maker(source.size_within(_LONGEST_SIDE))
    frames = ((shot.time, to_rgb(shot.frame)) for shot in shots)
    write_outputs([path], {".mp4": lambda draft: write_video(draft, frames)})
