"""Beat trackers that learn nothing. Each gives the seconds of a motion's beats."""

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.types import Array
from sinewy.music.movement import RATE, mean_speed, movement_of
from sinewy.music.tempogram import TEMPI, joint_signals, power_at


def librosa_on_deceleration(motion: Motion) -> Array:
    """An audio beat tracker, given the body's loss of speed in place of onsets."""
    from librosa.beat import beat_track

    time, speed = mean_speed(motion)
    braking = np.nan_to_num(np.maximum(-np.gradient(speed), 0))
    _, frames = beat_track(onset_envelope=braking, sr=RATE, hop_length=1)
    return np.asarray(time[frames.astype(int)])


def spectra_and_speed_minima(motion: Motion) -> Array:
    """The tempo with most power at it and its double, and the phase at which the body is slowest."""
    movement = movement_of(motion)
    tempi = np.arange(TEMPI[0], TEMPI[-1], 0.1)
    power = power_at(joint_signals(movement), RATE, np.r_[tempi, 2 * tempi] / 60).sum(axis=0)
    period = 60 / tempi[power.reshape(2, -1).sum(axis=0).argmax()]
    grids = movement.time[0] + period * (np.arange(32)[:, None] / 32 + np.arange(motion.duration // period))
    speeds = np.interp(grids, *mean_speed(motion))
    return np.asarray(grids[np.nanmean(speeds, axis=1).argmin()])
