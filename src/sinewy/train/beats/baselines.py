"""Beat trackers that learn nothing. Each gives the seconds of a motion's beats."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.kinematics.geometry import length
from sinewy.music.movement import RATE, Movement, blur, movement_of
from sinewy.music.tempogram import TEMPI, joint_signals, power_at


def _mean_speed(movement: Movement) -> Array:
    return np.asarray(np.nan_to_num(length(movement.velocity)).mean(axis=1))


def librosa_on_deceleration(motion: Motion) -> Array:
    """An audio beat tracker, given the body's loss of speed in place of onsets."""
    from librosa.beat import beat_track

    movement = movement_of(motion)
    braking = np.maximum(-np.gradient(_mean_speed(movement)), 0)
    _, frames = beat_track(onset_envelope=braking, sr=RATE, hop_length=1)
    return np.asarray(movement.time[frames.astype(int)])


def spectra_and_speed_minima(motion: Motion) -> Array:
    """The tempo with most power at it and its double, over all joints; the phase at which the body is slowest."""
    movement = movement_of(motion)
    tempi = np.arange(TEMPI[0], TEMPI[-1], 0.1)
    power = power_at(joint_signals(movement), RATE, np.r_[tempi, 2 * tempi] / 60).sum(axis=0)
    period = 60 / tempi[power.reshape(2, -1).sum(axis=0).argmax()]
    grids = movement.time[0] + period * (np.arange(32)[:, None] / 32 + np.arange(motion.duration // period))
    speeds = np.interp(grids, movement.time, blur(_mean_speed(movement), 1))
    return np.asarray(grids[speeds.mean(axis=1).argmin()])
