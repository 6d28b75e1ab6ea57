"""Finding channels that cannot be believed, and measuring noise. Readings are (rows, channels)."""

import numpy as np

from sinewy.core.types import Array
from sinewy.kinematics.filters import runs

NOISE_ABOVE = 5.0
"""Hz. A limb moves more slowly than this."""
LEAST_SNR = 10.0
"""Decibels. Below this the angles cannot be trusted."""
_LONGEST_SPIKE = 3  # rows
_MOST_MENDED = 0.01  # of the rows


def _bridged(values: Array) -> Array:
    known = np.flatnonzero(np.isfinite(values))
    return np.asarray(np.interp(np.arange(len(values)), known, values[known]))


def _powers(values: Array, rate: float) -> tuple[float, float]:
    """Power of the movement and of the noise. Mirroring keeps the two ends from counting as a step."""
    values = _bridged(values)
    power = np.abs(np.fft.rfft(np.r_[values, values[::-1]] - values.mean())) ** 2
    noisy = np.fft.rfftfreq(2 * len(values), 1 / rate) > NOISE_ABOVE
    return float(power[~noisy].sum()), float(power[noisy].sum())


def signal_to_noise(readings: Array, rate: float) -> float | None:
    """Decibels over all channels; None if the rate is too low to show noise, or nothing varies."""
    signal, noise = np.sum([_powers(values, rate) for values in readings.T], axis=0)
    return float(10 * np.log10(signal / noise)) if signal > 0 and noise > 0 else None


def _leaps(values: Array) -> Array:
    """(rows - 1,) steps that are larger than a limb can make."""
    steps = np.abs(np.diff(values))
    if not steps.any():
        return np.zeros(len(steps), bool)
    usual = max(np.percentile(steps, 80), np.median(steps[steps > 0]))
    return np.asarray(steps > max(15 * usual, 0.35 * np.ptp(np.percentile(values, [1, 99]))))


def _spikes(values: Array) -> Array:
    """(rows,) readings that leap away and straight back, or leap at either end, as a cut line does."""
    spikes = np.zeros(len(values), bool)
    leaps = np.flatnonzero(_leaps(values))
    for away, back in zip(leaps.tolist(), leaps[1:].tolist(), strict=False):
        if back - away <= _LONGEST_SPIKE and not spikes[away]:
            excursion = abs(values[away + 1] - values[away])
            spikes[away + 1 : back + 1] = abs(values[back + 1] - values[away]) < 0.5 * excursion
    for leap in leaps[~spikes[leaps] & ~spikes[leaps + 1]].tolist():
        if leap < _LONGEST_SPIKE:
            spikes[: leap + 1] = True
        elif leap + 1 >= len(values) - _LONGEST_SPIKE:
            spikes[leap + 1 :] = True
    return spikes


def mend_spikes(readings: Array) -> tuple[Array, Array]:
    """The readings with rare spikes taken out, and (channels,) how many each had."""
    mended, counts = readings.astype(float), np.zeros(readings.shape[1], int)
    mended[np.isinf(mended)] = np.nan
    for channel, values in enumerate(mended.T):
        known = np.flatnonzero(np.isfinite(values))
        spikes = known[_spikes(values[known])]
        if len(spikes) <= max(_MOST_MENDED * len(known), _LONGEST_SPIKE):
            values[spikes], counts[channel] = np.nan, len(spikes)
            # Nothing lies beyond an end to bridge to, so the nearest reading is held there.
            if len(spikes) and len(sound := np.setdiff1d(known, spikes)):
                at_ends = spikes[(spikes < sound[0]) | (spikes > sound[-1])]
                values[at_ends] = values[at_ends.clip(sound[0], sound[-1])]
    return mended, counts


def _unsteady(values: Array, alone: Array) -> str | None:
    """`alone` marks the steps at which the other channels do not all leap too, as they do in a slip."""
    leaps = _leaps(values)
    spikes = len(runs(_spikes(values)))
    if spikes >= 3 and 4 * spikes >= leaps.sum():
        return "spiking"
    steps = np.abs(np.diff(values))[leaps & alone]
    return "jumping" if len(steps) >= 4 or (steps > 0.8 * np.ptp(values)).any() else None


def _stuck(values: Array, movement: Array, rate: float) -> str | None:
    """Whether a channel stands still, or only hisses, while the others show `movement` (0 to 1)."""
    signal, noise = _powers(values, rate)
    if not np.ptp(values) or signal < 0.5 * noise:
        return "dead"
    for limit in (values.min(), values.max()):
        pinned = values == limit
        # A channel that flattens out towards the straight end is merely insensitive there.
        needed = 0.25 if np.mean(movement[pinned]) > 0.5 else 0.5
        piled = pinned.sum() > 2 * np.sum(~pinned & (np.abs(values - limit) < 0.05 * np.ptp(values)))
        if pinned.mean() > 0.05 and piled and np.ptp(np.percentile(movement[pinned], [5, 95])) > needed:
            return "saturated"
    for start, stop in runs(np.diff(values) == 0) if len(np.unique(values)) > 10 else ():
        if stop - start > 2 * rate and np.ptp(movement[start:stop]) > 0.7:
            return "dead"
    return None


def find_faults(readings: Array, rate: float, least_swing: Array) -> dict[int, str]:
    """For each faulty channel, by index: dead, saturated, spiking or jumping.

    A channel shows that the joint moves only if it varies by its (channels,) `least_swing`.
    """
    present = np.isfinite(readings)
    absent = present.sum(axis=0) <= 0.8 * present.sum(axis=0).max()
    faults = dict.fromkeys(np.flatnonzero(absent).tolist(), "dead")
    series = {index: _bridged(readings[:, index]) for index in np.flatnonzero(~absent).tolist()}
    if len(readings) < 20 or not series:
        return faults
    leaping = np.sum([_leaps(values) for values in series.values()], axis=0)
    alone = leaping < max(2, 0.7 * len(series))
    faults |= {index: fault for index, values in series.items() if (fault := _unsteady(values, alone))}

    powers = {index: _powers(values, rate) for index, values in series.items() if index not in faults}
    moving = [
        index
        for index, (signal, noise) in powers.items()
        if signal > 30 * noise and np.ptp(series[index]) > least_swing[index]
    ]
    for index in powers:
        if others := [other for other in moving if other != index]:
            witness = series[max(others, key=lambda other: powers[other][0])]
            # The witness must show more than the flicker of a sensor at rest.
            if len(np.unique(witness)) > 15 and len(witness) > 2 * rate:
                low, high = np.percentile(witness, [0.5, 99.5])
                movement = (witness - low) / max(high - low, 1e-12)
                if fault := _stuck(series[index], movement, rate):
                    faults[index] = fault
    return dict(sorted(faults.items()))


def far_off(stretch: Array) -> list[int]:
    """Channels whose (rows, channels) stretch, in spans, lies far from the fitted range, unlike most."""
    distance = np.abs(np.median(np.nan_to_num(stretch - 0.5), axis=0))
    return list(np.flatnonzero(distance > 8 * max(np.quantile(distance, 0.5, method="lower"), 1)).tolist())
