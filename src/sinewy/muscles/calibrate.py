"""Fitting a profile to a person's own EMG."""

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.profile import PIVOT, Profile
from sinewy.core.signal import Signal
from sinewy.core.summary import provenance
from sinewy.core.types import Array
from sinewy.kinematics.correlation import correlation
from sinewy.kinematics.filters import interpolate, resample
from sinewy.muscles.estimate import estimate
from sinewy.muscles.features import RATE
from sinewy.muscles.names import MUSCLES

SHORTEST = 10.0
"""Seconds of EMG and motion together."""
_LONGEST_LAG = 2.0
_EXPONENTS = np.array([1.0, 0.9, 1.1, 0.8, 1.25, 1.4, 1.6])
_LEAST_MATCH = 0.25
_LEAST_SWING = 0.015
_GAIN_LIMIT = 2.5


def _fit_channel(activation: Array, emg: Array) -> tuple[float, float, float, float]:
    """Exponent, EMG at rest, EMG for each unit of the curve, and r."""
    both = np.isfinite(activation + emg)
    activation, emg = activation[both], emg[both]
    curves = PIVOT * (activation / PIVOT) ** _EXPONENTS[:, None]
    matches = np.array([correlation(curve, emg) for curve in curves])
    # A bend has to earn its place.
    best = int(np.argmax(matches - 0.05 * np.log(_EXPONENTS) ** 2))
    slope = max(matches[best], 0) * emg.std() / max(curves[best].std(), 1e-6)
    return (
        float(_EXPONENTS[best]),
        float(emg.mean() - slope * curves[best].mean()),
        slope,
        float(matches[best]),
    )


def fit_profile(activation: Array, emg: Array, names: tuple[str, ...]) -> Profile:
    """The profile for (frames, MUSCLES) activation and simultaneous (frames, names) EMG.

    One scale serves all channels, so a muscle that this person uses more than most comes out higher.
    """
    own = activation[:, [MUSCLES.index(name) for name in names]]
    fits = [_fit_channel(*pair) for pair in zip(own.T, emg.T, strict=True)]
    exponent, rest, slope, match = (np.array(column) for column in zip(*fits, strict=True))
    swing = np.nanstd(own, axis=0)
    telling = (match >= _LEAST_MATCH) & (swing >= _LEAST_SWING)
    if not telling.any():
        raise SinewyError("no EMG channel follows the movement; check the alignment and the channels' names")
    common = np.exp(np.average(np.log(slope[telling]), weights=swing[telling]))
    top = np.clip(np.nanmax(own, axis=0), 0.01, 0.99)
    headroom = np.maximum(top, 0.9) / (PIVOT * (top / PIVOT) ** exponent)
    gain = np.where(telling, np.minimum(np.clip(slope / common, 1 / _GAIN_LIMIT, _GAIN_LIMIT), headroom), 1.0)
    full_scale = np.where(telling, slope / gain, common)
    rest = np.where(telling, rest, np.nanmean(emg - common * own, axis=0))
    idle = [name for name, used in zip(names, telling, strict=True) if not used]
    summary = {
        "r": dict(zip(names, match.round(2).tolist(), strict=True)),
        "gain": dict(zip(names, gain.round(2).tolist(), strict=True)),
        "notes": [f"Left as they were, being idle or unlike their EMG: {', '.join(idle)}."] if idle else [],
    }
    return Profile(names, gain, np.where(telling, exponent, 1.0), top, rest, full_scale, summary)


def _lag(activation: Array, emg: Array) -> int:
    """The frames by which (frames, channels) EMG trails; of near-equal matches, the shortest."""
    reach = round(_LONGEST_LAG * RATE)
    lags = np.arange(-reach, reach + 1)
    padded = np.pad(emg, ((reach, reach), (0, 0)), constant_values=np.nan)
    matches = [
        [correlation(*pair) for pair in zip(activation.T, padded[reach + lag :][: len(emg)].T, strict=True)]
        for lag in lags
    ]
    match = np.average(matches, axis=1, weights=np.nanstd(activation, axis=0) + 1e-9)
    return int(lags[np.argmax(match - 0.03 * np.abs(lags) / RATE)])


def calibrate(
    motion: Motion, emg: Signal, *, mass: float | None = None, load: float = 0.0, load_at: str = "hands"
) -> Profile:
    """A profile from EMG envelopes named after MUSCLES, in one unit, on the clock of a BODY motion.

    A steady lag of up to two seconds is taken for a recording offset: it is removed, and not kept.
    """
    time, measured = resample(emg.time, emg.values, RATE)
    estimated = estimate(motion, mass=mass, load=load, load_at=load_at).values
    activation = interpolate(motion.time, estimated.values, time)
    named = [name for name in MUSCLES if name in emg.names]
    if not named:
        raise SinewyError(
            f"no EMG channel is named after a muscle, such as {MUSCLES[0]}; they are {', '.join(emg.names)}"
        )
    together = {
        name: np.isfinite(activation[:, MUSCLES.index(name)] + measured[:, emg.names.index(name)]).sum()
        / RATE
        for name in named
    }
    names = tuple(name for name in named if together[name] >= SHORTEST)
    if not names:
        raise SinewyError(
            f"calibration needs {SHORTEST:.0f} s of EMG with its limb in view, "
            f"and there are {max(together.values()):.1f} s"
        )
    measured = measured[:, [emg.names.index(name) for name in names]]
    lag = _lag(activation[:, [MUSCLES.index(name) for name in names]], measured)
    frames = np.arange(max(0, -lag), len(time) - max(0, lag))
    profile = fit_profile(activation[frames], measured[frames + lag], names)
    profile.summary.update(
        seconds=round(max(together.values()), 1), lag_s=lag / RATE, provenance=provenance()
    )
    if unused := [name for name in emg.names if name not in names]:
        profile.summary["notes"].append(
            f"Not used, being no muscle's name or too little seen: {', '.join(unused)}."
        )
    if abs(lag) / RATE > 0.2:
        profile.summary["notes"].append(
            f"The EMG was {abs(lag) / RATE:.2f} s {'late' if lag > 0 else 'early'}, and was shifted."
        )
    return profile
