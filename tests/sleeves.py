"""Simulated sleeves that the sleeve's tests share."""

from dataclasses import replace
from functools import cache

import numpy as np

from sinewy import Signal, fit_sleeve
from sinewy.io.csv import write_channels
from sinewy.sensors.simulated import simulate_sleeve


def flexions(seconds=20.0, low=5.0, high=135.0, rate=50.0, seed=0):
    """Times, and degrees of an elbow that bends about every two seconds at an uneven pace."""
    time = np.arange(round(seconds * rate)) / rate
    pace = np.random.default_rng(seed).uniform(0, 6, 2)
    phase = np.pi * time + np.sin(0.5 * time + pace[0]) + 0.4 * np.sin(1.3 * time + pace[1])
    return time, low + (high - low) * (1 - np.cos(phase - phase[0])) / 2


def worn(*, turn=0.0, drift=0.0, noise=1.0, seed=1, **movement):
    """A log of r1 to r6 and the true `angle`."""
    time, angle = flexions(seed=seed, **movement)
    log = simulate_sleeve(time, angle, turn=turn, drift=drift, noise=noise, seed=seed)
    return Signal(time, np.column_stack([log.values, angle]), (*log.names, "angle"))


def changed(log, name, values):
    table = log.values.copy()
    table[:, log.names.index(name)] = values
    return replace(log, values=table)


def saved(log, path):
    write_channels(path, log)
    return path


@cache
def fitted():
    return fit_sleeve(worn(seed=0))


def error(result, log):
    return np.abs(result["angle"] - log["angle"]).mean()
