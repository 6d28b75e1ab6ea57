"""Staying on one person from picture to picture."""

import numpy as np

from sinewy.core.picture import Picture
from sinewy.pose.appearance import difference
from sinewy.pose.blazepose import Pose
from sinewy.pose.crop import Region
from sinewy.pose.people import SAME_LOOKS, Person, prominence, recognise
from sinewy.pose.search import apart, search, settle

_COASTING = 1.0  # seconds for which a lost person is looked for where they were heading
_MOST_PEOPLE = 24


class Follower:
    """Follows `target`, or else the most prominent of the first people seen, and notes who else appears.

    Attributes:
        people: everyone seen so far.
    """

    def __init__(self, target: Person | None = None, people: list[Person] | None = None) -> None:
        self.target, self.people = target, list(people or [])
        self._last: Pose | None = None
        self._velocity = np.zeros(2)
        self._next_census = self._next_close_look = 0.0
        for person in self.people:
            person.latest = person.first

    def step(self, picture: Picture) -> Pose | None:
        """The person in the next picture, if they are in view."""
        pose = self._carry_on(picture)
        if pose is None or picture.time >= self._next_census:
            pose = self._census(picture, pose)
        if pose and self.target:
            crowded = any(apart(pose, other.latest) < 0.2 for other in self._rivals(pose))
            self.target.see(pose, picture.size, learn=not crowded)
            if self._last and pose.time - self._last.time < _COASTING:
                moved = pose.region.centre - self._last.region.centre
                self._velocity = (self._velocity + moved / (pose.time - self._last.time)) / 2
            else:
                self._velocity = np.zeros(2)
            self._last = pose
        return pose

    def ranked(self) -> list[Person]:
        """The people seen, most prominent first. The target keeps first place in a near tie."""
        return sorted(
            self.people, key=lambda person: -person.prominence * (1.2 if person is self.target else 1)
        )

    @property
    def _others(self) -> list[Person]:
        return [person for person in self.people if person is not self.target]

    def _rivals(self, pose: Pose) -> list[Person]:
        """Others who could have walked to where the pose is since they were last seen."""
        return [
            other
            for other in self._others
            if self.target in other.seen_with
            and apart(pose, other.latest) < 0.2 + 0.7 * abs(pose.time - other.latest.time)
        ]

    def _carry_on(self, picture: Picture) -> Pose | None:
        last = self._last
        if last is None or self.target is None or picture.time - last.time > _COASTING:
            return None
        x, y = last.region.centre + self._velocity * (picture.time - last.time)
        pose = settle(picture, Region(x, y, last.region.side, last.region.angle))
        if pose is None or not 0.6 < pose.region.side / last.region.side < 1.6:
            return None
        if pose.evidence + last.evidence < 0.85:
            return None
        unlike = self.target.unlikeness(pose)
        if any(other.unlikeness(pose) < unlike - SAME_LOOKS / 4 for other in self._rivals(pose)):
            return None
        # A body that has not moved is the same one, whatever the lights have done.
        sudden = min(unlike, float(difference(pose.looks, last.looks))) > SAME_LOOKS
        return None if sudden and apart(pose, last) > 0.03 else pose

    def _census(self, picture: Picture, pose: Pose | None) -> Pose | None:
        closely = picture.time >= self._next_close_look and (pose is None or self._is_far(pose, picture))
        if closely:
            self._next_close_look = picture.time + (5.0 if pose else 1.0)
        self._next_census = picture.time + 1.0
        found = recognise(
            search(picture, [pose] if pose else [], closely=closely), self._others if pose else self.people
        )
        if self.target is None and found:
            self.target = max(found, key=lambda person: prominence(found[person], picture.size))
        if self.target and pose:
            found[self.target] = pose
        elif self.target and self.target not in found:
            doubles = [person for person, body in found.items() if _is_double(self.target, person, body)]
            if doubles:
                found[self.target] = found.pop(doubles[0])
        for person, body in found.items():
            person.seen_with.update(found)
            if person not in self.people:
                self.people.append(person)
            if person is not self.target:
                person.see(body, picture.size)
        if len(self.people) > _MOST_PEOPLE:
            self.people.remove(min(self._others, key=lambda person: person.prominence))
        return found.get(self.target) if self.target else None

    @staticmethod
    def _is_far(pose: Pose, picture: Picture) -> bool:
        return pose.region.side < 0.35 * max(picture.size)


def _is_double(target: Person, person: Person, body: Pose) -> bool:
    """Someone never seen beside the target, and much like them, is the target in another light."""
    in_place = body.time - target.latest.time < _COASTING and apart(body, target.latest) < 0.1
    return target not in person.seen_with and target.unlikeness(body) < SAME_LOOKS * (1.5 if in_place else 1)
