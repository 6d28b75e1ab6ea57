"""One person out of a tracker's detections, which come in no lasting order."""

import math
from dataclasses import dataclass, field

import numpy as np

from sinewy.core.types import Array

_REMEMBERED = 50


@dataclass
class _Track:
    """Place and speed are complex numbers, x + iy, in pixels."""

    frame: int
    place: complex
    size: float
    speed: complex = 0j
    members: list[int] = field(default_factory=list)

    def cost(self, frame: int, place: complex, size: float) -> float:
        """Under 1 if this may be the same person. After a while away, only their size can tell."""
        away = frame - self.frame
        moved = abs(place - self.place - self.speed * min(away, 15)) / max(size, self.size)
        changed = abs(math.log(size / self.size))
        if away > 15:
            return 0.5 + changed + 0.02 * moved
        return moved / (1 + 0.05 * away) + 0.5 * changed + 0.01 * away

    def follow(self, frame: int, place: complex, size: float) -> None:
        away = frame - self.frame
        self.speed += 0.3 * ((place - self.place) / away - self.speed) if away <= 15 else -self.speed
        self.frame, self.place, self.size = frame, place, 0.7 * self.size + 0.3 * size


def link_people(frames: Array, points: Array) -> list[Array]:
    """Each person's indices into (detections,) `frames` and (detections, joints, 2) `points`.

    The most prominent, who is large and long in view, comes first.
    """
    counts = np.isfinite(points[..., 0]).sum(axis=1)
    low, high = np.fmin.reduce(points, axis=1), np.fmax.reduce(points, axis=1)
    extents = np.hypot(*(high - low).T)
    usable = np.flatnonzero((counts >= 3) & (extents > 0))
    usable = usable[np.argsort(frames[usable], kind="stable")]
    places, sizes = ((low + high) @ [0.5, 0.5j]).tolist(), extents.tolist()
    tracks: list[_Track] = []
    recent: list[_Track] = []
    order, starts = usable.tolist(), np.flatnonzero(np.diff(frames[usable], prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], len(order)], strict=False):
        present, frame = order[start:stop], int(frames[order[start]])
        pairs = [
            (track.cost(frame, places[i], sizes[i]), n, i) for n, track in enumerate(recent) for i in present
        ]
        for cost, number, index in sorted(pairs):
            if cost < 1 and index in present and recent[number].frame < frame:
                recent[number].follow(frame, places[index], sizes[index])
                recent[number].members.append(index)
                present.remove(index)
        if present:
            new = [_Track(frame, places[index], sizes[index], members=[index]) for index in present]
            tracks += new
            recent = sorted(recent + new, key=lambda track: (-track.frame, -track.size))[:_REMEMBERED]
    members = [np.array(track.members) for track in tracks]
    return sorted(members, key=lambda own: -np.sum(extents[own] * counts[own]))
