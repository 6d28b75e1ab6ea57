"""Undoing the tracker's swaps of left and right."""

from operator import lt

import numpy as np

from sinewy.core.skeleton import BODY, pairs
from sinewy.core.types import Array
from sinewy.kinematics.filters import LONGEST_FILLED_GAP, fill_gaps
from sinewy.kinematics.geometry import length, stature

_SWITCH_COST = 0.05  # body heights of jump that a change of labels must explain
_SWAPPED_COST = 0.3  # for each second spent against the tracker's own labels
_LONGEST_DOUBT = 0.8  # seconds
_MIRROR = np.array(BODY.mirror_order)


def _joints(*names: str) -> Array:
    return np.array(BODY.index(*pairs(*names)))


_LEGS, _FOREARMS = _joints("knee", "ankle", "heel", "toe"), _joints("elbow", "wrist")
_PAIRED = np.r_[_joints("shoulder", "hip"), _LEGS, _FOREARMS]


def unswap(time: Array, samples: Array) -> Array:
    """(frames, joints, 6) samples of pixels, 3D and visibility, with the labels that move most smoothly."""
    samples, height = samples.copy(), stature(samples[..., :2])

    def relabel(frames: Array, joints: Array) -> Array:
        both = np.stack([samples[frames[:, None], side, :2] for side in (joints, _MIRROR[joints])], axis=1)
        swapped: Array = frames[_smoothest(np.diff(time[frames]), _jumps(time[frames], both / height)), None]
        samples[swapped, joints] = samples[swapped, _MIRROR[joints]]
        return swapped

    # Unsure whether it sees a front or a back, the tracker averages the two, and its 3D hips narrow.
    left, right = _joints("hip")
    width = length(samples[:, left, 2:5] - samples[:, right, 2:5])
    sure = width >= 0.78 * np.median(width)
    turned = relabel(np.flatnonzero(sure), _PAIRED)
    samples[turned, :, 4] *= -1  # It took the back for the front, and so near for far.
    _spread_sides(time, samples, sure)
    for joints in (_LEGS, _FOREARMS):
        relabel(np.arange(len(time)), joints)
    return samples


def _spread_sides(time: Array, samples: Array, sure: Array) -> None:
    """In unsure frames keep each pair's middle, and take its spread from the sure frames around."""
    own, opposite = samples[:, _PAIRED], samples[:, _MIRROR[_PAIRED]]
    spread = (own - opposite) / 2
    bridged = fill_gaps(time, np.where(sure[:, None, None], spread, np.nan), longest_gap=_LONGEST_DOUBT)
    samples[:, _PAIRED] += np.nan_to_num(bridged - spread)
    samples[~sure, :, 5] *= 0.6


def _jumps(time: Array, both: Array) -> Array:
    """(frames, 2, 2, 2): how far joints land from their course, for each labelling of three frames."""
    step = np.diff(time, prepend=time[0] - 1)[:, None, None, None]
    carried = 0.7 * np.minimum(step / np.roll(step, 1), 1)[..., None]
    previous, earlier = np.roll(both, 1, axis=0)[:, None], np.roll(both, 2, axis=0)[:, :, None]
    expected = previous + carried * (previous - earlier)
    jumps = length(both[:, None, None] - expected[:, :, :, None]).mean(axis=-1)
    return np.where(step <= LONGEST_FILLED_GAP, jumps, 0)


def _smoothest(steps: Array, jumps: Array) -> Array:
    """Viterbi over the labels of two frames at a time; true where they are to be swapped.

    A state is twice the last label plus the present one.
    """
    costs = jumps[1:].reshape(-1, 2, 4) + _SWITCH_COST * np.array([0, 1, 1, 0])
    costs += _SWAPPED_COST * steps[:, None, None] * np.array([0, 1, 0, 1])
    totals, came_from = [0.0] * 4, []
    for after_kept, after_swapped in costs.tolist():
        kept = [totals[state // 2] + cost for state, cost in enumerate(after_kept)]
        swapped = [totals[2 + state // 2] + cost for state, cost in enumerate(after_swapped)]
        came_from.append(list(map(lt, swapped, kept)))
        totals = list(map(min, kept, swapped))
    states = [totals.index(min(totals))]
    for earlier in reversed(came_from):
        states.append(2 * earlier[states[-1]] + states[-1] // 2)
    return np.array([state % 2 for state in reversed(states)], bool)[: len(jumps)]
