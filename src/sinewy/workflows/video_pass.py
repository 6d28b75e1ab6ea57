"""Running the tracker through a video."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sinewy.core import progress
from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.picture import Picture
from sinewy.core.reading import Reading
from sinewy.core.threads import ahead
from sinewy.core.types import Array
from sinewy.io.video import Video
from sinewy.pose.follower import Follower
from sinewy.pose.reconstruct import pack, reconstruct, unmirrored
from sinewy.pose.repeats import without_repeats
from sinewy.pose.sampling import sample_poses


def track_afresh(path: Path, reading: Reading) -> Motion:
    """One person's 3D motion in every frame of a video. Decoding runs ahead of the networks."""

    def pictures(video: Video) -> Iterator[Picture]:
        for picture in without_repeats(video.pictures()):
            progress.report("Tracking", picture.time / (video.duration or np.inf))
            yield picture.mirrored() if reading.mirrored else picture

    def follow(follower: Follower) -> tuple[Video, Array]:
        with Video(path) as video, ahead(pictures(video), 8) as decoded:
            return video, pack(sample_poses(decoded, follower.step))

    follower = Follower()
    video, poses = follow(follower)
    people, wanted = follower.ranked(), reading.person or 1
    if not people:
        raise SinewyError(f"nobody is in view in {path.name}; head and shoulders must show")
    if wanted > len(people):
        raise SinewyError(f"there is no person {wanted} in {path.name}: {len(people)} found")
    # Who is most prominent is known only at the end, and is nearly always the one who was followed.
    if people[wanted - 1] is not follower.target:
        video, poses = follow(Follower(people[wanted - 1], people))

    motion = reconstruct(np.array(video.times), poses, video.size, reading.height)
    if reading.mirrored:
        motion = unmirrored(motion, video.size)
    notes = []
    if len(people) > 1:
        notes.append(
            f"This is person {wanted} of {len(people)} in order of prominence; --person picks another."
        )
    if video.damaged:
        notes.append(
            f"The video is damaged or cut short; {len(motion)} frames, to {motion.time[-1]:.1f} s, were read."
        )
    options = {
        "person": wanted,
        "mirrored": reading.mirrored,
        "height": reading.height,
        "picture": list(video.size),
    }
    return motion.noting(quality={"people": len(people)}, notes=notes, provenance=options)
