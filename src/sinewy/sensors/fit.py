"""Fitting the default model to labelled recordings."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sinewy.core import progress
from sinewy.core.types import Array
from sinewy.sensors.model import Axes, SlipModel, Wearing, guide_inputs, reader_inputs, stand_in
from sinewy.sensors.network import one_thread, train_network
from sinewy.sensors.poses import only_poses, sweep
from sinewy.sensors.slips import Source, shift_far, simulate
from sinewy.sensors.window import extremes, taps

_EXAMPLES, _READER_STEPS, _GUIDE_STEPS, _GUIDES = 80_000, 3000, 2000, 3
_FULL_EFFORT = 1000  # frames. A shorter log is learnt as well with fewer examples and steps, down to half.
_MOST_WIDENING = 1.25


class Labelled(NamedTuple):
    """One unbroken recording at RATE.

    Attributes:
        readings: (frames, channels); a channel that is left out of this recording is NaN throughout.
        angles: (frames,).
    """

    readings: Array
    angles: Array


def joined(recordings: Sequence[Labelled]) -> Labelled:
    """All frames together, for statistics; not for windows."""
    return Labelled(*(np.concatenate(each) for each in zip(*recordings, strict=True)))


def _ends(recordings: Sequence[Labelled]) -> Array:
    """(recordings, 2, channels) lowest and highest readings of each wearing over the labelled range.

    A recording that covers little of that range, such as one held pose, takes those of all together.
    """
    readings, angles = joined(recordings)
    pooled = np.nanpercentile(readings, [5, 95], axis=0)
    own = [
        np.percentile(each.readings, [5, 95], axis=0)
        if np.ptp(extremes(each.angles)) > 0.6 * np.ptp(extremes(angles))
        else pooled
        for each in recordings
    ]
    return np.where(np.isnan(own), pooled, own)


def find_axes(recordings: Sequence[Labelled]) -> Axes:
    """The straight end is the one nearer to 0° or 180°, whichever convention the labels follow."""
    readings, angles = joined(recordings)
    straight, bent = sorted(
        np.percentile(angles, [2, 98]).tolist(), key=lambda end: abs((end + 90) % 180 - 90)
    )
    together = np.nanmean(
        (readings - np.nanmean(readings, axis=0)) * (angles - angles.mean())[:, None], axis=0
    )
    rising: Array = together * (bent - straight) >= 0
    low, high = np.average(_ends(recordings), axis=0, weights=[len(each.angles) for each in recordings])
    swing = np.maximum(high - low, 0.05 * np.nanstd(readings, axis=0))
    # Channels in other units than the rest must not swamp them.
    unit = np.clip(np.median(swing), swing / 4, swing * 4)
    span = (swing / unit).astype(np.float32)
    rest = np.asarray(np.where(rising, low, high))
    return Axes(rest, np.where(rising, unit, -unit), span, straight, bent - straight)


@one_thread
def fit_model(recordings: Sequence[Labelled], *, seed: int = 0) -> SlipModel:
    """Every channel must vary in at least one recording."""
    rng = np.random.default_rng(seed)
    readings, angles = joined(recordings)
    if only_poses(angles):
        recordings = [Labelled(*sweep(readings, angles))]
    axes = find_axes(recordings)
    sources = [
        Source(
            stand_in(axes.stretch(readings), np.isnan(readings[0]), axes.span),
            (angles - axes.straight) / axes.travel,
            stand_in(np.sort(axes.stretch(ends), axis=0), np.isnan(readings[0]), axes.span),
        )
        for (readings, angles), ends in zip(recordings, _ends(recordings), strict=True)
    ]
    effort = np.clip(sum(len(source.bend) for source in sources) / _FULL_EFFORT, 0.5, 1)
    count, reader_steps, guide_steps = (round(effort * n) for n in (_EXAMPLES, _READER_STEPS, _GUIDE_STEPS))
    examples = simulate(sources, axes, count, rng)
    reader = train_network(reader_inputs(examples.tapped, axes), examples.bend, reader_steps, rng)
    tapped, ends, bend = shift_far(examples, axes, rng)
    inputs, guides = guide_inputs(tapped, ends, axes), []
    for done in range(_GUIDES):
        progress.report("Fitting", (done + 1) / (_GUIDES + 1))
        guides.append(train_network(inputs, bend, guide_steps, rng))

    # Noisy labels and simulated slips draw estimates towards the middle, which would understate the range.
    own = reader(reader_inputs(np.concatenate([taps(source.stretch) for source in sources]), axes))
    known = np.concatenate([source.bend for source in sources])
    gain = float(np.clip(known.std() / max(own.std(), 1e-6), 1, _MOST_WIDENING))
    reader, *guides = (each.scaled(gain, known.mean() - gain * own.mean()) for each in (reader, *guides))
    usual_range = gain * float(np.ptp(extremes(own)))
    return SlipModel(axes, reader, tuple(guides), usual_range, Wearing.as_fitted(len(axes.span)))
