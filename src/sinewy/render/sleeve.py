"""A sleeve's angle before and after adaptation, as a plot and as a report."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sinewy.core.summary import Table
from sinewy.core.types import Array, Summary
from sinewy.kinematics.repetitions import find_repetitions
from sinewy.render import page
from sinewy.render.style import GRID, INK, LEFT, MUTED, RIGHT, new_figure, plain

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PANELS = 12


class SleeveTrace(NamedTuple):
    """One wearing's (rows,) angles. `before` is None if no adaptation was applied; `known` are labels."""

    name: str
    time: Array
    after: Array
    before: Array | None
    known: Array | None


def _rows(summary: Summary) -> list[Summary]:
    return list(summary.get("recordings", [summary]))


def _figure(traces: Sequence[SleeveTrace], summary: Summary) -> "Figure":
    shown = list(zip(traces, _rows(summary), strict=True))[:_MOST_PANELS]
    figure = new_figure(9, 0.9 + 2.3 * len(shown))
    panels = figure.subplots(len(shown), squeeze=False)[:, 0]
    for panel, (trace, row) in zip(panels, shown, strict=True):
        panel.axhspan(row["least_deg"], row["most_deg"], color=GRID, alpha=0.6, lw=0, label="range of motion")
        if trace.known is not None:
            panel.plot(trace.time, trace.known, color=INK, lw=0.9, ls=":", label="known angle")
        if trace.before is not None:
            panel.plot(trace.time, trace.before, color=RIGHT, lw=0.9, label="before adapting")
        panel.plot(trace.time, trace.after, color=LEFT, lw=1.4, label="angle")
        peaks = [repetition.peak for repetition in find_repetitions(trace.time, trace.after)]
        panel.plot(
            peaks, np.interp(peaks, trace.time, trace.after), "o", color=LEFT, ms=4, label="repetition"
        )
        facts = f"{row['range_of_motion_deg']:.0f}° of motion, {len(peaks)} repetitions"
        panel.set_title(plain(f"{trace.name}: {facts}; adaptation {row['verdict']}"), loc="left", size=10)
        panel.set_ylabel("degrees")
        panel.margins(x=0)
        panel.spines[["top", "right"]].set_visible(False)
    panels[-1].set_xlabel("seconds")
    keys = {
        label: line
        for panel in panels
        for line, label in zip(*panel.get_legend_handles_labels(), strict=True)
    }
    figure.legend(keys.values(), keys, loc="outside lower center", ncols=5, frameon=False, labelcolor=MUTED)
    if not summary["quality"]["trusted"]:
        figure.suptitle("These angles cannot be trusted", color=RIGHT)
    return figure


def write_sleeve_plot(path: Path, traces: Sequence[SleeveTrace], summary: Summary) -> None:
    _figure(traces, summary).savefig(path)


def _repetitions(trace: SleeveTrace) -> Table:
    rows = []
    for number, (start, _, end) in enumerate(find_repetitions(trace.time, trace.after), 1):
        angles = trace.after[slice(*np.searchsorted(trace.time, [start, end]))]
        furthest = angles[np.abs(angles - angles[0]).argmax()]
        rows.append(
            {"": number, "starts (s)": start, "lasts (s)": end - start, "turns at (°)": float(furthest)}
        )
    return Table(f"Repetitions in {trace.name}", rows)


def write_sleeve_page(path: Path, traces: Sequence[SleeveTrace], summary: Summary) -> None:
    overview = []
    for trace, row in zip(traces, _rows(summary), strict=True):
        before = trace.after if trace.before is None else trace.before
        line = {"recording": trace.name, "adaptation": row["verdict"], "repetitions": row["repetitions"]}
        line |= {
            "from (°)": row["least_deg"],
            "to (°)": row["most_deg"],
            "range (°)": row["range_of_motion_deg"],
        }
        line["range before (°)"] = float(np.ptp(np.nanpercentile(before, [2, 98])))
        if "error_deg" in row:
            line |= {"error (°)": row["error_deg"], "error before (°)": row["error_unadapted_deg"]}
        overview.append(line)
    page.write_page(
        path,
        "Joint angle from a sensor sleeve",
        page.paragraph(f"Adaptation {summary['verdict']}: {summary['reason']}.")
        if summary.get("reason")
        else "",
        *map(page.paragraph, summary["notes"]),
        page.picture(_figure(traces, summary), "The joint angle over time"),
        page.table(Table("Range of motion", overview, "From the 2nd to the 98th percentile of the angle.")),
        *(page.table(table) for table in map(_repetitions, traces) if table.rows),
    )


def write_noise_plot(path: Path, errors: dict[str, Array], limit: float) -> None:
    """For each method, (cases, 2) decibels and degrees; `limit` is where trust ends."""
    figure = new_figure(6.5, 4)
    panel = figure.subplots()
    for (name, cases), colour in zip(errors.items(), (LEFT, RIGHT), strict=False):
        panel.plot(*cases.T, "o", color=colour, ms=4, alpha=0.7, label=name)
    panel.axvline(limit, color=MUTED, ls=":")
    panel.set(xlabel="signal-to-noise ratio (dB)", ylabel="mean absolute error (degrees)", ylim=(0, None))
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False)
    figure.savefig(path)
