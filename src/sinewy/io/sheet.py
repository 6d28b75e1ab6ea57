"""The table in a text file, however it was saved. Every text table is read and written through this."""

import csv
import io
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.io import cells, limits
from sinewy.io.layout import Layout, find_layout, split
from sinewy.io.serial_log import plain_table

_HEAD_LINES = 300
_HALF_WRITTEN = "The last line is half-written, and was left out."


@dataclass(frozen=True)
class Sheet:
    """Columns of numbers (float, NaN for missing) or of text.

    Attributes:
        above: the cells of each row that is not empty, before the data: preamble and header.
        names: from the header; "1", "2" and so on without one.
        units: "" where none is given, and "clock" for clock readings, which are turned into seconds.
    """

    file: str
    above: list[list[str]]
    names: list[str]
    units: list[str]
    columns: list[Array]
    notes: list[str]

    @cached_property
    def numeric(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.dtype == float]

    def numbers(self, indices: Iterable[int]) -> Array:
        """(rows, columns). A column of text, or one past the end, is NaN."""
        known, empty = set(self.numeric), np.full(len(self.columns[0]), np.nan)
        return np.array([self.columns[index] if index in known else empty for index in indices]).T

    def row_above(self, first_cell: str) -> int | None:
        """The index in `above` of the last row that starts with this pattern, in any letter case."""
        found = [i for i, row in enumerate(self.above) if row and re.match(first_cell, row[0], re.IGNORECASE)]
        return found[-1] if found else None


