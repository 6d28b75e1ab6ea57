"""Cross-validation of Video2Rhythm. No network is scored on a piece, or a dancer, that tuned it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import mir_eval
import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.music.beat_network import Network, shipped_network
from sinewy.music.video2rhythm import find_rhythm
from sinewy.train.beats.baselines import librosa_on_deceleration, spectra_and_speed_minima
from sinewy.train.beats.dances import Dance, load_dances
from sinewy.train.beats.training import Trainer
from sinewy.train.settings import Settings

_CROP_SECONDS = 10
_WHOLE, _CROPS = "whole clips", "10 s crops"
_FOLDS = {"piece": 7, "dancer": 3}
_BASELINES: dict[str, Callable[[Motion], Array]] = {
    "librosa": librosa_on_deceleration,
    "spectra": spectra_and_speed_minima,
}

Tracker = Callable[[Motion], Array]


@dataclass(frozen=True, eq=False)
class Trial:
    """A motion cut or bent from a dance, and its true beats."""

    kind: str
    dance: Dance
    motion: Motion
    beats: Array


def _trials(dance: Dance, random: np.random.Generator) -> Iterator[Trial]:
    """Every trial starts at a random moment, because nearly every dance starts on a beat."""
    motion, duration = dance.motion, dance.motion.duration
    beats = np.arange(dance.first_beat, duration, 60 / dance.tempo)

    def trial(kind: str, start: float, seconds: float, bend: Callable[[Array], Array] = np.asarray) -> Trial:
        part = motion.frames((motion.time >= start) & (motion.time < start + seconds))
        time, inside = bend(part.time), (beats >= part.time[0]) & (beats <= part.time[-1])
        return Trial(kind, dance, replace(part, time=time - time[0]), bend(beats[inside]) - time[0])

    yield trial(_WHOLE, random.uniform(0, 60 / dance.tempo), duration)
    if duration < _CROP_SECONDS - 1:
        return
    for _ in range(round(duration / 3)):
        yield trial(_CROPS, random.uniform(0, max(duration - _CROP_SECONDS, 0.6)), _CROP_SECONDS)
    if duration < 3 * _CROP_SECONDS:
        return
    for tempo in range(60, 181, 20):
        seconds = _CROP_SECONDS * tempo / dance.tempo
        stretch = partial(np.multiply, dance.tempo / tempo)
        yield trial("10 s crops at 60 to 180 BPM", random.uniform(0, duration - seconds), seconds, stretch)
    yield trial(
        "whole clips that speed up by 25%", random.random(), duration, lambda t: t - 0.1 * t**2 / duration
    )


def score_beats(true: Array, found: Array) -> tuple[bool, float]:
    """Whether the mean tempo is within 4%, and the F-measure at 70 ms."""
    if len(found) < 2:
        return False, 0.0
    ratio = np.diff(true).mean() / np.diff(found).mean()
    return bool(abs(ratio - 1) <= 0.04), float(mir_eval.beat.f_measure(true, found, 0.07))


def folds(dances: list[Dance], by: str) -> list[set[str]]:
    """The pieces or dancers to leave out together. They are dealt by length, so the long ones stand apart."""
    seconds: Counter[str] = Counter()
    for dance in dances:
        seconds[getattr(dance, by)] += round(dance.motion.duration)
    names = [name for name, _ in seconds.most_common()]
    return [set(names[fold :: _FOLDS[by]]) for fold in range(min(_FOLDS[by], len(names)))]


def _ours(network: Network, motion: Motion) -> Array:
    return find_rhythm(motion, network=network).beats


def _trackers(trainer: Trainer, dances: list[Dance]) -> dict[str, dict[Dance, Tracker]]:
    """For each method, the tracker that may be scored on each dance."""
    methods: dict[str, dict[Dance, Tracker]] = {}
    for by in _FOLDS:
        for left_out in folds(dances, by):
            unseen = [dance for dance in dances if getattr(dance, by) in left_out]
            network = trainer.tuned([dance for dance in dances if dance not in unseen])
            methods.setdefault(f"{by} left out", {}).update(
                dict.fromkeys(unseen, partial(_ours, network.predict))
            )
    untuned: dict[str, Tracker] = {
        "pre-training only": partial(_ours, trainer.pretrained.predict),
        **_BASELINES,
    }
    return methods | {name: dict.fromkeys(dances, tracker) for name, tracker in untuned.items()}


def evaluate(settings: Settings, aist: Path | None = None) -> list[Table]:
    """Tempo and beats by cross-validation, and by the shipped weights on the test split."""
    dances, random = load_dances(settings, aist), np.random.default_rng(settings.seed)
    trials = [trial for dance in dances for trial in _trials(dance, random)]
    scores = {
        method: np.array([score_beats(trial.beats, trackers[trial.dance](trial.motion)) for trial in trials])
        for method, trackers in _trackers(Trainer(settings), dances).items()
    }
    kinds, pieces = np.array([(trial.kind, trial.dance.piece) for trial in trials]).T
    tested = np.array([trial.dance.split == "test" for trial in trials])
    scores["shipped"] = np.full((len(trials), 2), np.nan)
    for index in np.flatnonzero(tested):
        scores["shipped"][index] = score_beats(
            trials[index].beats, _ours(shipped_network, trials[index].motion)
        )

    plain = np.isin(kinds, (_WHOLE, _CROPS))
    groups = {kind: kinds == kind for kind in dict.fromkeys(map(str, kinds))}
    groups |= {f"{kind}, test pieces": (kinds == kind) & tested for kind in (_WHOLE, _CROPS)}
    by_piece = {piece: plain & (pieces == piece) for piece in sorted(map(str, set(pieces)))}

    def table(title: str, chosen: dict[str, Array], measure: int, note: str = "") -> Table:
        rows = [
            {"trials": name, "n": int(which.sum())}
            | {method: round(float(values[which, measure].mean()), 3) for method, values in scores.items()}
            for name, which in chosen.items()
            if which.any()
        ]
        return Table(title, rows, note)

    note = (
        "librosa follows the body's deceleration; spectra is per-joint power, with beats at the speed minima."
    )
    return [
        table("Tempo within 4%, share of trials", groups, 0, note),
        table(
            "Beat F-measure at 70 ms", groups, 1, "The shipped weights are scored on the test pieces alone."
        ),
        table("Beat F-measure by piece, whole clips and crops", by_piece, 1),
    ]
