"""Finding where an EMG recording lies in a movement, when no clock says."""

from typing import NamedTuple

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.correlation import sliding_correlation, standardise
from sinewy.kinematics.filters import resample
from sinewy.muscles.emg_channels import muscle_of

_RATE = 25.0
_WEAKEST_MATCH = (10, 60), (0.6, 0.3)  # seconds of overlap, and the correlation that they need
_LARGEST_DRIFT = 0.002
_DRIFT_SHOWS_AFTER = 60.0  # s
_ADVICE = "give --offset, or --emg-start and --video-start"


class Sync(NamedTuple):
    """The recording's time is `offset + (1 + drift) × the EMG's time`. `match` is a correlation."""

    offset: float
    drift: float = 0.0
    match: float | None = None

    def place(self, emg_time: Array) -> Array:
        return self.offset + (1 + self.drift) * emg_time


def find_sync(envelopes: Signal, activation: Signal) -> Sync:
    """The offset, and in a long recording the drift, at which measured and estimated muscles agree best.

    A channel that names its muscle is compared with it, and any other with the muscle that suits it best.
    """
    from scipy.optimize import minimize
    from scipy.signal import find_peaks

    emg_time, emg = resample(envelopes.time, envelopes.values, _RATE)
    time, estimated = resample(activation.time, activation.values, _RATE)
    shorter = min(len(emg_time), len(time))
    activity = np.ma.masked_invalid(estimated).std(axis=0).filled(0)
    if shorter < 2 * _RATE or activity.max() < 0.01:
        raise SinewyError(f"there is too little movement to align the EMG by; {_ADVICE}")
    emg, estimated = standardise(emg), standardise(estimated)
    busiest = [column for column in np.argsort(-activity)[:8] if activity[column] > 0.4 * activity.max()]
    partners = [
        [activation.names.index(muscle)] if (muscle := muscle_of(name)) else busiest
        for name in envelopes.names
    ]
    # The channels of muscles that hardly work are mostly noise.
    say = np.array([activity[own].max() ** 2 for own in partners]) * emg.any(axis=0)
    say /= max(say.sum(), 1e-12)

    middle, long = emg_time.mean(), shorter > _DRIFT_SHOWS_AFTER * _RATE
    tries = round(_LARGEST_DRIFT * shorter / _RATE / 0.4) * long
    best: tuple[float, float, Array, Array] | None = None
    for drift in np.linspace(-_LARGEST_DRIFT, _LARGEST_DRIFT, 2 * tries + 1) if tries else [0.0]:
        fit = np.zeros(len(emg) + len(estimated) - 1)
        for channel, own, weight in zip(emg.T, partners, say, strict=True):
            stretched = np.interp(middle + (emg_time - middle) / (1 + drift), emg_time, channel)
            correlation, overlap = sliding_correlation(stretched[:, None], estimated[:, own])
            fit += weight * correlation.max(axis=1)
        evidence = np.arctanh(fit.clip(0, 0.999)) * (overlap / shorter) ** 0.25 * (overlap >= shorter / 2)
        if best is None or evidence.max() > best[0]:
            best = evidence.max(), drift, evidence, fit
    assert best is not None
    top, drift, evidence, fit = best
    lag = int(evidence.argmax())
    # A few repetitions of any exercise match a few of another by chance.
    if fit[lag] < np.interp(shorter / _RATE, *_WEAKEST_MATCH):
        raise SinewyError(f"the EMG does not follow this movement (r = {fit[lag]:.2f} at best); {_ADVICE}")
    rivals = [peak for peak in find_peaks(evidence, height=0.95 * top)[0] if abs(peak - lag) > 0.3 * _RATE]
    if rivals:
        raise SinewyError(f"the movement repeats so evenly that the EMG fits in several places; {_ADVICE}")

    coarse = time[0] - emg_time[0] + (lag + 1 - len(emg)) / _RATE
    inside = (emg_time + coarse >= time[0]) & (emg_time + coarse <= time[-1])
    measured, centre = standardise(emg[inside]), emg_time[inside].mean()
    half = np.ptp(emg_time[inside]) / 2

    def sync_of(shifts: Array) -> Sync:
        """From seconds by which the overlap's middle moves and, if it is long, by which it stretches."""
        rate = shifts[1] / half if long else 0.0
        return Sync(float(coarse + shifts[0] - rate * centre), float(rate))

    def mismatch(shifts: Array) -> float:
        at = sync_of(shifts).place(emg_time[inside])
        moved = standardise(np.column_stack([np.interp(at, time, muscle) for muscle in estimated.T]))
        correlation = measured.T @ moved / len(moved)
        return -float(say @ [row[own].max() for row, own in zip(correlation, partners, strict=True)])

    start = np.array([drift * (centre - middle), drift * half])[: 1 + long]
    options = {"initial_simplex": np.vstack([start, start + 0.05 * np.eye(len(start))]), "xatol": 1e-3}
    refined = minimize(mismatch, start, method="Nelder-Mead", options=options)
    return sync_of(refined.x)._replace(match=-float(refined.fun))
