"""One person out of a tracker's detections, which come in no lasting order."""

import math
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sinewy.core.types import Array

_REMEMBERED = 50


@dataclass
class _Track:
    """Place and speed are complex numbers, x + iy, in pixels."""

    number: int
    frame: int
    place: complex
    size: float
    speed: complex = 0j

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
    by_joint = np.ascontiguousarray(points.swapaxes(0, 1))
    low, high = np.fmin.reduce(by_joint), np.fmax.reduce(by_joint)
    extents = np.hypot(*(high - low).T)
    usable = np.flatnonzero((counts >= 3) & (extents > 0))
    if not len(usable):
        return []
    usable = usable[np.argsort(frames[usable], kind="stable")]
    frames, places, sizes = frames[usable], ((low + high) @ [0.5, 0.5j])[usable], extents[usable]
    # While someone is alone and hardly moves there is nothing to decide, so only every eighth frame is asked.
    alone = np.minimum(np.diff(frames, prepend=-1), np.diff(frames, append=np.inf)) > 0
    change = np.abs(np.diff(places)) + np.abs(np.diff(sizes))
    same = np.r_[False, alone[1:] & alone[:-1] & (np.diff(frames) == 1) & (change < 0.2 * sizes[1:])]
    asked = np.flatnonzero(~same | ~np.r_[same[1:], False] | (frames % 8 == 0))
    detections = list(zip(frames[asked].tolist(), places[asked].tolist(), sizes[asked].tolist(), strict=True))

    tracks: list[_Track] = []
    recent: list[_Track] = []
    owners = np.zeros(len(usable), int)
    for frame, group in groupby(zip(asked.tolist(), detections, strict=True), lambda item: item[1][0]):
        present = dict(group)
        pairs = [
            (track.cost(*seen), track.number, index) for track in recent for index, seen in present.items()
        ]
        for cost, number, index in sorted(pairs):
            if cost < 1 and index in present and tracks[number].frame < frame:
                tracks[number].follow(*present.pop(index))
                owners[index] = number
        for index, seen in present.items():
            owners[index] = len(tracks)
            tracks.append(_Track(len(tracks), *seen))
            recent = sorted([*recent, tracks[-1]], key=lambda track: (-track.frame, -track.size))[
                :_REMEMBERED
            ]
    owners = owners[asked[np.searchsorted(asked, np.arange(len(usable)), "right") - 1]]
    order = np.argsort(owners, kind="stable")
    members = np.split(usable[order], np.flatnonzero(np.diff(owners[order])) + 1)
    return sorted(members, key=lambda own: -np.sum(extents[own] * counts[own]))
