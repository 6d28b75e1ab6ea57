"""Curves that are drawn as a video plays."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import ImageColor

from sinewy.core.signal import Signal
from sinewy.core.skeleton import without_side
from sinewy.core.types import Array
from sinewy.render.style import GRID, INK, LEFT, MUTED, RIGHT, new_figure, plain, side_colour

Rows = Mapping[str, Sequence[str]]
"""For each plot, its title and the channels in it."""
_PAGE_SECONDS = 15


def paired_rows(names: Sequence[str]) -> Rows:
    """A row for each joint or muscle, holding its left and right channels."""
    rows: dict[str, list[str]] = {}
    for name in names:
        rows.setdefault(without_side(name).replace("_", " ").capitalize(), []).append(name)
    return rows


def plot_curves(
    figure: Figure, signal: Signal, rows: Rows, unit: str, limits: tuple[float, float] | None = None
) -> None:
    """Stack one plot for each row on the figure, left in blue and right in orange."""
    axes = figure.subplots(len(rows), sharex=True, squeeze=False)[:, 0]
    for plot, (title, names) in zip(axes, rows.items(), strict=True):
        for name in names:
            plot.plot(signal.time, signal[name], color=side_colour(name), linewidth=1.8)
        if not any(np.isfinite(signal[name]).any() for name in names):
            plot.text(
                0.5, 0.5, "not in view", color=MUTED, ha="center", va="center", transform=plot.transAxes
            )
        plot.set_title(plain(title), loc="left", fontsize=11, color=INK, pad=3)
        plot.set_ylim(limits or (min(0, plot.get_ylim()[0]), max(45, plot.get_ylim()[1])))
        plot.locator_params(axis="y", nbins=3)
        plot.margins(x=0)
        plot.grid(axis="y", color=GRID)
        plot.spines[:].set_visible(False)
        plot.tick_params(length=0, labelsize=9, labelcolor=MUTED)
    for text, colour, x in (("left", LEFT, 0.85), ("right", RIGHT, 1.0)):
        axes[0].text(x, 1.04, text, color=colour, ha="right", weight="bold", transform=axes[0].transAxes)
    axes[-1].set_xlabel("seconds", color=MUTED, fontsize=9)
    figure.supylabel(unit, color=MUTED, fontsize=9)


class LiveCurves:
    """Called with a time, gives a (height, width, 3) picture of the curves, pale beyond that time.

    Matplotlib draws a page of seconds once; each frame only moves the cursor across it.
    """

    def __init__(
        self,
        signal: Signal,
        rows: Rows,
        size: tuple[int, int],
        unit: str,
        limits: tuple[float, float] | None = None,
    ) -> None:
        self._figure = new_figure(1, 1)
        self._figure.set_size_inches((size[0] + 0.1) / self._figure.dpi, (size[1] + 0.1) / self._figure.dpi)
        self._canvas = FigureCanvasAgg(self._figure)
        plot_curves(self._figure, signal, rows, unit, limits)
        self._pages = max(1, int(np.ceil(signal.duration / _PAGE_SECONDS)))
        self._start, self._span = signal.time[0], max(signal.duration, 0.1) / self._pages
        self._page = -1

    def _turn_to(self, page: int) -> None:
        self._figure.axes[0].set_xlim(self._start + page * self._span, self._start + (page + 1) * self._span)
        self._canvas.draw()  # type: ignore[no-untyped-call]
        self._figure.set_layout_engine("none")
        self._page, self._drawn = page, np.array(self._canvas.buffer_rgba())[..., :3].copy()  # type: ignore[no-untyped-call]
        self._pale = 255 - (255 - self._drawn) // 4

    def __call__(self, time: float) -> Array:
        along = float(np.clip((time - self._start) / self._span, 0, self._pages - 1e-6))
        if int(along) != self._page:
            self._turn_to(int(along))
        picture = self._drawn.copy()
        for plot in self._figure.axes:
            left, bottom, right, top = map(round, plot.bbox.extents)
            rows, cursor = (
                slice(len(picture) - top, len(picture) - bottom),
                int(left + along % 1 * (right - left)),
            )
            picture[rows, cursor : right + 1] = self._pale[rows, cursor : right + 1]
            picture[rows, cursor : cursor + 2] = ImageColor.getrgb(MUTED)
        return picture
