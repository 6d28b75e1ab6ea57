"""The reader with all that precedes it multiplied into its first layer, for one sample at a time."""

from typing import NamedTuple

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.model import Axes, SlipModel, reader_inputs
from sinewy.sensors.window import KERNELS, TAPS


class Folded(NamedTuple):
    """The network on the taps of `(readings[used] - origin) * gain`, which are of about unit size."""

    used: Array
    origin: Array
    gain: Array
    layers: list[Array]
    axes: Axes

    def angle(self, window: Array) -> float:
        """Of (LENGTH, channels) readings, oldest first."""
        w1, b1, w2, b2, w3, b3 = self.layers
        tapped = ((window[:, self.used] - self.origin) * self.gain).T @ KERNELS.T
        return float(
            self.axes.angle(np.maximum(np.maximum(tapped.ravel() @ w1 + b1, 0) @ w2 + b2, 0) @ w3 + b3)[0]
        )


def fold(model: SlipModel) -> Folded:
    axes, wearing = model.axes, model.wearing
    used = np.flatnonzero(~wearing.left_out)
    middle, step = (axes.span / 2 - wearing.offset) / wearing.scale, axes.size / wearing.scale
    # All before the first activation is affine, so one probe for each input finds its weights.
    probes = np.zeros((1 + len(used) * TAPS, len(axes.span), TAPS), np.float32)
    probes[1:, used] = np.eye(len(used) * TAPS).reshape(-1, len(used), TAPS) * step[used, None]
    probes[..., 0] += middle
    w1, b1, *later = model.reader.layers
    answers = reader_inputs(wearing.correct_taps(probes, axes.span), axes) @ w1 + b1
    layers = [answers[1:] - answers[0], answers[0], *later]
    origin, gain = axes.rest + middle * axes.unit, 1 / (step * axes.unit)
    return Folded(used, origin[used], gain[used], [layer.astype(float) for layer in layers], axes)
