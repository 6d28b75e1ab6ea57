"""Which way is up, from a person's balance."""

import numpy as np

from sinewy.core.skeleton import BODY, pairs
from sinewy.core.types import Array
from sinewy.kinematics.geometry import angle_between, dot, length, unit
from sinewy.kinematics.mass import centre_of_mass

# The centre of mass is a weighted mean of the joints. With the weights in hand, unseen ones can be left out.
_WEIGHTS = centre_of_mass(dict(zip(BODY.joints, np.eye(len(BODY.joints)), strict=True)))


def vertical(positions: Array, guess: Array) -> Array:
    """The upward direction for (frames, joints, 3) positions.

    Someone who stands has, on average, their centre of mass over their feet. With nobody
    standing (sitting, lying, legs unseen), the network's `guess` holds.
    """
    hips, knees, ankles, toes = (
        positions[:, BODY.index(*pairs(joint))] for joint in ("hip", "knee", "ankle", "toe")
    )
    feet = np.where(np.isfinite(toes), 0.7 * ankles + 0.3 * toes, ankles)
    mass = _WEIGHTS[:, None] * np.isfinite(positions)
    centre = (np.nan_to_num(positions) * mass).sum(axis=1) / np.maximum(mass.sum(axis=1), 1e-9)
    straight = (angle_between(knees - hips, ankles - knees) < 50).any(axis=1)

    up = guess
    for _ in range(3):
        # Feet that are level share the weight; a foot that is raised takes none.
        raised = dot(feet[:, 1] - feet[:, 0], up) / length(centre - feet.mean(axis=1))
        share = np.clip(0.5 - np.sign(raised) * np.maximum(np.abs(raised) - 0.05, 0) * 5, 0, 1)[:, None]
        balance = unit(centre - (1 - share) * feet[:, 0] - share * feet[:, 1])
        standing = straight & (angle_between(balance, guess) < 35)
        if not standing.any():
            break
        trust = min(1.0, 5 * standing.sum() / np.isfinite(balance[:, 0]).sum())
        up = unit(trust * np.median(balance[standing], axis=0) + (1 - trust) * guess)
    return up
