"""A body as a random camera and an imperfect tracker would see it."""

import numpy as np

from sinewy.core.skeleton import other_side
from sinewy.core.types import Array
from sinewy.music.movement import KEYPOINTS, blur


def _keypoints(*parts: str) -> list[int]:
    return [index for index, joint in enumerate(KEYPOINTS) if joint.startswith(parts)]


_MIRRORED = [KEYPOINTS.index(other_side(joint)) for joint in KEYPOINTS]
_FEET, _LEGS = _keypoints("heel", "toe"), _keypoints("knee", "ankle", "heel", "toe")
_ANKLE_OF_FOOT = [KEYPOINTS.index(f"ankle{KEYPOINTS[foot][-2:]}") for foot in _FEET]


def film(points: Array, random: np.random.Generator) -> Array:
    """(frames, 18, 2) from (frames, 18, 2 or 3) keypoints in statures."""
    if points.shape[2] == 3:
        yaw, pitch = random.uniform(0, 2 * np.pi), random.normal(0, 0.15)
        across, depth = np.array([np.cos(yaw), 0, np.sin(yaw)]), np.array([-np.sin(yaw), 0, np.cos(yaw)])
        points = points @ np.column_stack([across, np.array([0, np.cos(pitch), 0]) + np.sin(pitch) * depth])
    roll = random.normal(0, 0.08)
    lens = np.array([[np.cos(roll), np.sin(roll)], [-np.sin(roll), np.cos(roll)]])
    points = points @ (lens * np.exp(random.normal(0, [0.25, 0.15])))
    if random.random() < 0.5:
        points = points[:, _MIRRORED] * [-1, 1]
    if random.random() < 0.25:
        points = points + blur(random.normal(0, 0.04, (len(points), 1, 2)), 8)
    return np.asarray(points)


def track(points: Array, random: np.random.Generator) -> Array:
    """(frames, 18, 2) keypoints with jitter, jumps, and parts of the body out of sight."""
    # Without feet on the dances, the network would learn to tell them from the motion capture.
    points = points.copy()
    points[:, _FEET] = np.where(np.isnan(points[:, _FEET]), points[:, _ANKLE_OF_FOOT], points[:, _FEET])
    points += random.normal(0, random.uniform(0, 0.005), points.shape)
    for _ in range(random.integers(4)):
        start = random.integers(len(points))
        points[start : start + random.integers(1, 6), random.integers(len(KEYPOINTS))] += random.normal(
            0, 0.06, 2
        )
    if random.random() < 0.3:
        points = blur(points, random.uniform(0.4, 1.0))
    hidden = random.random(len(KEYPOINTS)) < random.choice([0, 0.15])
    hidden[_FEET] |= random.random() < 0.5
    hidden[_LEGS] |= random.random() < 0.1
    points[:, hidden] = np.nan
    return points
