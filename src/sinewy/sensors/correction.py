"""Solving for the scale and offset of each channel that bring the reader to given bends."""

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.model import SlipModel, Wearing
from sinewy.sensors.window import extremes

_ROUNDS, _NUDGE = 4, 0.02
_PRIOR = 0.01  # the error in bend that is worth a change of 1 in a log scale, or of a span in an offset


def solve_wearing(model: SlipModel, tapped: Array, wanted: Array, left_out: Array) -> Wearing:
    """Gauss-Newton with a prior, for (frames, channels, TAPS) stretches and (frames,) wanted bends."""
    axes = model.axes
    low, high = extremes(tapped[..., 0])

    def wearing(changes: Array) -> Wearing:
        # Scaling about the lowest stretch keeps the scale and the offset apart.
        log_scale, shift = changes.reshape(2, -1)
        return Wearing(np.exp(log_scale), shift * axes.size + low * (1 - np.exp(log_scale)), left_out)

    def errors(changes: Array) -> Array:
        corrected = wearing(changes).correct_taps(tapped, axes.span)
        return np.asarray((model.read(corrected) - wanted) / np.sqrt(len(wanted)))

    def solve(start: Array) -> tuple[float, Array]:
        def cost(changes: Array) -> float:
            return float(np.sum(errors(changes) ** 2) + _PRIOR**2 * np.sum((changes - start) ** 2))

        best, each = (cost(start), start), np.eye(len(start))
        for _ in range(_ROUNDS):
            at, now = best[1], errors(best[1])
            slopes = np.array([errors(at + _NUDGE * one) - now for one in each]) / _NUDGE
            step = np.linalg.solve(
                slopes @ slopes.T + _PRIOR**2 * each, slopes @ now + _PRIOR**2 * (at - start)
            )
            tried = [(cost(at - length * step), at - length * step) for length in (1, 0.3)]
            best = min([best, *tried], key=lambda pair: pair[0])
        return best

    # A large slip is out of reach from no change, so also start with each channel laid over its own span.
    least, most = extremes(wanted)
    laid_over = np.r_[
        np.log(axes.span * max(most - least, 0.1) / np.maximum(high - low, 0.1 * axes.span)),
        (axes.span * least - low) / axes.size,
    ]
    near, far = solve(np.zeros_like(laid_over)), solve(laid_over)
    return wearing(far[1] if 1.2 * far[0] < near[0] else near[1])
