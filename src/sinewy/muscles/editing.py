"""From edited muscles to a recommended motion.

Many poses give the same activation, so the decoder for editing is also shown the person's own pose.
Around that pose it is linear in each muscle's rise and fall, and gives the difference between the
edited and the unedited reconstruction. The result is encoded again, and what is left is decoded again.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sinewy.core import progress
from sinewy.core.motion import Motion
from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import length, stature
from sinewy.muscles.decoder import RATE, run_in_windows
from sinewy.muscles.names import MUSCLES
from sinewy.muscles.posture import USUAL_HEIGHT, even_positions, on_timestamps
from sinewy.muscles.reposing import HANDLES, heading, planted, repose

WEIGHTS = "editor.onnx"
BASIS_SHAPE = (2, len(MUSCLES), 3 * len(HANDLES))
"""For a rise and a fall of each muscle, metres that each handle shifts."""
ROUNDS = 3
_SHOWN_JOINTS = BODY.index(
    "neck", *(f"{joint}_{side}" for joint in ("shoulder", "elbow", "wrist", "knee", "ankle") for side in "lr")
)
_FURTHEST = np.array([0.3, 0.28, 0.3, 0.3, 0.45, 0.45])  # metres, for each handle
_SMOOTHING = 2.0  # Hz


def pose_features(positions: Array, activation: Array) -> Array:
    """What the editing decoder sees of (frames, BODY joints, 3) and (frames, MUSCLES) at RATE."""
    local = (positions[:, _SHOWN_JOINTS] - positions[:, :1]) @ heading(positions).swapaxes(1, 2)
    parts = [3 * local.reshape(len(local), -1), planted(positions, RATE), 3 * np.sqrt(activation)]
    return np.nan_to_num(np.concatenate(parts, axis=1)).astype(np.float32)


def rise_and_fall(before: Array, after: Array) -> Array:
    """(..., 2, MUSCLES) change in activation, on a root scale so that weak muscles count too."""
    change = 10 * np.nan_to_num(np.sqrt(after) - np.sqrt(before))
    return np.stack([np.maximum(change, 0), np.maximum(-change, 0)], axis=-2)


def scaled(activation: Array, factor: float) -> Array:
    """One muscle's (frames,) activation with all above its minimum multiplied."""
    above = activation - np.fmin.reduce(activation)
    return np.asarray(np.clip(activation + (factor - 1) * above, 0, 1))


def stitched(time: Array, other_time: Array, other: Array) -> Array:
    """Another recording's (frames,) activation, played from its start, and again if it is shorter."""
    elapsed, duration = time - time[0], other_time[-1] - other_time[0]
    if elapsed[-1] > duration + 0.1:
        elapsed %= duration + 0.1
    return on_timestamps(other_time - other_time[0], other[:, None], elapsed)[:, 0]


def _decoded_shifts(positions: Array, activation: Array, wanted: Array) -> Array:
    """(frames, HANDLES, 3) shifts at RATE that lead from an activation to one that is NaN where any will do."""
    basis = run_in_windows(WEIGHTS, pose_features(positions, activation)).reshape(-1, *BASIS_SHAPE)
    edited = np.isfinite(wanted).any(axis=0)
    steps = np.einsum("tsm,tsmh->tmh", rise_and_fall(activation, wanted)[..., edited], basis[:, :, edited])
    # Muscles that ask for the same step get it once.
    total = steps.sum(axis=1)
    share = np.sum(steps**2, axis=(1, 2)) / np.maximum(np.sum(total**2, axis=1), 1e-12)
    return (np.minimum(share, 1)[:, None] * total).reshape(len(total), -1, 3) @ heading(positions)


def recommend(
    motion: Motion, activation: Array, wanted: Array, encode: Callable[[Motion], Array], rounds: int = ROUNDS
) -> tuple[Motion, Array]:
    """The motion changed towards the wanted activation, and the activation that `encode` finds in it.

    Activations are (frames, MUSCLES) on the motion's timestamps. With no change, the motion itself returns.
    """
    wanted = np.where((np.abs(wanted - activation) > 0).any(axis=0), wanted, np.nan)
    if np.isnan(wanted).all():
        return motion, activation
    time, positions = even_positions(motion, RATE)
    size = stature(motion.positions) / USUAL_HEIGHT
    rests = on_timestamps(time, planted(positions, RATE), motion.time)
    rests = np.maximum(rests, planted(smooth(motion.time, motion.positions, 4.0), motion.rate))
    rests = np.minimum(1.1 * smooth(motion.time, rests, 5.0).clip(0) + (rests > 0.99), 1)

    def at_rate(values: Array) -> Array:
        return on_timestamps(motion.time, values, time)

    shifts = np.zeros((len(time), len(HANDLES), 3))
    result = motion, activation
    for done in range(rounds):
        progress.report("Editing", done / rounds)
        step = _decoded_shifts(even_positions(result[0], RATE)[1], at_rate(result[1]), at_rate(wanted))
        shifts += smooth(time, step, _SMOOTHING)
        shifts /= np.maximum(length(shifts) / _FURTHEST, 1)[..., None]
        fine = smooth(
            motion.time, on_timestamps(time, shifts.reshape(len(time), -1), motion.time), 2 * _SMOOTHING
        )
        moved = replace(
            motion, positions=repose(motion.positions, size * fine.reshape(-1, *shifts.shape[1:]), rests)
        )
        result = moved, encode(moved)
    return result
