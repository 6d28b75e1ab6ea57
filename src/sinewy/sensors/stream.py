"""Angles from samples as they arrive, with adaptation in the background."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from typing import NamedTuple

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.filters import LONGEST_FILLED_GAP
from sinewy.sensors.folded import Folded, fold
from sinewy.sensors.model import SlipModel
from sinewy.sensors.sleeve import Sleeve, moves
from sinewy.sensors.verdict import Verdict
from sinewy.sensors.window import AHEAD, LENGTH, RATE

_REVIEW_EVERY, _REVIEWED = 2.0, 10.0  # seconds
_LEAP = 1.5  # spans. A channel that leaps further is held at its last reading until a review has seen it.


class Review(NamedTuple):
    """What the last seconds showed."""

    verdict: Verdict | None
    untrusted: bool
    faults: dict[str, str]
    sleeve: Sleeve
    folded: Folded


class Tracker:
    """Follows a sleeve of the default method. Every few seconds `executor` reviews the last ten."""

    def __init__(
        self, sleeve: Sleeve, model: SlipModel, rate: float, executor: Executor, *, adapt: bool = True
    ) -> None:
        self.sleeve, self.reviews = sleeve, deque[Review](maxlen=100)
        self._folded, self._rate, self._executor = fold(model), rate, executor
        self._adapt = adapt
        self._pending: Future[Review] | None = None
        self._recent: deque[tuple[float, Array]] = deque(maxlen=round(_REVIEWED * rate))
        self._leap = _LEAP * np.abs(model.axes.unit * model.axes.size / model.wearing.scale)
        self._restart(-np.inf, np.zeros(len(sleeve.channels)))

    def _restart(self, time: float, readings: Array) -> None:
        self._window = np.tile(readings, (LENGTH, 1))
        self._start, self._frame, self._reviewed = time, 0, time
        self._time, self._last, self._held = time - 1 / self._rate, readings, np.zeros(len(readings), int)
        self._sum, self._count = np.zeros(len(readings)), 0
        self._recent.clear()

    def push(self, time: float, sample: Sequence[float]) -> list[tuple[float, float]]:
        """The (seconds, angle) pairs, at RATE, that one sample of the channels completes."""
        readings = np.array(sample, float)
        if time - self._time > 1 / self._rate + LONGEST_FILLED_GAP:
            self._restart(time, readings)
        self._recent.append((time, readings))
        self._review(time)
        self._held = (self._held + 1) * (np.abs(readings - self._last) > self._leap)
        if self._held.any():
            longest = 3 if self._held.all() else 1.5 * _REVIEW_EVERY * self._rate
            readings = np.where((self._held > 0) & (self._held <= longest), self._last, readings)
        self._sum += readings
        self._count += 1
        angles = []
        while (due := self._start + self._frame / RATE) <= time + 1e-6:
            self._window[:-1] = self._window[1:]
            # A fast device is averaged, and a slow one interpolated.
            late = (time - due) / (time - self._time) if self._count <= 1 else 0
            newest = self._sum / self._count if self._count else readings
            self._window[-1] = newest + late * (self._last - newest)
            self._sum[:], self._count = 0, 0
            self._frame += 1
            if self._frame > AHEAD:
                angles.append((due - AHEAD / RATE, self._folded.angle(self._window)))
        self._time, self._last = time, readings
        return angles

    def _review(self, time: float) -> None:
        if self._pending and self._pending.done():
            review, self._pending = self._pending.result(), None
            self.sleeve, self._folded = review.sleeve, review.folded
            self.reviews.append(review)
        if not self._pending and time - self._reviewed >= _REVIEW_EVERY:
            self._reviewed = time
            self._pending = self._executor.submit(_reviewed, self.sleeve, list(self._recent), self._adapt)


def _reviewed(sleeve: Sleeve, recent: list[tuple[float, Array]], adapt: bool) -> Review:
    time, readings = map(np.array, zip(*recent, strict=True))
    recording = sleeve.prepare(Signal(time, readings, sleeve.channels))
    sleeve, verdict = sleeve.adapted(recording) if adapt else (sleeve.without_faults(recording), None)
    assert isinstance(sleeve.model, SlipModel)
    untrusted = recording.doubt is not None and moves(recording, sleeve.model.axes)
    return Review(verdict, untrusted, recording.faults, sleeve, fold(sleeve.model))
