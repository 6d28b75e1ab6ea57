"""Beats drawn over the movement that they came from."""

from typing import TYPE_CHECKING

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.rhythm import STRONG_ACCENT, Rhythm
from sinewy.music.movement import mean_speed
from sinewy.render.style import GRID, INK, LEFT, MUTED, RIGHT, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SECONDS_A_ROW, _MOST_ROWS = 16, 20


def draw_rhythm(axes: "Axes", rhythm: Rhythm, start: float, end: float) -> None:
    """Lines for the beats and bars, and shading for the rests, between two times."""
    across, beats = axes.get_xaxis_transform(), rhythm.beats
    shown, first = (beats >= start) & (beats <= end), rhythm.places_in_bar == 1
    axes.vlines(beats[shown & ~first], 0, 1, transform=across, color=MUTED, lw=0.5, alpha=0.6, label="beat")
    axes.vlines(beats[shown & first], 0, 1, transform=across, color=INK, lw=1.1, label="bar")
    rests = [(low, high - low) for low, high in rhythm.rests]
    axes.broken_barh(rests, (0, 1), transform=across, color=GRID, zorder=0, label="rest")
    axes.set_xlim(start, end)
    axes.spines[["top", "right"]].set_visible(False)


def plot_beats(rhythm: Rhythm, motion: Motion) -> "Figure":
    """The keypoints' mean speed, in rows like lines of music, with beats, bars, strong accents and rests."""
    time, speed = mean_speed(motion)
    strong = rhythm.accent_times[rhythm.accents >= STRONG_ACCENT]
    rows = min(int(np.ceil((rhythm.end - rhythm.start) / _SECONDS_A_ROW)), _MOST_ROWS)
    edges = np.linspace(rhythm.start, rhythm.end, rows + 1)

    figure = new_figure(12, 1.2 + 1.5 * rows)
    for row, axes in enumerate(figure.subplots(rows, squeeze=False, sharey=True)[:, 0]):
        near = slice(*np.searchsorted(time, edges[row : row + 2] + np.array([-0.1, 0.1])))
        axes.plot(time[near], speed[near], color=LEFT, lw=1.2, label="movement")
        axes.plot(strong, np.interp(strong, time, speed), "o", color=RIGHT, ms=5, label="strong accent")
        draw_rhythm(axes, rhythm, edges[row], edges[row + 1])
    axes.set(xlabel="seconds", ylim=(0, 1.25 * np.nanquantile(speed, 0.995) + 1e-3))
    figure.supylabel("speed, heights/s", fontsize="medium")
    figure.suptitle(f"{rhythm.tempo:.1f} beats a minute", x=0.06, ha="left")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    return figure
