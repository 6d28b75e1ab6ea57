"""CSV of points (ours, MediaPipe's, DeepLabCut's, Vicon's), of channels, and of any other rows."""

import csv
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sinewy.core.motion import Motion
from sinewy.core.reading import METRES, Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.io.cells import as_text_cell, filled_rightward
from sinewy.io.clock import time_rows
from sinewy.io.points import NoPointsError, Points
from sinewy.io.sheet import Sheet, write_numbers
from sinewy.io.unnamed import joint_names

_PARTS = {"x": 0, "y": 1, "z": 2}
_TRUST = "v|vis|visibility|c|conf|confidence|score|likelihood"
_PART_LAST = re.compile(
    rf"(?i)(?P<point>.*?[^ _.:(\[-])(?:[ _.:(\[-]+|(?=[xyz]))(?P<part>[xyz]|{_TRUST})[)\]]?"
    r"(?:_(?P<unit>[mc]?m|px))?"
)
_PART_FIRST = re.compile(rf"(?i)(?P<part>[xyz]|{_TRUST})(?:[ _.:-]+|(?=\d))(?P<point>.+)(?P<unit>)")


def point_columns(sheet: Sheet) -> dict[str, dict[int, int]]:
    """For each point, the columns of its x (0), y (1), z (2) and confidence (3)."""
    labels = _stacked_labels(sheet) or sheet.names
    found: list[dict[str, dict[int, int]]] = []
    for pattern in (_PART_LAST, _PART_FIRST):
        points: dict[str, dict[int, int]] = {}
        for index, label in enumerate(labels):
            if match := pattern.fullmatch(label[:200]):
                points.setdefault(match["point"], {}).setdefault(_PARTS.get(match["part"].lower(), 3), index)
        found.append({name: parts for name, parts in points.items() if {0, 1} <= parts.keys()})
    points = max(found, key=len)
    inertial = [name for name in points if re.search(r"(?i)acc|gyr|mag|^[agmf]\d?$", name)]
    return {} if 2 * len(inertial) >= len(points) or len(points) < 2 else points


def _stacked_labels(sheet: Sheet) -> list[str]:
    """DeepLabCut and Vicon put the point on one row, and x, y and z on a row below."""
    axes = [i for i, row in enumerate(sheet.above) if i and {"x", "y"} <= {*map(str.lower, row)}]
    if not axes:
        return []
    points = filled_rightward(sheet.above[axes[-1] - 1], len(sheet.names))
    if (individuals := sheet.row_above("individuals")) is not None:
        points = [f"{who}:{point}" for who, point in zip(sheet.above[individuals], points, strict=False)]
    return [f"{point}_{axis}" for point, axis in zip(points, sheet.above[axes[-1]], strict=False)]


def table_points(sheet: Sheet, reading: Reading, stated_rate: float | None) -> Points:
    points = point_columns(sheet)
    if not points:
        raise NoPointsError(
            f"{sheet.file} has no joint positions, such as knee_l_x and knee_l_y; "
            f"its columns are {', '.join(sheet.names[:8])}{', ...' * (len(sheet.names) > 8)}"
        )
    deeplabcut = sheet.row_above("bodyparts") is not None
    if deeplabcut:
        sheet = replace(sheet, names=["frame", *sheet.names[1:]])
    timing = time_rows(sheet, stated_rate or reading.rate)

    def block(*parts: int) -> Array:
        values = sheet.numbers(point.get(part, -1) for point in points.values() for part in parts)
        return values[timing.rows].reshape(len(timing.time), len(points), len(parts))

    positions = block(0, 1, 2) if any(2 in parts for parts in points.values()) else block(0, 1)
    confidence = None
    if all(3 in parts for parts in points.values()):
        confidence = np.nan_to_num(block(3)[..., 0]).clip(0, 1)
        positions[confidence < (0.5 if deeplabcut else 0.1)] = np.nan
    if not timing.columns:
        timing.notes.append(
            "No column gives a time or a frame, so the rows were taken as consecutive frames."
        )
    names = list(points)
    if all(re.fullmatch(r"(?i)(?:landmark|keypoint|kp|point|joint|lm|p)?[ _]?\d+", name) for name in names):
        names = names if reading.map else joint_names(positions, reading, sheet.file)
    first = next(iter(points.values()))[0]
    suffix = _PART_LAST.fullmatch(sheet.names[first][:200])
    unit = sheet.units[first].lower().replace("pixels", "px") or (suffix and suffix["unit"])
    return Points(
        "DeepLabCut CSV" if deeplabcut else "CSV",
        timing.time,
        positions,
        names,
        unit if unit in (*METRES, "px") else None,
        confidence=confidence,
        notes=sheet.notes + timing.notes,
    )


def write_channels(path: Path, signal: Signal) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(map(as_text_cell, ("time", *signal.names)))
        formats = ["%.12g", *["%.7g"] * len(signal.names)]
        write_numbers(file, np.column_stack([signal.time, signal.values]), formats, ",", "")


def write_points(path: Path, motion: Motion) -> None:
    write_channels(path, motion.as_signal())


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    """Any table. Missing values are empty, and text stays text in a spreadsheet."""

    def cell(value: Any) -> Any:
        if isinstance(value, float | np.floating):
            return "" if np.isnan(value) else f"{value:.9g}"
        return as_text_cell(value) if isinstance(value, str) else value

    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(as_text_cell, columns))
        writer.writerows([cell(row.get(name)) for name in columns] for row in rows)
