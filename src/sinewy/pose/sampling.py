"""Spending the network on the frames that need it.

Key frames are followed in order. Frames between two of them are placed, on other cores, only while
the body strays from the path that its neighbours in time predict.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from sinewy.core.picture import Picture
from sinewy.core.skeleton import pairs
from sinewy.core.threads import WORKERS
from sinewy.kinematics.layouts import BLAZEPOSE_33
from sinewy.pose.appearance import difference
from sinewy.pose.blazepose import Pose, place
from sinewy.pose.crop import Region
from sinewy.pose.people import SAME_LOOKS

_KEY_INTERVAL = 0.115  # seconds at least: every 4th frame at 30 a second
_TOLERANCE = 0.012  # of the square's side, which is about 1.4 body heights
_LIMBS = BLAZEPOSE_33.index(*pairs("elbow", "wrist", "knee", "ankle"))
_FINEST_INTERVAL = 1 / 45


def _bend(before: Pose, pose: Pose, after: Pose) -> float:
    """The limbs' largest acceleration through three poses, in sides of the square a second squared."""
    first = (pose.points[_LIMBS] - before.points[_LIMBS]) / (pose.time - before.time)
    second = (after.points[_LIMBS] - pose.points[_LIMBS]) / (after.time - pose.time)
    change = np.linalg.norm(second - first, axis=1) * pose.visibility[_LIMBS] ** 2
    return float(2 * change.max() / (after.time - before.time) / pose.region.side)


def _between(start: Pose, pictures: list[Picture], end: Pose, bend: float) -> list[Pose]:
    """Poses for as many of the pictures between two poses as their `bend` calls for."""
    span = end.time - start.time
    if not pictures or span < _FINEST_INTERVAL or bend * span**2 / 8 < _TOLERANCE:
        return []
    middle = (len(pictures) - 1) // 2
    share = (pictures[middle].time - start.time) / span
    pose = place(
        pictures[middle], Region.around(*((1 - share) * start.points[33:] + share * end.points[33:]))
    )
    if pose is None or difference(pose.looks, np.array([start.looks, end.looks])).min() > SAME_LOOKS:
        return []
    bend = _bend(start, pose, end)
    return [
        *_between(start, pictures[:middle], pose, bend),
        pose,
        *_between(pose, pictures[middle + 1 :], end, bend),
    ]


def _stretches(pictures: Iterable[Picture]) -> Iterator[list[Picture]]:
    """Runs of pictures that each end in a key frame."""
    stretch, due = [], 0.0
    for picture in pictures:
        stretch.append(picture)
        if picture.time >= due:
            yield stretch
            stretch, due = [], picture.time + _KEY_INTERVAL
    if stretch:
        yield stretch


def sample_poses(pictures: Iterable[Picture], follow: Callable[[Picture], Pose | None]) -> Iterator[Pose]:
    """The poses of the person that `follow` finds, in order of time."""
    pending: deque[tuple[Future[list[Pose]] | None, Pose]] = deque()
    before: Pose | None = None
    start: Pose | None = None

    def finished(leave: int) -> Iterator[Pose]:
        while len(pending) > leave:
            filling, key = pending.popleft()
            yield from filling.result() if filling else ()
            yield key

    with ThreadPoolExecutor(WORKERS) as pool:
        for *skipped, key in _stretches(pictures):
            end, filling = follow(key), None
            if start and end:
                filling = pool.submit(
                    _between, start, skipped, end, _bend(before, start, end) if before else np.inf
                )
            if end:
                pending.append((filling, end))
            before, start = start, end
            yield from finished(leave=WORKERS)
        yield from finished(leave=0)
