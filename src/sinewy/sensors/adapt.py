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
# Disagreements between the reader and the guides, in shares of the labelled range.
_NOISE = 0.025  # on a sleeve that has not moved
_SURE = (0.05, 0.1)  # from the first to the second, the guides' say grows to all
_SURE_AT_REST = (0.08, 0.2)  # the same at the straight end of a whole movement
_SURE_ON_PART = 0.12  # what counts when the movement covers only part of the range
_SURE_WHEN_BENT = 0.3  # and when the joint may simply not straighten
_WORST_FIT = 0.1
_PART = 0.75  # of the range that the reader gave for the labelled recordings
_WHOLE_SWING, _SUNK = 0.9, (0.2, 0.4)  # of the channels' span


@one_thread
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
    low, high = extremes(tapped[..., 0])
    whole = bool(np.sum(high - low) >= _WHOLE_SWING * axes.span.sum())
    if reason := _doubt(model, present, opinions, whole):
        return model, Verdict("declined", reason)

    unadapted = bends(Wearing.as_fitted(len(left_out)).without(left_out))
    say = _say(model, unadapted, guided, whole, sunk=-float(np.median(low / axes.size)))
    wanted = unadapted + say * (guided - unadapted)
    wearing = solve_wearing(
        model, _thinned(tapped, _SOLVED_FRAMES), _thinned(wanted, _SOLVED_FRAMES), left_out
    )
    corrected = bends(wearing)
    if _apart(corrected, wanted) > _WORST_FIT:
        return model, Verdict("declined", "no slip explains these readings; fit again")
    if _apart(corrected, present) < _NOISE / 3:
        return model, Verdict("not needed", "the model already suits the way the sleeve sits")
    return replace(model, wearing=wearing), applied(_apart(corrected, present) * abs(axes.travel))


def _doubt(model: SlipModel, present: Array, opinions: Array, whole: bool) -> str | None:
    """Why the (guides, frames) opinions do not prove the present bends wrong."""
    guided = opinions.mean(axis=0)
    disagreement = _apart(guided, present)
    if disagreement < 2 * _apart(opinions, guided):
        return "this movement does not show how the sleeve sits"
    if whole:
        return None
    (low, high), (guided_low, guided_high) = extremes(present), extremes(guided)
    if (
        high - low + guided_high - guided_low
    ) / 2 < _PART * model.usual_range and disagreement < _SURE_ON_PART:
        return "the movement covers too little of the range to be sure of a slip"
    if low > 0.25 and disagreement < _SURE_WHEN_BENT:
        return "a shifted baseline looks like a joint that does not straighten"
    return None


def _say(model: SlipModel, unadapted: Array, guided: Array, whole: bool, sunk: float) -> float:
    """How far to go towards the guides; `sunk` is how far most channels lie below their fitted rest."""
    # Guides that have seen few real wearings are too sure of themselves, except about a shifted baseline.
    caution = 1 + 2 / model.wearings**2
    least = 0.5 / np.sqrt(caution)
    say = np.interp(_apart(guided, unadapted) / caution, _SURE, (least, 1))
    raised = extremes(unadapted)[0] - extremes(guided)[0]
    shifted = max(whole * np.interp(raised, _SURE_AT_REST, (least, 1)), np.interp(sunk, _SUNK, (least, 1)))
    return float(max(say, shifted))


def _apart(one: Array, other: Array) -> float:
    return float(np.abs(one - other).mean())


def _thinned(values: Array, most: int) -> Array:
    """Frames drawn at random, since evenly spaced ones could fall in step with the repetitions."""
    if len(values) <= most:
        return values
    return np.asarray(values[np.random.default_rng(0).choice(len(values), most, replace=False)])
