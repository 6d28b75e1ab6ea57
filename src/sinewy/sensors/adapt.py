"""Adapting the default model to an unlabelled recording."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sinewy.core.types import Array
from sinewy.sensors.correction import solve_wearing
from sinewy.sensors.model import BEND_LIMITS, SlipModel, Wearing, stand_in
from sinewy.sensors.network import one_thread
from sinewy.sensors.verdict import Verdict, applied
from sinewy.sensors.window import extremes, taps

_MOST_FRAMES, _SOLVED_FRAMES = 4000, 250
# In shares of the labelled range.
_NOISE = 0.025  # reader and guides differ by this much on a sleeve that has not moved
_SURE = (0.08, 0.16)  # from the first disagreement to the second, the guides' say grows from half to all
_SURE_ON_PART, _SURE_OF_BASELINE = 0.12, 0.22
_WORST_FIT = 0.1
_PART = 0.75  # of the range that the reader gave for the labelled recordings
_WHOLE_SWING = 0.9  # of the channels' span


@one_thread()
def adapt_model(model: SlipModel, pieces: Sequence[Array]) -> tuple[SlipModel, Verdict]:
    """Correct each channel so that the reader agrees with the guides, if they are sure enough.

    `pieces` are the (frames, channels) readings of one wearing, with NaN for a channel left out.
    """
    axes, left_out = model.axes, np.isnan(pieces[0][0])
    tapped = np.concatenate([taps(stand_in(axes.stretch(piece), left_out, axes.span)) for piece in pieces])
    tapped = _thinned(tapped, _MOST_FRAMES)

    def bends(wearing: Wearing) -> Array:
        return model.read(wearing.correct_taps(tapped, axes.span)).clip(*BEND_LIMITS)

    # A channel that was left out before, and is sound now, is taken back.
    model = replace(model, wearing=replace(model.wearing, left_out=left_out))
    opinions = model.opinions(tapped)
    guided, present = opinions.mean(axis=0), bends(model.wearing)
    disagreement = _apart(guided, present)
    if disagreement < _NOISE:
        return model, Verdict("not needed", "the model already suits the way the sleeve sits")
    if disagreement < 2 * _apart(opinions, guided):
        return model, Verdict("declined", "this movement does not show how the sleeve sits")
    (low, high), (guided_low, guided_high) = extremes(present), extremes(guided)
    swing = np.ptp(extremes(tapped[..., 0]), axis=0).sum() / axes.span.sum()
    if (high - low + guided_high - guided_low) / 2 < _PART * model.usual_range and swing < _WHOLE_SWING:
        if disagreement < _SURE_ON_PART:
            return model, Verdict(
                "declined", "the movement covers too little of the range to be sure of a slip"
            )
        if low > max(guided_low, 0.2) and disagreement < _SURE_OF_BASELINE:
            return model, Verdict(
                "declined", "a shifted baseline looks like a joint that does not straighten"
            )

    unadapted = bends(Wearing.as_fitted(len(left_out)).without(left_out))
    wanted = unadapted + np.interp(_apart(guided, unadapted), _SURE, (0.5, 1)) * (guided - unadapted)
    wearing = solve_wearing(
        model, _thinned(tapped, _SOLVED_FRAMES), _thinned(wanted, _SOLVED_FRAMES), left_out
    )
    corrected = bends(wearing)
    if _apart(corrected, wanted) > _WORST_FIT:
        return model, Verdict("declined", "no slip explains these readings; fit again")
    if _apart(corrected, present) < _NOISE / 3:
        return model, Verdict("not needed", "the model already suits the way the sleeve sits")
    return replace(model, wearing=wearing), applied(_apart(corrected, present) * abs(axes.travel))


def _apart(one: Array, other: Array) -> float:
    return float(np.abs(one - other).mean())


def _thinned(values: Array, most: int) -> Array:
    """Frames drawn at random, since evenly spaced ones could fall in step with the repetitions."""
    if len(values) <= most:
        return values
    return np.asarray(values[np.random.default_rng(0).choice(len(values), most, replace=False)])
