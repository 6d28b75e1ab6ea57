"""Labels taken at a few held poses, as with a protractor, made into a movement to learn from."""

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.window import RATE

_MOVING = (0.1, 8.0)  # ranges a second; anything faster is a step from one label to the next
_LEAST_MOVING_SECONDS = 1.5
_STEPS, _SWEEP_SECONDS = 20, 20


def only_poses(angles: Array) -> bool:
    speed = np.abs(np.diff(angles)) * RATE / np.ptp(angles)
    return bool(np.sum((speed > _MOVING[0]) & (speed < _MOVING[1])) < _LEAST_MOVING_SECONDS * RATE)


def sweep(readings: Array, angles: Array) -> tuple[Array, Array]:
    """Readings and angles of a joint moving to and fro through the poses in (frames, channels) readings."""
    step = np.rint(_STEPS * (angles - angles.min()) / np.ptp(angles))
    table = np.ma.masked_invalid(np.column_stack([angles, readings]))
    held, *channels = np.ma.vstack([table[step == each].mean(axis=0) for each in np.unique(step)]).T
    time = np.arange(_SWEEP_SECONDS * RATE) / RATE
    swept = held[0] + np.ptp(held.data) * (1 - np.cos(np.pi * time + np.sin(time / 2))) / 2
    known = [~np.ma.getmaskarray(values) for values in channels]
    curves = [
        np.interp(swept, held.data[rows], values.data[rows])
        for rows, values in zip(known, channels, strict=True)
    ]
    return np.column_stack(curves), swept
