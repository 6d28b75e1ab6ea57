"""Walking with markers and EMG. These trials never train or tune anything."""

from collections.abc import Callable, Iterator

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.signal import Signal
from sinewy.core.skeleton import Skeleton
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.io.store import read_arrays
from sinewy.kinematics.correlation import correlation
from sinewy.kinematics.mapping import to_body
from sinewy.muscles.estimate import Activation
from sinewy.train.muscles.laboratory import Trial, pooled
from sinewy.train.settings import Settings

_CHANNELS = {
    "quadriceps_r": ("Rectus femoris", "Vastus lateralis", "Vastus medialis", "RF", "VL", "VM"),
    "hamstrings_r": ("Biceps femoris caput longu", "Semitendinosus", "BF", "MH"),
    "glutes_r": ("Gluteus maximus", "Gluteus medius", "GMAX", "GMED"),
    "calves_r": ("Gastrocnemius lateralis", "Gastrocnemius medialis", "Soleus", "SOL", "GAS"),
    "tibialis_r": ("Tibialis anterior", "TA"),
}
_LONGEST_LAG = 0.25  # s


def walking_trials(settings: Settings) -> Iterator[Trial]:
    folder = settings.dataset("emg/gait")
    for path in [*sorted(folder.glob("unipd_*.npz")), folder / "rajagopal_walk.npz"]:
        stored = read_arrays(path)
        markers = Skeleton(path.stem, tuple(map(str, stored["marker_names"])))
        names = [name.removeprefix("Right ") for name in stored["emg_names"]]
        emg = {
            muscle: pooled(stored["emg_envelope"][:, np.isin(names, own)])
            for muscle, own in _CHANNELS.items()
        }
        yield Trial(
            to_body(Motion(stored["time"].astype(float), stored["markers"].astype(float), markers)), emg
        )


def _lag(trials: list[Trial], guesses: list[Signal], muscle: str) -> float:
    """Seconds by which the guess trails the EMG."""
    lags = np.arange(-_LONGEST_LAG, _LONGEST_LAG, 0.005)

    def match(lag: float) -> float:
        later = [np.interp(guess.time + lag, guess.time, guess[muscle], np.nan, np.nan) for guess in guesses]
        return sum(
            correlation(values, trial.emg[muscle]) for values, trial in zip(later, trials, strict=True)
        )

    return float(max(lags, key=match))


def walking_table(trials: list[Trial], methods: dict[str, Callable[[Motion], Signal]]) -> Table:
    rows = []
    for name, method in methods.items():
        guesses = [method(trial.motion) for trial in trials]
        pairs = list(zip(guesses, trials, strict=True))
        row = {
            muscle[:-2]: np.mean([correlation(guess[muscle], trial.emg[muscle]) for guess, trial in pairs])
            for muscle in _CHANNELS
        }
        rows.append(
            {
                "method": name,
                **row,
                "quadriceps lag (ms)": round(1000 * _lag(trials, guesses, "quadriceps_r")),
            }
        )
    return Table(f"Walking: mean r over {len(trials)} trials, from markers alone", rows, "No lag is removed.")


def walking_band(trials: list[Trial], activations: list[Activation]) -> dict[str, float]:
    """Coverage over all five muscles, with each trial's EMG scaled to the estimate's mean."""
    inside: list[Array] = []
    widths = []
    for trial, activation in zip(trials, activations, strict=True):
        for muscle, emg in trial.emg.items():
            values, low, high = (
                curve[muscle] for curve in (activation.values, activation.low, activation.high)
            )
            seen = np.isfinite(values)
            scaled = emg * values[seen].mean() / emg[seen].mean()
            inside.append(((low <= scaled) & (scaled <= high))[seen])
            widths.append(np.nanmean(high - values))
    return {"coverage": float(np.concatenate(inside).mean()), "mean half-width": float(np.mean(widths))}
