"""Made-up drills: bouncing, stamping, punching and swinging. No dance in the data is this plain."""

import numpy as np

from sinewy.core.types import Array
from sinewy.music.movement import KEYPOINTS

_PARTS = (
    {"pelvis": 1, "neck": 1, "shoulder": 1, "elbow": 1, "wrist": 1, "hip": 1, "knee": 0.5},
    dict.fromkeys(("pelvis", "neck", "shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe"), 1),
    {"elbow": 1, "wrist": 2.5},
    {"knee": 1, "ankle": 1.5, "heel": 1.5, "toe": 1.5},
)
"""How far each keypoint goes when the trunk, the whole body, the arms or the legs move."""


def _stroke(count: Array, random: np.random.Generator) -> Array:
    """From 0 to 1 and back in each beat, smoothly or with an impact, and arriving on the beat."""
    skew, softness = np.exp(random.normal(0.15, 0.3)), random.uniform(1, 3)
    return np.asarray(np.sin(np.pi * (count % 1) ** skew) ** softness)


def drill(count: Array, random: np.random.Generator) -> Array:
    """(frames, 18, 3) displacements in statures, for frames that lie `count` beats in."""
    points = np.zeros((len(count), len(KEYPOINTS), 3))
    for part in random.choice(len(_PARTS), random.integers(1, 4), replace=False):
        limbs = part >= 2
        way = (np.array([0, 1, 0]) + random.normal(0, 0.5 if limbs else 0.1, 3)) * random.uniform(0.01, 0.08)
        swings, in_turn = limbs and random.random() < 0.4, limbs and random.random() < 0.6
        stroke = _stroke(count, random)
        for index, joint in enumerate(KEYPOINTS):
            turn = count + (in_turn and joint.endswith("_r"))
            path = np.cos(np.pi * turn) if swings else stroke * (turn % 2 < 1 if in_turn else 1)
            points[:, index] += _PARTS[part].get(joint.split("_")[0], 0) * path[:, None] * way
    if random.random() < 0.4:
        points[..., 0] += random.uniform(0, 0.04) * np.cos(np.pi * count / random.choice([1, 2]))[:, None]
    return points
