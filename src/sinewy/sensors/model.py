"""The default sleeve model: readings in, a joint angle out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.network import Network
from sinewy.sensors.window import extremes, taps

BEND_LIMITS = (-0.3, 1.5)
"""How far outside the labelled range, which is 0 to 1, an estimate may lie."""


@dataclass(frozen=True, eq=False)
class Axes:
    """Turns readings into stretches and angles into bends, which are 0 when straight and rise together.

    Attributes:
        rest: (channels,) readings with the joint straight.
        unit: (channels,) signed readings to one stretch. Alike channels share it, so stretches add up.
        span: (channels,) stretch over the labelled range.
        straight: the label at the straight end of that range.
        travel: the signed change in the label from there to the bent end.
    """

    rest: Array
    unit: Array
    span: Array
    straight: float
    travel: float

    def stretch(self, readings: Array) -> Array:
        return np.asarray((readings - self.rest) / self.unit, np.float32)

    def angle(self, bend: Array) -> Array:
        return np.asarray(self.straight + self.travel * bend.clip(*BEND_LIMITS).astype(float))

    @property
    def size(self) -> Array:
        """(channels,) between a channel's own span and the mean span: a slip moves it towards either."""
        return np.asarray(np.sqrt(self.span * self.span.mean()), np.float32)


def stand_in(stretch: Array, left_out: Array, span: Array) -> Array:
    """(..., channels) stretches with those left out replaced by what the others suggest."""
    kept = ~left_out
    share = np.where(kept, stretch, 0).sum(axis=-1, keepdims=True) / (kept * span).sum(axis=-1, keepdims=True)
    return np.asarray(np.where(kept, stretch, share * span), np.float32)


@dataclass(frozen=True, eq=False)
class Wearing:
    """How the sleeve sits today: each channel's stretch is corrected to `scale * stretch + offset`."""

    scale: Array
    offset: Array
    left_out: Array

    @classmethod
    def as_fitted(cls, channels: int) -> "Wearing":
        return cls(np.ones(channels), np.zeros(channels), np.zeros(channels, bool))

    def without(self, channels: Array) -> "Wearing":
        """With these (channels,) left out as well, or in place of the others if none would remain."""
        both = self.left_out | channels
        return replace(self, left_out=channels if both.all() else both)

    def correct_taps(self, tapped: Array, span: Array) -> Array:
        """Of (frames, channels, TAPS) stretches. All taps but the first are differences, free of offset."""
        scaled = tapped * self.scale[:, None].astype(np.float32)
        scaled[..., 0] += self.offset
        if not self.left_out.any():
            return np.asarray(scaled)
        return stand_in(scaled.swapaxes(1, 2), self.left_out, span).swapaxes(1, 2)


def reader_inputs(tapped: Array, axes: Axes) -> Array:
    """(..., channels * TAPS) of (..., channels, TAPS) stretches."""
    return _centred(tapped, 0.4 * axes.span, axes.size)


def guide_inputs(tapped: Array, ends: Array, axes: Axes) -> Array:
    """The same within the recording's own (2, ..., channels) extremes, and where those extremes lie."""
    low, high = ends
    swing = high - low + 0.05 * axes.size
    context = np.concatenate(
        [
            3 * np.tanh(low / axes.size),
            1.5 * np.log(swing / axes.span).clip(-3, 2),
            3 * np.log(swing.sum(axis=-1, keepdims=True) / axes.span.sum()).clip(-3, 1),
        ],
        axis=-1,
        dtype=np.float32,
    )
    context = np.broadcast_to(context, (len(tapped), context.shape[-1]))
    return np.hstack([_centred(tapped, low + 0.4 * swing, swing), context])


def _centred(tapped: Array, middle: Array, size: Array) -> Array:
    scaled = tapped * (3 / size[..., None]).astype(np.float32)
    scaled[..., 0] = 2 * (tapped[..., 0] - middle) / size
    return np.asarray(scaled.reshape(*tapped.shape[:-2], -1))


@dataclass(frozen=True, eq=False)
class SlipModel:
    """A reader that gives the angle, and the guides that show adaptation where to take it.

    The reader sees one window. A guide also sees the whole recording's resting level and its
    pattern across the channels, from which it has learned to tell a slip from a smaller movement.
    `usual_range` is the span of the reader's bends on the labelled recordings, and `wearings` their number.
    """

    method: ClassVar[str] = "default"
    axes: Axes
    reader: Network
    guides: tuple[Network, ...]
    usual_range: float
    wearing: Wearing
    wearings: int = 1

    def read(self, tapped: Array) -> Array:
        """(frames,) bends of (frames, channels, TAPS) stretches that are already corrected."""
        return self.reader(reader_inputs(tapped, self.axes))

    def angles(self, readings: Array) -> Array:
        """(frames,) in the labels' convention, of (frames, channels) readings at RATE, NaN if left out."""
        wearing = self.wearing.without(np.isnan(readings[0]))
        tapped = taps(self.axes.stretch(readings))
        batches = np.array_split(tapped, 1 + len(tapped) // 8192)
        bends = [self.read(wearing.correct_taps(batch, self.axes.span)) for batch in batches]
        return self.axes.angle(np.concatenate(bends))

    def opinions(self, tapped: Array) -> Array:
        """(guides, frames) bends of one wearing's (frames, channels, TAPS) uncorrected stretches."""
        inputs = guide_inputs(tapped, extremes(tapped[..., 0]), self.axes)
        return np.array([guide(inputs) for guide in self.guides]).clip(*BEND_LIMITS)

    def stored(self) -> tuple[dict[str, Array], dict[str, Any]]:
        guides = np.array([guide.weights for guide in self.guides])
        arrays = {"reader": self.reader.weights, "guides": guides, **vars(self.wearing)}
        return arrays, {"usual_range": self.usual_range, "wearings": self.wearings}

    @classmethod
    def restored(cls, axes: Axes, arrays: Mapping[str, Array], header: Mapping[str, Any]) -> "SlipModel":
        reader, guides = Network(arrays["reader"]), tuple(map(Network, arrays["guides"]))
        wearing = Wearing(arrays["scale"], arrays["offset"], arrays["left_out"])
        return cls(axes, reader, guides, header["usual_range"], wearing, header["wearings"])
