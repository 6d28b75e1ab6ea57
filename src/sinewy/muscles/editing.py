"""From edited muscles to a recommended motion.

The first step is the paper's: the difference between the edited and the unedited reconstruction. Many
poses give the same activation, so that difference often misses. The result is therefore encoded again,
and what is left is decoded around the person's own pose, a few times over.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from sinewy.core import progress
from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import length, stature
from sinewy.muscles.decoder import RATE, decode_levels, emg_levels
from sinewy.muscles.names import ARM_COLUMNS, MEASURED, MUSCLES
from sinewy.muscles.posture import MODEL_HEIGHT, even_positions, on_timestamps
from sinewy.muscles.reposing import HANDLES, handles, heading, planted, repose, steadied
from sinewy.muscles.sensitivity import least_shifts

CORRECTIONS = 4
_FURTHEST = np.array([0.35, 0.28, 0.3, 0.3, 0.45, 0.45])  # metres, for each handle
_SMOOTHING, _JUDGING = 0.7, 0.5  # Hz, of a step and of whether it helped
_FIRST_GAIN = 3.0  # damping and smoothing both shorten a step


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


def _reconstructed_difference(before: Array, wanted: Array) -> Array:
    """(frames, HANDLES, 3) shifts in the body's own axes, from two (frames, MUSCLES) activations at RATE."""
    levels = emg_levels(np.stack([before, wanted])[..., : len(MEASURED)])
    unedited, edited = (handles(decode_levels(own)[..., :3]) for own in levels)
    return np.asarray(edited - unedited)


def _movable(edited: Array, positions: Array) -> Array:
    """(frames, HANDLES, 1) from 0 to 1. An arm moves for its own muscles, and the body for the others.

    Where the hands are planted, only the body can move for the arms.
    """
    arms = [MUSCLES[column][-2:] for column in ARM_COLUMNS if edited[column]]
    body = np.maximum(edited.sum() > len(arms), planted(positions, RATE)[:, 2:].max(axis=1))
    shares = [
        np.full(len(body), handle[-2:] in arms) if handle.startswith("wrist") else body for handle in HANDLES
    ]
    return np.stack(shares, axis=1)[..., None]


class _Poser:
    """Puts shifts at RATE on a motion's own frames."""

    def __init__(self, motion: Motion) -> None:
        self.motion, self.size = motion, stature(motion.positions) / MODEL_HEIGHT
        self.time, self.positions = even_positions(motion, RATE)
        rests = planted(smooth(motion.time, motion.positions, 4.0), motion.rate)
        # A foot is let go gradually, and only once it has left the floor.
        self.rests = np.maximum(rests, (2 * smooth(motion.time, rests, 1.5)).clip(0, 1))

    def __call__(self, shifts: Array) -> Motion:
        time = self.motion.time
        fine = smooth(time, on_timestamps(self.time, shifts.reshape(len(shifts), -1), time), 4.0)
        fine = self.size * fine.reshape(len(time), len(HANDLES), 3)
        reposed = repose(self.motion.positions, fine, self.rests)
        return replace(self.motion, positions=steadied(time, self.motion.positions, reposed, self.rests))


def recommend(
    motion: Motion,
    activation: Array,
    wanted: Array,
    encode: Callable[[Motion], Array],
    corrections: int = CORRECTIONS,
) -> tuple[Motion, Array]:
    """The motion changed towards the wanted activation, and the activation that `encode` finds in it.

    Activations are (frames, MUSCLES) on the motion's timestamps. With no change, the motion itself returns.
    """
    edited = (np.abs(wanted - activation) > 0).any(axis=0)
    if not edited.any():
        return motion, activation
    pose = _Poser(motion)
    time, positions = pose.time, pose.positions
    reached, goal = (on_timestamps(motion.time, values, time) for values in (activation, wanted))

    movable = _movable(edited, positions)

    asked = np.nanmax(np.abs(goal - reached)) + 1e-9

    def cost(shifts: Array, found: Array) -> Array:
        """Mostly the miss that lasts, since posture cannot shape each burst; a little for moving at all."""
        miss = np.nan_to_num(found - goal)[:, edited] / asked
        passing = 0.3 * np.abs(miss).mean(axis=1) + 0.05 * length(shifts.reshape(len(time), -1))
        return np.asarray(np.abs(smooth(time, miss, _JUDGING)).mean(axis=1) + smooth(time, passing, _JUDGING))

    shifts, gain = np.zeros((len(time), len(HANDLES), 3)), np.full(len(time), _FIRST_GAIN)
    # The paper's decoder knows only the eight measured muscles.
    for correction in range(0 if edited[: len(MEASURED)].any() else 1, corrections + 1):
        progress.report("Editing", correction / (corrections + 1))
        if correction:
            step = gain[:, None, None] * least_shifts(positions, reached, goal, edited, movable)
        else:
            step = movable * _reconstructed_difference(reached, goal)
        trial = shifts + smooth(time, step @ heading(positions), _SMOOTHING)
        trial /= np.maximum(length(trial) / _FURTHEST, 1)[..., None]
        moved = pose(trial)
        found = encode(moved)
        if not corrections:
            return moved, found
        # A step is kept only in the stretches where it helped. There the next is bolder, elsewhere shorter.
        found = on_timestamps(motion.time, found, time)
        kept = smooth(time, 1.0 * (cost(trial, found) < cost(shifts, reached)), _JUDGING).clip(0, 1)
        shifts = shifts + kept[:, None, None] * (trial - shifts)
        reached = reached + kept[:, None] * (found - reached)
        positions = positions + kept[:, None, None] * (even_positions(moved, RATE)[1] - positions)
        gain *= 0.4 + 1.3 * kept if correction else 1
    moved = pose(shifts)
    return moved, encode(moved)
