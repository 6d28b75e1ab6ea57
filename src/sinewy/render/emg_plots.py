"""Plots of measured EMG."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.muscles.emg_stats import Similarity
from sinewy.render.style import INK, new_figure, plain, side_colour

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot_envelopes(envelopes: Signal) -> "Figure":
    figure = new_figure(10, 0.8 + 0.9 * len(envelopes.names))
    column = figure.subplots(len(envelopes.names), sharex=True, squeeze=False)[:, 0]
    for axes, name, values in zip(column, envelopes.names, envelopes.values.T, strict=True):
        axes.plot(envelopes.time, values, color=side_colour(name), linewidth=1)
        axes.set_title(plain(name), loc="left", fontsize=9)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    column[-1].set_xlabel("seconds of the recording")
    return figure


def plot_emg_stats(muscles: Sequence[str], maxima: Array, similarity: Similarity | None) -> "Figure":
    """A box plot of (subjects, muscles) maxima and, beside it, which exercises are alike."""
    figure = new_figure(13 if similarity else 7, 5.5)
    boxes, *others = figure.subplots(1, 2 if similarity else 1, squeeze=False)[0]
    known = [column[np.isfinite(column)] for column in maxima.T]
    boxes.boxplot(known, showfliers=False, medianprops={"color": INK})
    for place, (name, values) in enumerate(zip(muscles, known, strict=True), start=1):
        boxes.plot(np.full(len(values), place), values, "o", color=side_colour(name), alpha=0.6, markersize=4)
    boxes.set_xticks(range(1, len(muscles) + 1), muscles, rotation=40, ha="right")
    boxes.set(title="Each subject's largest EMG", ylabel="envelope, in the recorded unit", ylim=(0, None))
    boxes.spines[["top", "right"]].set_visible(False)
    if similarity:
        (matrix,), names = others, [plain(name) for name in similarity.exercises]
        figure.colorbar(
            matrix.imshow(similarity.shares, cmap="Blues", vmin=0, vmax=1), label="share of clips"
        )
        matrix.set_xticks(range(len(names)), names, rotation=40, ha="right")
        matrix.set_yticks(range(len(names)), names)
        matrix.set(title="Which exercises are alike", xlabel="exercise of the nearest other clip")
    return figure
