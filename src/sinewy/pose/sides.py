"""Undoing the tracker's swaps of left and right."""

import numba
import numpy as np

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import LONGEST_FILLED_GAP
from sinewy.kinematics.geometry import length, stature

_SWITCH_COST = 0.05  # body heights of jump that a change of labels must explain
_SWAPPED_COST = 0.3  # for each second spent against the tracker's own labels
_MIRROR = np.array(BODY.mirror_order)


def _joints(*names: str) -> Array:
    return np.array(BODY.index(*(f"{name}_{side}" for name in names for side in "lr")))


def _undecided(time: Array, points: Array) -> Array:
    """Frames unlike both neighbours under either labelling: the tracker has averaged its two readings."""

    def apart(one: Array, other: Array) -> Array:
        return np.asarray(
            np.minimum(length(one - other).mean(axis=1), length(one - other[:, _MIRROR]).mean(axis=1))
        )

    steps, odd = apart(points[1:], points[:-1]), np.zeros(len(time), bool)
    odd[1:-1] = np.minimum(steps[1:], steps[:-1]) > 0.03 + 1.5 * apart(points[2:], points[:-2])
    odd[1:-1] &= time[2:] - time[:-2] < 0.15
    return odd


def unswap(time: Array, samples: Array) -> tuple[Array, Array]:
    """Times and (frames, joints, 6) samples of pixels, 3D and visibility, labelled to move most smoothly."""
    height = stature(samples[..., :2])
    decided = ~_undecided(time, samples[..., :2] / height)
    time, samples = time[decided], samples[decided]
    whole = _joints("shoulder", "elbow", "wrist", "hip", "knee", "ankle", "heel", "toe")
    for joints in (whole, _joints("knee", "ankle", "heel", "toe"), _joints("elbow", "wrist")):
        both = np.stack([samples[:, joints, :2], samples[:, _MIRROR[joints], :2]], axis=1) / height
        frames = np.flatnonzero(_smoothest(np.diff(time), _jumps(time, both)))[:, None]
        samples[frames, joints] = samples[frames, _MIRROR[joints]]
        if joints is whole:
            # It took the back for the front, and so near for far.
            samples[frames, :, 4] *= -1
    return time, samples


def _jumps(time: Array, both: Array) -> Array:
    """(frames, 2, 2, 2): how far joints land from their course, for each labelling of three frames."""
    steps = np.diff(time, prepend=-np.inf)
    previous = np.roll(both, 1, axis=0)
    velocity = (previous[:, None] - np.roll(both, 2, axis=0)[:, :, None]) / np.roll(steps, 1)[
        :, None, None, None, None
    ]
    expected = (
        previous[:, None]
        + 0.7 * velocity * np.minimum(steps, np.roll(steps, 1)).clip(0, 1)[:, None, None, None, None]
    )
    jumps = length(both[:, None, None] - expected[:, :, :, None]).mean(axis=-1)
    return np.where((steps <= LONGEST_FILLED_GAP)[:, None, None, None], jumps, 0)


@numba.njit(cache=True)  # type: ignore[untyped-decorator]
def _smoothest(steps: Array, jumps: Array) -> Array:
    """Viterbi over the labels of two frames at a time; true where they are to be swapped."""
    cost = np.zeros((2, 2))
    came_from = np.zeros((len(jumps), 2, 2), np.int8)
    for frame in range(1, len(jumps)):
        reached = np.empty((2, 2))
        for last in range(2):
            for now in range(2):
                kept, swapped = (
                    cost[0, last] + jumps[frame, 0, last, now],
                    cost[1, last] + jumps[frame, 1, last, now],
                )
                came_from[frame, last, now] = swapped < kept
                reached[last, now] = (
                    min(kept, swapped) + _SWITCH_COST * (last != now) + _SWAPPED_COST * now * steps[frame - 1]
                )
        cost = reached
    labels = np.zeros(len(jumps), np.bool_)
    last, now = divmod(int(cost.argmin()), 2)
    for frame in range(len(jumps) - 1, -1, -1):
        labels[frame] = now
        last, now = came_from[frame, last, now], last
    return labels
