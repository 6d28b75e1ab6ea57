"""Raw EMG to its envelope."""

from dataclasses import replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.timeline import usual_step
from sinewy.core.types import Array

BAND = (20.0, 450.0)
SMOOTHING = 6.0
_LONGEST_DROPOUT = 0.1  # s


def _is_envelope(values: Array, rate: float) -> bool:
    """Sampled too slowly to be raw, or never far below zero and with next to nothing in the EMG band."""
    from scipy import signal

    if rate < 3 * BAND[0]:
        return True
    fast = signal.sosfiltfilt(signal.butter(4, BAND[0], "high", fs=rate, output="sos"), values, padlen=0)
    return bool(values.min() > -0.1 * values.max() and fast.var() < 0.02 * values.var())


def _hum(values: Array, rate: float, mains: float) -> float:
    """The power at the mains frequency, for that of its neighbourhood."""
    from scipy import signal

    frequencies, power = signal.welch(values, rate, nperseg=min(len(values), round(rate)))
    away = np.abs(frequencies - mains)
    return float(np.interp(mains, frequencies, power) / (np.median(power[away <= away.min() + 9]) + 1e-300))


def _envelope(raw: Array, rate: float, mains: float | None) -> Array:
    from scipy import signal

    top = min(BAND[1], 0.45 * rate)
    mains = mains or max(50.0, 60.0, key=lambda candidate: _hum(raw, rate, candidate))
    stages = [signal.butter(4, (BAND[0], top), "band", fs=rate, output="sos")]
    stages += [signal.tf2sos(*signal.iirnotch(hum, hum / 2, rate)) for hum in np.arange(mains, top, mains)]
    # A tenth of a second is whole cycles of the mains. Repeated at each end, it lets the notches settle.
    tenth = round(rate / 10)
    lead, tail = np.tile(raw[:tenth], 8), np.tile(raw[-tenth:], 8)
    passed = signal.sosfiltfilt(np.concatenate(stages), np.concatenate([lead, raw, tail]), padlen=0)
    rectified = np.abs(passed[len(lead) : -len(tail)])
    low_pass = signal.butter(2, SMOOTHING, fs=rate, output="sos")
    smoothed = signal.sosfiltfilt(
        low_pass, rectified, padtype="even", padlen=min(len(raw) - 1, round(rate / 2))
    )
    return np.asarray(np.maximum(smoothed, 0))


def envelopes(emg: Signal, *, mains: float | None = None) -> Signal:
    """Band-passed, notched at the mains and its harmonics, rectified and smoothed, all without lag.

    `mains` is in Hz; by default it is 50 or 60, whichever hums more. Channels that are envelopes
    already are left as they are, and dropouts stay empty.
    """
    result, as_given = np.full(emg.values.shape, np.nan), []
    for column, name in enumerate(emg.names):
        rows = np.flatnonzero(np.isfinite(emg.values[:, column]))
        if len(rows) < 2:
            continue
        time, values = emg.time[rows], emg.values[rows, column]
        step = usual_step(time)
        done = _is_envelope(values, 1 / step)
        as_given += [name] * done
        breaks = np.flatnonzero(np.diff(time) > 1.5 * step + _LONGEST_DROPOUT) + 1
        for start, stop in zip([0, *breaks], [*breaks, len(time)], strict=True):
            times, part = time[start:stop], values[start:stop]
            if not done:
                if len(part) < 20:
                    continue
                # Lost samples would break the phase of the hum, so the filters run on an even grid.
                steps = np.diff(times)
                slots = np.r_[0, np.cumsum(np.where(steps > 1.75 * step, np.round(steps / step), 1))]
                even = np.interp(np.arange(slots[-1] + 1), slots, part)
                part = _envelope(even, slots[-1] / (times[-1] - times[0]), mains)[slots.astype(int)]
            within = slice(rows[start], rows[stop - 1] + 1)
            result[within, column] = np.interp(emg.time[within], times, part)
    if np.isnan(result).all():
        raise SinewyError("the EMG has too few samples")
    which = "all channels" if len(as_given) == len(emg.names) else ", ".join(as_given)
    notes = [f"Taken to be envelopes already, and not filtered: {which}."] if as_given else []
    return replace(emg, values=result).noting(notes=notes)
