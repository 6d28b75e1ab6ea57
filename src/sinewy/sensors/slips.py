"""Training examples: the labelled recordings replayed as other movements, on a sleeve that has slipped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.model import Axes, stand_in
from sinewy.sensors.window import TAPS, extremes, taps

_MOVEMENTS, _FRAMES_EACH = 150, 400
_LEVELS = [0, TAPS, TAPS + 1]  # the taps that an offset moves: the level, and the two extremes
_TO_LEVELS = np.eye(TAPS + 2, dtype=np.float32)
_TO_LEVELS[0, :TAPS] = 1  # the other taps are differences from the level

# Shares of the examples.
_WHOLE_RANGE, _STILL, _TURNED, _LEFT_OUT, _FAR = 0.5, 0.05, 0.8, 0.1, 0.15
_ABRUPT = 0.4  # of the movements over part of the range: cut off, not narrowed
# Standard deviations in a slip of usual severity: of log gains, and of offsets as a share of the span.
_GAIN, _COMMON_GAIN, _DRIFT = 0.2, 0.2, 0.05
_BOW = 0.3  # that of the change in a channel's curvature
_REACH = 0.05  # that of the log of the movement's size
_BLEND = 2.0  # the most of another channel's response; over 1, it overshoots
_NOISE = 0.03  # the most, as a share of the span


class Source(NamedTuple):
    """A recording's (frames, channels) stretches, (frames,) bends, and its wearing's (2, channels) ends."""

    stretch: Array
    bend: Array
    ends: Array


class Examples(NamedTuple):
    """Windows, each from a wearing and a movement of its own.

    Attributes:
        tapped: (examples, channels, TAPS) stretches.
        ends: (2, examples, channels) extremes of the movement that each window comes from.
        bend: (examples,).
    """

    tapped: Array
    ends: Array
    bend: Array


def narrowed(stretch: Array, bend: Array, start: float, width: float) -> tuple[Array, Array]:
    """The same movement over a `width` of its range, from `start`; both are shares of that range.

    It turns round as smoothly as before, so that a network cannot take a turn for the end of the range.
    """
    low, high = extremes(bend)
    size = max(high - low, 1e-6)
    within = (bend - low) / size
    new = start + width * within
    powers, new_powers = (np.vander(each.clip(-0.05, 1.05), 5) for each in (within, new))
    curve = np.linalg.lstsq(powers, stretch)[0]
    # What the curve leaves is part lag, which shrinks with the movement, and part noise, which does not.
    return new_powers @ curve + np.sqrt(width) * (stretch - powers @ curve), low + size * new


def _movement(stretch: Array, bend: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Part of a recording at another speed, and often over part of its range."""
    length = min(len(bend), int(rng.integers(500, 3000)))
    at = rng.integers(len(bend) - length + 1) + np.arange(0, length - 1, rng.lognormal(0, 0.25))
    before, share = at.astype(int), at % 1
    stretch = stretch[before] + share[:, None] * (stretch[before + 1] - stretch[before])
    bend = bend[before] + share * (bend[before + 1] - bend[before])
    if rng.random() < _WHOLE_RANGE:
        return stretch, bend
    width = rng.uniform(0.2, 1)
    # Most who lack range cannot bend; some cannot straighten.
    start = rng.choice([0, 1 - width, rng.uniform(0, 1 - width)], p=[0.6, 0.2, 0.2])
    if rng.random() < _ABRUPT:
        low, high = extremes(bend)
        kept = (
            np.abs(((bend - low) / max(high - low, 1e-6)).clip(0, 1) - start - width / 2) <= width / 2 + 1e-6
        )
        if kept.sum() > 30:
            return stretch[kept], bend[kept]
    return narrowed(stretch, bend, start, width)


def _channels_in(order: Array, values: Array) -> Array:
    """(examples, channels, ...) values with each example's channels in its own (examples, channels) order."""
    first = order.shape[1] * np.arange(len(order))[:, None]
    return np.asarray(values.reshape(order.size, *values.shape[2:]).take(first + order, axis=0))


def _reshape(shape: Array, rng: np.random.Generator) -> Array:
    """Give each channel, scaled from 0 to 1, some of another's response, and another curvature."""
    count, channels, _ = shape.shape
    mixed = _channels_in(rng.integers(channels, size=(count, channels)), shape)
    mixed -= shape
    mixed *= _BLEND * rng.random((count, channels, 1), np.float32) * rng.random((count, 1, 1), np.float32)
    mixed += shape
    bow = rng.normal(0, _BOW, (count, channels, 1))
    bow = (bow * rng.exponential(size=(count, 1, 1))).clip(-1, 1).astype(np.float32)
    levels = mixed.reshape(-1, len(_TO_LEVELS)) @ _TO_LEVELS
    levels.clip(0, 1, out=levels)
    levels *= 1 - levels
    levels *= bow.reshape(-1, 1)
    mixed += (levels @ np.linalg.inv(_TO_LEVELS)).reshape(mixed.shape)
    return mixed


