"""A log made ready for a model: checked, cut at its gaps, and brought to one rate."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.filters import LONGEST_FILLED_GAP, resample
from sinewy.sensors.health import LEAST_SNR, far_off, find_faults, mend_spikes, signal_to_noise
from sinewy.sensors.model import Axes
from sinewy.sensors.window import RATE

LEAST_RATE = 2.0
MOST_HOURS = 24


class Piece(NamedTuple):
    """An unbroken stretch of a log.

    Attributes:
        rows: the slice of the log that it covers.
        time: (frames,) at RATE.
        readings: (frames, channels); a channel that is left out is NaN throughout.
    """

    rows: slice
    time: Array
    readings: Array


@dataclass(frozen=True, eq=False)
class Recording:
    """One wearing of the sleeve.

    Attributes:
        time: (rows,) as in the log.
        faults: for each faulty channel, what is wrong with it. These are left out, unless all are faulty.
        mended: for each channel that is used and had a few spikes, how many readings were bridged.
        snr: decibels in the channels that are used.
    """

    time: Array
    pieces: list[Piece]
    faults: dict[str, str]
    mended: dict[str, int]
    snr: float | None

    @property
    def readings(self) -> Array:
        """(frames, channels) of all the pieces."""
        return np.concatenate([piece.readings for piece in self.pieces])

    @property
    def left_out(self) -> Array:
        return np.asarray(np.isnan(self.pieces[0].readings[0]))

    @property
    def all_faulty(self) -> bool:
        return len(self.faults) == len(self.left_out)

    @property
    def doubt(self) -> str | None:
        """Why no model's angles can be trusted on this recording."""
        if self.all_faulty:
            return "every channel is faulty"
        if self.snr is not None and self.snr < LEAST_SNR:
            return f"the signal-to-noise ratio is {self.snr:.1f} dB, below {LEAST_SNR:.0f} dB"
        return None

    def between(self, start: float, stop: float) -> "Recording":
        """With the pieces cut to these seconds, the stop not included."""
        first, last = np.searchsorted(self.time, [start, stop]).tolist()
        pieces = []
        for rows, time, readings in self.pieces:
            frames = slice(*np.searchsorted(time, [start, stop]))
            if len(time[frames]):
                cut = slice(max(rows.start, first), min(rows.stop, last))
                pieces.append(Piece(cut, time[frames], readings[frames]))
        return replace(self, pieces=pieces)

    def on_rows(self, angles_of: Callable[[Array], Array]) -> Array:
        """(rows,) angles, by a function of each piece's readings. Long gaps stay empty."""
        angles = np.full(len(self.time), np.nan)
        for rows, time, readings in self.pieces:
            angles[rows] = np.interp(self.time[rows], time, angles_of(readings))
        return angles


def unbroken(time: Array, present: Array, rate: float) -> list[slice]:
    """The stretches of rows in which those that are (rows,) `present` leave no long gap."""
    rows = np.flatnonzero(present)
    breaks = np.flatnonzero(np.diff(time[rows]) > 1 / rate + LONGEST_FILLED_GAP) + 1
    return [slice(part[0], part[-1] + 1) for part in np.split(rows, breaks) if len(part)]


def prepare(log: Signal, axes: Axes | None = None) -> Recording:
    """`log` holds the sleeve's channels alone. A model's `axes` tell what readings to expect."""
    rate = log.rate if len(log) > 1 else RATE
    if rate < LEAST_RATE:
        raise SinewyError(
            f"the log has {rate:.2g} rows a second, too few for a limb; if its clock is wrong, give --rate"
        )
    if len(log) / rate > 3600 * MOST_HOURS:
        raise SinewyError(f"the log is longer than {MOST_HOURS} hours; split it")
    readings, spikes = mend_spikes(log.values)
    faults = find_faults(
        readings, rate, 0.3 * np.abs(axes.unit * axes.size) if axes else np.zeros(len(log.names))
    )
    if axes is not None:
        faults = dict.fromkeys(far_off(axes.stretch(readings) / axes.size), "dead") | faults
    used = np.array([index not in faults for index in range(len(log.names))])
    if not used.any():
        used = np.asarray(np.isfinite(readings).any(axis=0))
    complete = np.asarray(np.isfinite(readings[:, used]).all(axis=1) & used.any())
    if not complete.any():
        raise SinewyError(f"no row has a reading for {', '.join(log.names)}")
    pieces = []
    for rows in unbroken(log.time, complete, rate):
        known = np.flatnonzero(complete[rows]) + rows.start
        time, values = resample(log.time[known], readings[known][:, used], RATE)
        filled = np.isfinite(values).all(axis=1)
        even = np.full((filled.sum(), len(used)), np.nan)
        even[:, used] = values[filled]
        pieces.append(Piece(rows, time[filled], even))
    return Recording(
        log.time,
        pieces,
        {log.names[index]: fault for index, fault in faults.items()},
        {log.names[index]: int(spikes[index]) for index in np.flatnonzero(used & (spikes > 0))},
        signal_to_noise(readings[:, used], rate),
    )
