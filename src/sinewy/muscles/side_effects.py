"""What else changes when a motion is edited for some muscles."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.skeleton import spoken
from sinewy.core.types import Array
from sinewy.kinematics.angles import joint_angles
from sinewy.muscles.effort import WORKING, peaks
from sinewy.muscles.names import MUSCLES

_FURTHER = 10  # degrees
_MOST_NAMED = 4


def side_effects(edited: list[int], motion: Motion, moved: Motion, before: Array, after: Array) -> list[str]:
    """Notes on the other muscles that work harder, of (frames, MUSCLES), and the joints that go further."""
    was, now = peaks(before), peaks(after)
    harder = np.nan_to_num(now - was)
    harder[edited] = 0
    muscles = [f"{spoken(MUSCLES[at])} {was[at]:.2f} to {now[at]:.2f}" for at in _largest(harder, WORKING)]
    angles = joint_angles(motion)
    own, new = (
        np.array([-peaks(-each), peaks(each)]) for each in (angles.values, joint_angles(moved).values)
    )
    further = np.nan_to_num((new - own) * [[-1], [1]])
    joints = [
        f"{spoken(angles.names[at])} {own[end, at]:.0f}° to {new[end, at]:.0f}°"
        for at in _largest(further.max(axis=0), _FURTHER)
        for end in [further[:, at].argmax()]
    ]
    lists = (("Other muscles peak higher too", muscles), ("Joints go further than they did", joints))
    return [f"{lead}: {', '.join(items)}." for lead, items in lists if items]


def _largest(changes: Array, least: float) -> list[int]:
    return [at for at in np.argsort(-changes)[:_MOST_NAMED].tolist() if changes[at] >= least]
