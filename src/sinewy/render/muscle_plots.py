"""Plots of activation."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.kinematics.geometry import finite_mean
from sinewy.muscles.comparison import CYCLE, Comparison
from sinewy.muscles.effort import GROUPS, PHYSICS_NOTE, Muscles, busiest_groups, label
from sinewy.muscles.names import MUSCLES, PHYSICS_ONLY, columns
from sinewy.render.style import ACCENT, GRID, INK, LEFT, MUTED, RIGHT, new_figure, side_colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PHYSICS_TAG = f"physics_only={','.join(PHYSICS_ONLY)}"
"""How a picture's or a video's metadata marks the muscles that come from physics only."""
_MOST_POINTS = 1500


def save_plot(figure: "Figure", path: Path) -> None:
    figure.savefig(path, metadata={"Comment": PHYSICS_TAG})


def _pooled(values: Array, pool: np.ufunc = np.fmax) -> Array:
    """No more points than a plot can show, with the extremes kept."""
    return np.asarray(pool.reduceat(values, np.arange(0, len(values), 1 + len(values) // _MOST_POINTS)))


def _panels(figure: "Figure", titles: Sequence[str], across: int, top: float, unit: str) -> Iterator["Axes"]:
    """A grid of like panels, placed by hand because automatic layout takes longer than the plot."""
    down, height = -(-len(titles) // across), figure.get_figheight()
    figure.set_layout_engine("none")
    margins = {"left": 0.055, "right": 0.985, "top": 1 - 0.75 / height, "bottom": 0.75 / height}
    grid = figure.add_gridspec(down, across, wspace=0.08, hspace=0.3, **margins)
    for index, title in enumerate(titles):
        axes = figure.add_subplot(grid[index])
        axes.set_title(title, loc="left", fontsize=10, color=INK, y=1)
        axes.set_ylim(0, min(1.02, max(0.3, 1.05 * top)))
        axes.margins(x=0)
        axes.locator_params(nbins=5)
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(MUTED)
        lowest = index + across >= len(titles)
        axes.tick_params(labelsize=8, colors=MUTED, labelleft=index % across == 0, labelbottom=lowest)
        if lowest:
            axes.set_xlabel(unit, fontsize=9, color=MUTED)
        yield axes


def _key(figure: "Figure", title: str, entries: Sequence[tuple[str, str, Any]], footnote: str = "") -> None:
    """The title, a legend of (text, colour, line style), and small print."""
    from matplotlib.lines import Line2D

    height = figure.get_figheight()
    figure.text(0.055, 1 - 0.3 / height, title, fontsize=12, color=INK)
    lines = [Line2D([], [], color=colour, linestyle=style, label=text) for text, colour, style in entries]
    figure.legend(handles=lines, loc="upper right", ncols=len(lines), frameon=False, fontsize=9)
    figure.text(0.055, 0.08 / height, f"{footnote} {PHYSICS_NOTE}".strip(), fontsize=8, color=MUTED)


def plot_muscles(muscles: Muscles) -> "Figure":
    """Every group over time, with its band, and the repetitions shaded."""
    figure = new_figure(11, 8)
    time, values = _pooled(muscles.time, np.fmin), _pooled(muscles.values)
    low, high = _pooled(muscles.low, np.fmin), _pooled(muscles.high)
    spans = [(each.start, each.end - each.start) for each in muscles.repetitions]
    panels = _panels(figure, [label(group) for group in GROUPS], 3, np.nanmax(high), "seconds")
    for group, axes in zip(GROUPS, panels, strict=True):
        axes.broken_barh(spans, (0, 2), color=GRID, alpha=0.5, linewidth=0)
        for column in columns(group):
            colour = side_colour(MUSCLES[column])
            axes.fill_between(time, low[:, column], high[:, column], color=colour, alpha=0.13, linewidth=0)
            axes.plot(time, values[:, column], color=colour, linewidth=1.2)
        axes.set_xlim(time[0], max(time[-1], time[0] + 0.1))
        if np.isnan(values[:, columns(group)]).all():
            axes.text(0.5, 0.5, "not in view", transform=axes.transAxes, ha="center", color=MUTED)
    entries = [("left", LEFT, "-"), ("right", RIGHT, "-"), ("both", ACCENT, "-")]
    _key(figure, "Estimated activation", entries, "Tinted: the likely range. Grey: repetitions.  ")
    return figure


def plot_comparison(comparison: Comparison) -> "Figure":
    """The six busiest groups through a repetition: each recording's mean, and its single repetitions."""
    both = np.concatenate(comparison.cycles).reshape(-1, len(MUSCLES))
    groups, figure = busiest_groups(both, 6), new_figure(11, 5.5)
    panels = _panels(figure, [label(group) for group in groups], 3, np.nanmax(both), "% of a repetition")
    for group, axes in zip(groups, panels, strict=True):
        for cycles, style in zip(comparison.cycles, ("--", "-"), strict=True):
            for column in columns(group):
                colour = side_colour(MUSCLES[column])
                axes.plot(CYCLE, cycles[:20, :, column].T, style, color=colour, linewidth=0.5, alpha=0.25)
                axes.plot(CYCLE, finite_mean(cycles[..., column]), style, color=colour, linewidth=1.8)
    entries = [("A", INK, "--"), ("B", INK, "-"), ("left", LEFT, "-"), ("right", RIGHT, "-")]
    _key(figure, "Estimated activation through a repetition", entries, "Thin lines: single repetitions.  ")
    return figure


def plot_edit(before: Signal, wanted: Signal, reached: Signal, edited: Sequence[str]) -> "Figure":
    """Each edited muscle as it was, as it was asked for, and as the recommended motion has it."""
    figure = new_figure(11, 1.5 + 2 * -(-len(edited) // 2))
    curves = (
        ("recorded", MUTED, "-", before),
        ("asked for", INK, ":", wanted),
        ("recommended", ACCENT, "-", reached),
    )
    top = max(np.nanmax(signal.select(*edited).values) for *_, signal in curves)
    for name, axes in zip(edited, _panels(figure, list(map(label, edited)), 2, top, "seconds"), strict=True):
        for _, colour, style, signal in curves:
            axes.plot(_pooled(signal.time, np.fmin), _pooled(signal[name]), style, color=colour)
    _key(figure, "Edited activation", [curve[:3] for curve in curves])
    return figure
