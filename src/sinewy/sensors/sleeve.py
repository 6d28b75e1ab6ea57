"""A model with the names of its channels, and the checks that surround fitting and adapting it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Protocol

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.timeline import climbs
from sinewy.core.types import Array, Summary
from sinewy.kinematics.filters import interpolate, runs
from sinewy.sensors.adapt import adapt_model
from sinewy.sensors.fit import Labelled, fit_model, joined
from sinewy.sensors.model import Axes, SlipModel, Wearing
from sinewy.sensors.recording import Recording, prepare
from sinewy.sensors.verdict import Verdict
from sinewy.sensors.window import RATE, extremes, taps

MOST_CHANNELS = 64
_LEAST_SECONDS = 3.0
_LEAST_RANGE = 10.0  # degrees
_AT_REST = 0.15  # of the channels' span
_FAMILIAR = (-0.5, 1.8)
_REWIRED = 5  # spans from the middle of the fitted range


class SelfAdapting(Protocol):
    """A model by another method than the default."""

    method: ClassVar[str]

    @property
    def axes(self) -> Axes: ...
    def angles(self, readings: Array) -> Array: ...
    def adapted(self, pieces: Sequence[Array]) -> tuple["SelfAdapting", Verdict]: ...
    def stored(self) -> tuple[dict[str, Array], dict[str, Any]]: ...


Model = SlipModel | SelfAdapting


@dataclass(frozen=True, eq=False)
class Sleeve:
    """A fitted sleeve.

    Attributes:
        channels: the columns that the model reads.
        columns: all that the device sent, in order, for logs and streams that do not name theirs.
        label: the column that held the known angles.
        rate: the device's rows a second, for logs and streams without a clock.
    """

    model: Model
    channels: tuple[str, ...]
    columns: tuple[str, ...]
    label: str
    rate: float
    summary: Summary = field(default_factory=dict)

    def unnamed_columns(self, rows: Array, *, may_have_angles: bool = True) -> tuple[str, ...]:
        """What each of some unnamed (rows, columns) is. A spare first column must be a clock, and gets ""."""
        layouts, count, clocked = [self.columns, self.channels], rows.shape[1], climbs(rows[:, 0])
        if may_have_angles and all(map(str.isdigit, (*self.columns, self.label))):
            layouts.insert(0, tuple(sorted((*self.columns, self.label), key=int)))
        spare = [(), ("",)] if clocked else [()]
        fitting = [
            (*first, *layout) for layout in layouts for first in spare if len(first) + len(layout) == count
        ]
        if not fitting:
            raise SinewyError(
                f"{count} unnamed columns do not match the fitted ones, {', '.join(self.columns)}; "
                "see --channels"
            )
        # A few rows climb by chance, but no sensor does so throughout a recording.
        if clocked and len(rows) > 20:
            return next((names for names in fitting if names[0] not in self.channels), fitting[0])
        return fitting[0]

    def positions(self, rows: Array) -> list[int]:
        """Where the channels are among a port's first unnamed (rows, columns)."""
        return list(map(self.unnamed_columns(rows, may_have_angles=False).index, self.channels))

    def prepare(self, log: Signal) -> Recording:
        """`log` holds the channels, in order."""
        return prepare(replace(log, names=self.channels), self.model.axes)

    def angles(self, recording: Recording) -> Array:
        """(rows,) in the labels' convention."""
        return recording.on_rows(self.model.angles)

    def share_outside(self, recording: Recording) -> float:
        """The share of the recording in which the channels lie far beyond any that were labelled."""
        span = self.model.axes.span
        wearing = self.model.wearing if isinstance(self.model, SlipModel) else Wearing.as_fitted(len(span))
        stretch = self.model.axes.stretch(recording.readings)[..., None]
        level = wearing.without(recording.left_out).correct_taps(stretch, span).sum(axis=1) / span.sum()
        return float(np.mean((level < _FAMILIAR[0]) | (level > _FAMILIAR[1])))

    def seems_rewired(self, recording: Recording) -> bool:
        """Whether the readings lie further from the fitted ones than any slip takes them.

        Adapting brings them back, but cannot tell whether they now fall where they rose.
        """
        axes, used = self.model.axes, ~recording.left_out
        level = np.median(axes.stretch(recording.readings)[:, used].sum(axis=1)) / axes.span[used].sum()
        return bool(abs(level - 0.5) > _REWIRED)

    def without_faults(self, recording: Recording) -> "Sleeve":
        if not isinstance(self.model, SlipModel):
            return self
        return replace(
            self, model=replace(self.model, wearing=self.model.wearing.without(recording.left_out))
        )

    def adapted(self, recording: Recording) -> tuple["Sleeve", Verdict]:
        pieces, model = [piece.readings for piece in recording.pieces], self.model
        if reason := _unfit_for_adapting(recording, model.axes):
            return self.without_faults(recording), Verdict("declined", reason)
        model, verdict = adapt_model(model, pieces) if isinstance(model, SlipModel) else model.adapted(pieces)
        return replace(self, model=model).without_faults(recording), verdict


