"""Who is who among the bodies seen in a video."""

from collections import deque

import numpy as np

from sinewy.pose.appearance import difference
from sinewy.pose.blazepose import Pose

SAME_LOOKS = 0.12
"""The largest difference in appearance at which a body is taken for someone seen before."""


class Person:
    """Someone's looks, how much of the video they fill, and whom they were seen beside and so cannot be."""

    def __init__(self, first: Pose) -> None:
        self.first = self.latest = first
        self.prominence = 0.0
        self.seen_with: set[Person] = set()
        self._gallery = deque([first.looks], maxlen=32)

    def unlikeness(self, body: Pose) -> float:
        return float(difference(body.looks, np.array(self._gallery)).min())

    def see(self, body: Pose, size: tuple[int, int], *, learn: bool = True) -> None:
        self.prominence += prominence(body, size) * (min(body.time - self.latest.time, 3.0) or 0.5)
        self.latest = body
        if learn and self.unlikeness(body) > SAME_LOOKS / 4:
            self._gallery.append(body.looks)


def prominence(body: Pose, size: tuple[int, int]) -> float:
    """The square of the body's size within the picture, counted for less towards the sides."""
    points = body.points[:33].clip(0, size)
    off_centre = abs(2 * points[:, 0].mean() / size[0] - 1)
    return float((np.ptp(points, axis=0) ** 2).sum() / max(size) ** 2 * (1 - 0.5 * off_centre))


def recognise(bodies: list[Pose], people: list[Person]) -> dict[Person, Pose]:
    """Each body's person, best matches first. A body like nobody's becomes a new person."""

    def cost(person: Person, body: Pose) -> float:
        # Between people dressed alike, the place where each was last seen decides.
        last = person.latest.region
        return person.unlikeness(body) + 0.05 * min(
            float(np.hypot(*(body.region.centre - last.centre))) / last.side, 2
        )

    matched: dict[Person, Pose] = {}
    pairs = [(person, body) for person in people for body in bodies if person.unlikeness(body) < SAME_LOOKS]
    for person, body in sorted(pairs, key=lambda pair: cost(*pair)):
        if person not in matched and body not in matched.values():
            matched[person] = body
    return matched | {Person(body): body for body in bodies if body not in matched.values()}
