"""Decoding a change in the muscles around a given pose.

A network says how each muscle answers a shift of each handle, and least squares turns that round.
"""

import numpy as np

from sinewy.core.skeleton import BODY, pairs
from sinewy.core.types import Array
from sinewy.muscles.decoder import RATE, run_in_windows
from sinewy.muscles.names import MUSCLES
from sinewy.muscles.reposing import HANDLES, heading, planted

WEIGHTS = "editor.onnx"
SHAPE = (len(MUSCLES), 3 * len(HANDLES))
"""Of the network's answer for a frame: each muscle's `root_change` for each shift by its EASE."""
EASE = np.array([[0.02, 0.06, 0.035], [0.03, 0.05, 0.07], *[[0.03, 0.05, 0.06]] * 2, *[[0.08, 0.1, 0.1]] * 2])
"""(HANDLES, 3) metres sideways, up and forwards that feel like the same amount of change."""
_DAMPING = 0.2
_SHOWN_JOINTS = BODY.index("neck", *pairs("shoulder", "elbow", "wrist", "knee", "ankle"))


def pose_features(positions: Array, activation: Array) -> Array:
    """What the network sees of (frames, BODY joints, 3) and (frames, MUSCLES) at RATE."""
    local = (positions[:, _SHOWN_JOINTS] - positions[:, :1]) @ heading(positions).swapaxes(1, 2)
    parts = [3 * local.reshape(len(local), -1), planted(positions, RATE), 3 * np.sqrt(activation)]
    return np.asarray(np.nan_to_num(np.concatenate(parts, axis=1)), np.float32)


def root_change(before: Array, after: Array) -> Array:
    """Change in activation on a root scale, so that weak muscles count too; 0 where unknown."""
    return np.asarray(10 * np.nan_to_num(np.sqrt(after) - np.sqrt(before)))


def least_shifts(positions: Array, activation: Array, wanted: Array, edited: Array, movable: Array) -> Array:
    """The easiest (frames, HANDLES, 3) shifts, in the body's own axes, to suit the `edited` muscles.

    `movable` is (frames, HANDLES, 1) from 0 to 1.
    """
    answers = run_in_windows(WEIGHTS, pose_features(positions, activation)).reshape(-1, *SHAPE)[:, edited]
    answers = answers * movable.repeat(3, axis=2).reshape(len(answers), 1, -1)
    system = answers @ answers.swapaxes(1, 2) + _DAMPING * np.eye(edited.sum())
    amounts = np.linalg.solve(system, root_change(activation, wanted)[:, edited, None])
    return np.asarray((answers * amounts).sum(axis=1).reshape(-1, *EASE.shape) * EASE)
