"""Finding everyone in a picture."""

import numpy as np

from sinewy.core.picture import Picture
from sinewy.pose.blazepose import Pose, place, propose
from sinewy.pose.crop import Region

_MOST_TRIES = 8


def settle(picture: Picture, region: Region) -> Pose | None:
    """The body near `region`, placed again while it lies far from where it was looked for."""
    for _ in range(3):
        pose = place(picture, region)
        if pose is None or _offset(region, pose.region) < 0.08:
            break
        region = pose.region
    return pose


def _offset(one: Region, other: Region) -> float:
    """How far two squares differ, in sides."""
    turned = abs(np.angle(np.exp(1j * (one.angle - other.angle))))
    moved = np.hypot(one.x - other.x, one.y - other.y) + abs(one.side - other.side) / 3
    return float(moved / max(other.side, 1) + turned / 8)


def apart(one: Pose, other: Pose) -> float:
    """The median distance between two bodies' landmarks, in sides of the larger one's square."""
    distances = np.linalg.norm(one.points - other.points, axis=1)[[0, *range(11, 17), *range(23, 29)]]
    return float(np.median(distances)) / max(one.region.side, other.region.side, 1)


def overlap(one: Pose, other: Pose) -> bool:
    """Whether one's trunk lies in the other's box. Such a pair is mostly one person, read in two ways."""
    for inner, outer in ((one, other), (other, one)):
        trunk, margin = inner.points[[11, 12, 23, 24]].mean(axis=0), 0.02 * outer.region.side
        if (
            (trunk > outer.points[:33].min(axis=0) - margin)
            & (trunk < outer.points[:33].max(axis=0) + margin)
        ).all():
            return True
    return False


def _tiles(size: tuple[int, int]) -> list[Region]:
    """Overlapping squares: the detector goes by faces, and misses far ones in the whole picture."""
    side = 0.45 * max(size)
    xs, ys = (np.linspace(side / 2, extent - side / 2, int(np.ceil(extent / side / 0.8))) for extent in size)
    return [Region(x, y, side) for x in xs for y in ys]


def search(picture: Picture, known: list[Pose], *, closely: bool) -> list[Pose]:
    """The bodies in a picture, other than those `known`."""
    width, height = picture.size
    areas = [Region(width / 2, height / 2, max(width, height)), *(_tiles(picture.size) if closely else [])]
    bodies, tried = list(known), [body.region for body in known]
    for area in areas:
        for region in propose(picture, area):
            if len(tried) < _MOST_TRIES and all(_offset(region, other) > 0.15 for other in tried):
                tried.append(region)
                body = settle(picture, region)
                if body and body.evidence > 0.6 and not any(overlap(body, other) for other in bodies):
                    bodies.append(body)
    return bodies[len(known) :]
