"""The sleeve recordings of Zuo et al., and the paper's splits of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.io.formats import read_log, read_signal
from sinewy.sensors.fit import Labelled, fit_model
from sinewy.sensors.follow import Followed, follow
from sinewy.sensors.recording import prepare
from sinewy.sensors.sleeve import Model, Sleeve, fit_channels
from sinewy.sensors.window import RATE
from sinewy.train.settings import Settings

SIX, TWO = ("r1", "r2", "r3", "r4", "r5", "r6"), ("r1", "r6")
_SOURCES = 5


class Take(NamedTuple):
    """(rows, channels) readings and (rows,) true angles, at RATE."""

    readings: Array
    angles: Array
    channels: tuple[str, ...]

    def log(self) -> Signal:
        return Signal(np.arange(len(self.angles)) / RATE, self.readings, self.channels)

    def rows(self, chosen: Array | slice) -> "Take":
        return Take(self.readings[chosen], self.angles[chosen], self.channels)

    def error(self, estimates: Array) -> float:
        return float(np.nanmean(np.abs(estimates - self.angles)))


class Split(NamedTuple):
    sources: list[Take]
    targets: list[Take]


def _take(log: Signal, channels: tuple[str, ...]) -> Take:
    return Take(log.select(*channels).values, log["angle"], channels)


def positions(settings: Settings, channels: tuple[str, ...]) -> list[Take]:
    """One person with the sleeve in 11 positions."""
    log = read_log(settings.dataset("sleeve") / "singlesj_clean.csv", Reading(rate=RATE))
    return [_take(each, channels) for each in log.groups("rawname").values()]


def shuffled(takes: Sequence[Take], count: int) -> list[Split]:
    """The authors' own shuffles: five positions labelled, and six to adapt to."""
    seeds = np.random.RandomState(42).randint(10_000, size=count)
    orders = [
        [takes[index] for index in np.random.RandomState(seed).permutation(len(takes))] for seed in seeds
    ]
    return [Split(order[:_SOURCES], order[_SOURCES:]) for order in orders]


def participants(settings: Settings) -> list[Split]:
    """For each of three people in turn, each of their three recordings as the target of the other two."""
    splits = []
    for person in (1, 2, 3):
        paths = [settings.dataset("sleeve") / f"participant{person}_{number}.csv" for number in (1, 2, 3)]
        takes = [_take(read_signal(path, Reading(rate=RATE)), SIX) for path in paths]
        splits += [Split(takes[:index] + takes[index + 1 :], [takes[index]]) for index in range(3)]
    return splits


def fitted(sources: Sequence[Take], fit: Callable[[Sequence[Labelled]], Model] = fit_model) -> Sleeve:
    """As `sensor fit` would."""
    names = sources[0].channels
    model, usable = fit_channels([(prepare(take.log()), take.angles) for take in sources], names, fit)
    return Sleeve(model, tuple(np.array(names)[usable].tolist()), names, "angle", RATE)


def estimates(sleeve: Sleeve, take: Take) -> Array:
    return sleeve.angles(sleeve.prepare(take.log().select(*sleeve.channels)))


def followed(sleeve: Sleeve, take: Take) -> Followed:
    """As `sensor run` would."""
    return follow(sleeve, sleeve.prepare(take.log().select(*sleeve.channels)))


def adapted_estimates(sleeve: Sleeve, take: Take) -> Array:
    return followed(sleeve, take).angles