def moves(recording: Recording, axes: Axes) -> bool:
    stretch, used = axes.stretch(recording.readings), ~recording.left_out
    return bool(
        np.ptp(extremes(taps(stretch[:, used])[..., 0]), axis=0).sum() >= _AT_REST * axes.span[used].sum()
    )


def _unfit_for_adapting(recording: Recording, axes: Axes) -> str | None:
    reasons = []
    if max(len(piece.time) for piece in recording.pieces) < _LEAST_SECONDS * RATE:
        reasons.append(f"adapting takes {_LEAST_SECONDS:.0f} s of unbroken readings")
    elif not moves(recording, axes):
        reasons.append("the joint hardly moves, so a slip cannot be seen")
    if recording.doubt:
        reasons.append(f"{recording.doubt}, so the angles cannot be trusted")
    return "; ".join(reasons) or None


def labelled_pieces(recording: Recording, labels: Array) -> list[Labelled]:
    """The stretches of a recording that have (rows,) labels throughout."""
    found = []
    for _, time, readings in recording.pieces:
        angles = interpolate(recording.time, labels, time)
        found += [Labelled(readings[a:b], angles[a:b]) for a, b in runs(np.isfinite(angles)) if b - a >= 10]
    return found


def fit_channels(
    wearings: Sequence[tuple[Recording, Array]],
    names: Sequence[str],
    fit: Callable[[Sequence[Labelled]], Model] = fit_model,
) -> tuple[Model, Array]:
    """A model of recordings with their (rows,) labels, and which of the (channels,) it could use."""
    pieces = [piece for recording, labels in wearings for piece in labelled_pieces(recording, labels)]
    if (seconds := sum(len(piece.angles) for piece in pieces) / RATE) < _LEAST_SECONDS:
        logged = sum(np.ptp(recording.time) for recording, _ in wearings)
        advice = (
            "check --rate, which is in rows a second"
            if logged < _LEAST_SECONDS
            else "check the angles, or --offset"
        )
        raise SinewyError(
            f"fitting takes at least {_LEAST_SECONDS:.0f} s of readings with known angles, "
            f"and there are {seconds:.1f} s of {logged:.1f} s; {advice}"
        )
    readings, angles = joined(pieces)
    if (swing := np.ptp(np.percentile(angles, [2, 98]))) < _LEAST_RANGE:
        raise SinewyError(
            f"the known angles span only {swing:.1f}°; give them in degrees, over the joint's whole range"
        )
    usable = np.fmax.reduce(readings) > np.fmin.reduce(readings)
    if not usable.any():
        raise SinewyError(f"the readings of {', '.join(names)} never change")
    pieces = [
        Labelled(each[:, usable], labels) for each, labels in pieces if np.isfinite(each[0, usable]).any()
    ]
    model = fit(pieces)
    return replace(model, wearings=len(wearings)) if isinstance(model, SlipModel) else model, usable
