"""What a person's own EMG says about their muscles."""

from dataclasses import dataclass, field

import numpy as np

from sinewy.core.summary import Summarised
from sinewy.core.types import Array, Summary

PIVOT = 0.3
"""The activation at which a profile's gain is stated, and which its exponent leaves alone."""


@dataclass(frozen=True, eq=False)
class Profile(Summarised):
    """For each muscle in `names`, a curve from anyone's activation to this person's.

    It holds nothing of the network's, so it stays valid when the weights change.

    Attributes:
        gain, exponent: the curve is `gain * PIVOT * (activation / PIVOT) ** exponent`.
        top: the highest activation that calibration saw. Above it the curve runs straight to 1,
            so that a profile made on light work does not saturate on heavy work.
        rest, full_scale: the EMG is `rest + full_scale * activation`, in the unit it was recorded in.
    """

    names: tuple[str, ...]
    gain: Array
    exponent: Array
    top: Array
    rest: Array
    full_scale: Array
    summary: Summary = field(default_factory=dict)

    def personal(self, activation: Array, muscles: tuple[str, ...]) -> Array:
        """The person's (..., muscles) activation, from anyone's."""
        result = activation.copy()
        for name, gain, exponent, top in zip(self.names, self.gain, self.exponent, self.top, strict=True):
            if name in muscles:
                usual = activation[..., muscles.index(name)]
                curve = np.minimum(gain * PIVOT * (np.minimum(usual, top) / PIVOT) ** exponent, 1)
                result[..., muscles.index(name)] = curve + (1 - curve) * np.maximum(usual - top, 0) / (
                    1 - top
                )
        return result