def read_sheet(path: Path, *, ragged: bool = False) -> Sheet:
    """With `ragged`, a short row only lacks its last cells; otherwise it is damaged, and is left empty."""
    limits.check_file(path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = _head(file, path.name)
        file.seek(0)
        if rewrite := plain_table(head):
            table = io.StringIO(rewrite(file.read()))
            return _read(table, _head(table, path.name), path, ragged)
        return _read(file, head, path, ragged)


def _head(file: IO[str], name: str) -> list[str]:
    lines: list[str] = []
    while len(lines) < _HEAD_LINES and (line := file.readline(limits.LINE_BYTES + 1)):
        limits.within(limits.LINE_BYTES, len(line), "characters or more in one line", name)
        lines.append(line.rstrip("\n"))
    # A log may end in zero bytes, and hold a little line noise.
    text = "".join(lines).rstrip("\0")
    if text.count("\0") + text.count("\ufffd") > len(text) / 4:
        raise SinewyError(f"{name} is not UTF-8 text or a known kind of file; save a table as CSV UTF-8")
    return lines


def _read(file: IO[str], head: list[str], path: Path, ragged: bool) -> Sheet:
    layout = find_layout(head, path.name)
    lengths = [len(line) + 1 for line in head[layout.first_line :]]
    limits.within(limits.VALUES, path.stat().st_size / np.mean(lengths) * layout.width, "values", path.name)

    def data() -> IO[str]:
        file.seek(0)
        for _ in range(layout.first_line):
            file.readline()
        return file

    notes: list[str] = []
    try:
        frame = _parse(data(), layout, path.name)
    except SinewyError:
        frame = None
    # pandas stops at a long row, and pads a short one. Only then is each line looked at.
    if frame is None or frame[max(layout.numeric)].hasnans:
        lines = [line for line in data() if line.strip(f'{layout.separator} \t"\n\0')]
        if _mend(lines, layout, ragged, notes) or frame is None or len(lines) != len(frame):
            mended = io.BytesIO("".join(lines).encode())
            del lines, frame
            frame = _parse(mended, layout, path.name)

    columns, keep = _columns(frame, layout, path.name, notes)
    if len(keep) > 2 and _HALF_WRITTEN not in notes and _cut_short(path, columns[max(layout.numeric)]):
        keep[-1] = False
        notes.append(_HALF_WRITTEN)
    if not keep.any():
        raise SinewyError(f"{path.name} has no rows of numbers")
    labels, unit_row = [*layout.header, [], []][:2]
    names, units = [], []
    for index in range(layout.width):
        label, unit = ("".join(row[index : index + 1]) for row in (labels, unit_row))
        name, own_unit = cells.name_and_unit(label.lstrip("# ") if index == 0 else label)
        names.append(name if layout.header else str(index + 1))
        units.append(layout.units.get(index) or own_unit or unit.strip("()[]"))
    columns = columns if keep.all() else [column[keep] for column in columns]
    return Sheet(path.name, layout.above, names, units, columns, notes)


def _parse(file: IO[Any], layout: Layout, name: str) -> Any:
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore"):
            return pd.read_csv(
                file,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                decimal=layout.decimal,
                names=range(layout.width),
                index_col=False,
                dtype=dict.fromkeys([*layout.units, *layout.text], object) or None,
                na_values=cells.MISSING,
                skipinitialspace=layout.spaced,
                quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
            )
    except (ValueError, OverflowError) as error:
        raise SinewyError(f"{name} is not a table: {error}") from error


def _mend(lines: list[str], layout: Layout, ragged: bool, notes: list[str]) -> bool:
    """Blank the messages, and turn rows of the wrong length infinite. True if there were any."""
    separator, needed = layout.separator, max(layout.numeric) + 1
    sizes = np.array(
        [len(split(x, separator)) if separator == " " or '"' in x else x.count(separator) + 1 for x in lines]
    )
    wrong = sizes > layout.width
    if not ragged and 3 * np.sum(sizes < needed) <= len(lines):
        wrong |= sizes < needed
    if len(lines) > 1 and not lines[-1].endswith("\n"):
        wrong[-1] |= sizes[-1] < sizes[-2]
    for index in np.flatnonzero(wrong):
        row = split(lines[index], separator)
        if len(row) > layout.width and not any(row[layout.width :]):
            lines[index] = lines[index].rstrip(f'{separator} "\n') + "\n"
        elif not any(map(cells.is_value, row[: min(layout.numeric) + 1])):
            lines[index] = ""
        elif index == len(lines) - 1:
            lines[index] = ""
            notes.append(_HALF_WRITTEN)
        else:
            lines[index] = (
                separator.join("" if i in layout.text else "inf" for i in range(layout.width)) + "\n"
            )
    return bool(wrong.any())


def _columns(frame: Any, layout: Layout, name: str, notes: list[str]) -> tuple[list[Array], Array]:
    """The columns as numbers or text, and which rows are data rather than messages or totals."""
    columns = []
    words, totals, damaged = np.zeros((3, len(frame)), bool)
    for index, column in frame.items():
        if column.dtype.kind in "fiu":
            values = column.to_numpy(float)
            unread = np.isinf(values)
        else:
            texts = column.fillna("").to_numpy(object)
            if index in layout.text:
                columns.append(texts)
                continue
            is_clock = layout.units.get(index) == "clock"
            values = cells.clock_seconds(texts) if is_clock else cells.numbers(texts, layout.decimal)
            unread = (texts != "") & ~np.isfinite(values)
            if index not in layout.numeric and 2 * unread.sum() > np.sum(texts != ""):
                columns.append(texts.astype(str).astype(object))
                continue
            words |= (wordy := unread & np.isnan(values) & (texts != "inf"))
            if index == min(layout.numeric):
                totals = np.logical_and.accumulate(wordy[::-1])[::-1]
        if unread.any():
            damaged |= unread
            values = np.where(unread, np.nan, values)
        columns.append(values)
    keep = ~totals
    for row in np.flatnonzero(words):
        keep[row] &= any(np.isfinite(columns[index][row]) for index in layout.numeric)
    if (damaged := damaged & keep).any():
        fault = f"{damaged.sum()} of {keep.sum()} rows are damaged, first data row {damaged.argmax() + 1}"
        if 3 * damaged.sum() > keep.sum():
            raise SinewyError(f"{name}: {fault}; they have the wrong length, or text among the numbers")
        notes.append(f"{fault}; what could not be read is empty.")
    return columns, keep


def _cut_short(path: Path, column: Array) -> bool:
    """Whether the file stops inside its last number, as 72 for 722."""
    with path.open("rb") as file:
        file.seek(-1, io.SEEK_END)
        if not file.read().isdigit():
            return False
    return bool(column[-1] % 1 == 0 and 0 < 5 * abs(column[-1]) < np.abs(column[-20:-1]).min())


def write_numbers(file: IO[str], values: Array, formats: list[str], separator: str, missing: str) -> None:
    """Write (rows, columns) values, with one %-format for each column."""
    line = separator.join(formats) + "\n"
    for start in range(0, len(values), 2000):
        block = values[start : start + 2000]
        file.write((line * len(block) % tuple(block.ravel().tolist())).replace("nan", missing))