def _slip(shape: Array, rest: Array, span: Array, axes: Axes, rng: np.random.Generator) -> Array:
    """Stretches after a slip, which moves strain between the channels more than it changes the sum."""
    count, channels = span.shape
    turned = rng.random((count, 1)) < _TURNED
    order = np.where(turned, rng.random((count, channels)).argsort(axis=1), np.arange(channels))
    stretch, span = _channels_in(order, shape), _channels_in(order, span)
    severity = rng.exponential(size=(count, 1))
    moved = span * rng.lognormal(0, _GAIN * severity.clip(max=3), span.shape)
    moved *= span.sum(axis=1, keepdims=True) / moved.sum(axis=1, keepdims=True)
    moved *= rng.lognormal(0, _COMMON_GAIN / np.sqrt(channels) * (1 + severity) / 2)
    drift = axes.size * rng.normal(size=span.shape) + rng.normal(0, 0.7 * axes.span.mean(), (count, 1))
    stretch *= moved[..., None].astype(np.float32)
    offset = (rest + _DRIFT * severity * drift).astype(np.float32)
    for tap in _LEVELS:
        stretch[..., tap] += offset
    return stretch


def simulate(sources: Sequence[Source], axes: Axes, count: int, rng: np.random.Generator) -> Examples:
    # Each wearing counts alike, unless its recording is a scrap.
    shares = np.cumsum([min(len(source.bend), 250) for source in sources])
    shapes, bends, wearings = [], [], []
    for index in np.searchsorted(shares, (np.arange(_MOVEMENTS) + 0.5) / _MOVEMENTS * shares[-1]):
        stretch, bend, (rest, high) = sources[index]
        span = np.maximum(high - rest, 0.1 * axes.span)
        stretch, bend = _movement(stretch, bend, rng)
        tapped = taps((stretch - rest) / span)
        frames = rng.integers(len(bend), size=_FRAMES_EACH)
        ends = np.broadcast_to(extremes(tapped[..., 0]).T, (_FRAMES_EACH, len(span), 2))
        shapes.append(np.concatenate([tapped[frames], ends], axis=2))
        bends.append(bend[frames])
        wearings.append((rest, span))
    chosen = rng.integers(len(bends) * _FRAMES_EACH, size=count)
    rest, span = np.array(wearings, np.float32)[chosen // _FRAMES_EACH].swapaxes(0, 1)
    shape = np.concatenate(shapes).take(chosen, axis=0)
    shape[rng.random(count) < _STILL, :, 1:TAPS] = 0  # a pose held still
    # Tomorrow's movement may go further than any that was labelled.
    reach = rng.lognormal(0, _REACH, count).astype(np.float32)
    stretch = _slip(_reshape(shape, rng) * reach[:, None, None], rest, span, axes, rng)
    noise = _NOISE * rng.random((count, 1, 1), np.float32) * axes.size[:, None]
    stretch[..., :TAPS] += noise * rng.standard_normal((count, len(axes.span), TAPS), np.float32)

    left_out = (rng.random((count, 1)) < _LEFT_OUT) & (rng.random(span.shape) < 0.3)
    some = left_out.any(axis=1) & ~left_out.all(axis=1)
    stretch[some] = stand_in(stretch[some].swapaxes(1, 2), left_out[some, None], axes.span).swapaxes(1, 2)
    ends = np.array([pick(stretch[..., TAPS], stretch[..., TAPS + 1]) for pick in (np.minimum, np.maximum)])
    return Examples(stretch[..., :TAPS], ends, np.concatenate(bends)[chosen].astype(np.float32) * reach)


def shift_far(examples: Examples, axes: Axes, rng: np.random.Generator) -> Examples:
    """Some examples with a baseline or a gain so far off that only a whole recording can reveal it."""
    count, channels, _ = examples.tapped.shape
    far = rng.random((count, 1)) < _FAR
    pattern = rng.normal(size=(count, channels)) * rng.random((count, 1)) + rng.normal(size=(count, 1))
    offset = (far * axes.span.mean() * rng.lognormal(-0.7, 1, (count, 1)) * pattern).astype(np.float32)
    gain = np.exp(far * rng.normal(0, 0.4, (count, 1)).clip(min=0)).astype(np.float32)
    tapped = examples.tapped * gain[..., None]
    tapped[..., 0] += offset
    return Examples(tapped, examples.ends * gain + offset, examples.bend)
