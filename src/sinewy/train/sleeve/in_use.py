"""What live use, noise and labels from a video cost."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from typing import Any

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.model import SlipModel
from sinewy.sensors.recording import prepare
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.stream import Tracker
from sinewy.train.sleeve.data import Take, adapted_estimates


class AtOnce(Executor):
    """Does a tracker's background work on the spot, so that a replay does not depend on timing."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(fn(*args, **kwargs))
        return done


def replay(sleeve: Sleeve, take: Take) -> Array:
    """(rows,) angles from the samples given one at a time."""
    assert isinstance(sleeve.model, SlipModel)
    log, tracker = take.log().select(*sleeve.channels), Tracker(sleeve, sleeve.model, sleeve.rate, AtOnce())
    pairs = [
        pair
        for row in zip(log.time.tolist(), log.values.tolist(), strict=True)
        for pair in tracker.push(*row)
    ]
    return np.asarray(np.interp(log.time, *np.array(pairs).T))


def noise_cases(trials: Sequence[tuple[Sleeve, Take]]) -> Array:
    """(cases, 2) decibels and error, with white noise of up to half a channel's standard deviation."""
    rng, cases = np.random.default_rng(0), []
    for sleeve, take in trials:
        for level in (0, 0.1, 0.25, 0.5):
            noisy = take._replace(readings=rng.normal(take.readings, level * take.readings.std(axis=0)))
            cases.append((prepare(noisy.log()).snr, take.error(adapted_estimates(sleeve, noisy))))
    return np.array(cases)
