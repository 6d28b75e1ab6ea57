"""The table in a text file, however it was saved. Every text format is read through this."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path
from typing import IO, Any

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.io import cells, limits
from sinewy.io.serial_log import plain_table

_SEPARATORS = (",", "\t", ";", "|", " ")
_HEAD_LINES = 300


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

    @property
    def numeric(self) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.dtype == float]

    def numbers(self, indices: Iterable[int]) -> Array:
        """(rows, columns). A column of text, or one past the end, is NaN."""
        known, empty = set(self.numeric), np.full(len(self.columns[0]), np.nan)
        return np.array([self.columns[index] if index in known else empty for index in indices]).T

    def row_above(self, first_cell: str) -> int | None:
        """The index in `above` of the last row that starts with this pattern, in any letter case."""
        found = [i for i, row in enumerate(self.above) if re.match(first_cell, row[0], re.IGNORECASE)]
        return found[-1] if found else None


@dataclass(frozen=True)
class _Layout:
    separator: str
    decimal: str
    above: list[list[str]]
    header: list[list[str]]
    first_line: int
    width: int
    numeric: set[int]
    clocks: set[int]
    text: set[int]
    quoted: bool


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
    lines = []
    while len(lines) < _HEAD_LINES and (line := file.readline(limits.LINE_BYTES + 1)):
        if line.count("\0") > max(len(line) / 3, 2) and not lines:
            raise SinewyError(f"{name} is not UTF-8 text; save it as CSV UTF-8")
        limits.within(limits.LINE_BYTES, len(line), "characters or more in one line", name)
        lines.append(line.rstrip("\n"))
    return lines


def _split(line: str, separator: str) -> list[str]:
    if '"' in line and len(line) < csv.field_size_limit():
        parts = next(csv.reader([line.strip(" \n")], delimiter=separator, skipinitialspace=True), [])
    else:
        parts = line.split(None if separator == " " else separator)
    return [part.strip() for part in parts]


def _separator(lines: list[str]) -> str:
    """The one that puts the most digits into cells that are numbers."""

    def digits(separator: str) -> int:
        values = (cell for line in sample for cell in _split(line, separator)[:40] if cells.is_value(cell))
        return sum(map(len, re.findall(r"\d+", " ".join(values))))

    sample = [line for line in lines if re.search(r"\d", line)][-12:]
    # Splitting at spaces finds numbers in any text, and skips empty cells, so it has to be clearly better.
    return max(_SEPARATORS, key=lambda separator: digits(separator[0]) * (0.7 if separator == " " else 1))


def _layout(head: list[str], name: str) -> _Layout:
    separator = _separator(head)
    filled = [i for i, line in enumerate(head) if line.strip(f'{separator} \t"')]
    mark = re.escape(separator)
    has_value = re.compile(rf'(?:^|{mark})[ "]*[-+−]?[.,]?\d[^{mark}a-df-z]*(?:{mark}|$)').search
    runs = [list(run) for valued, run in groupby(filled, lambda i: bool(has_value(head[i]))) if valued]
    longest = max(reversed(runs), key=lambda run: sum(head[i].count(separator) + 1 for i in run), default=[])
    sample = [_split(head[i], separator) for i in longest[:: -max(len(longest) // 8, 1)]]
    limits.within(limits.COLUMNS, max(map(len, sample), default=0), "columns", name)

    numeric, clocks, text = set(), set(), set()
    for index, column in enumerate(zip_longest(*sample, fillvalue="")):
        if given := [cell for cell in column if cell not in cells.MISSING]:
            values = [cell for cell in given if cells.is_value(cell)]
            (numeric if 2 * len(values) >= len(given) else text).add(index)
            if values and ":" in values[0]:
                clocks.add(index)
    if not numeric:
        raise SinewyError(f"{name} has no rows of numbers")
    width = Counter(sorted(map(len, sample), reverse=True)).most_common(1)[0][0]
    numeric = {index for index in numeric if index < width} or numeric

    def kind(row: list[str]) -> str:
        given = [row[index] for index in numeric if index < len(row) and row[index] not in cells.MISSING]
        values = sum(map(cells.is_value, given))
        if values and values == len(given):
            return "data"
        return "header" if 2 * (len(given) - values) > len(numeric) and not row[0].endswith(":") else "other"

    rows: list[list[str]] = []
    kinds: list[str] = []
    for index in filled:
        rows.append(_split(head[index], separator))
        kinds.append(kind(rows[-1]))
        if kinds[-3:] == ["data"] * 3 and 2 * len(rows[-1]) > width:
            break
    if width > 2 and rows[0][-width + 1 :] in (_counting(0, width - 1), _counting(1, width)):
        kinds[0] = "header" if rows[0][0] in ("", "0") else kinds[0]
    if "data" not in kinds:
        raise SinewyError(f"{name} has no rows of numbers")
    last_data = len(kinds) - 1 - kinds[::-1].index("data")
    headers = [i for i in range(last_data) if kinds[i] == "header"]
    start = kinds.index("data", headers[-1] if headers else 0)
    if not headers and start < last_data and len(rows[start]) < len(rows[start + 1]):
        start = kinds.index("data", start + 1)  # A serial log starts in mid-line.
    header = [rows[i] for i in headers[-1:]]
    if header and headers[-1] and all(cells.is_unit(cell) for cell in header[0] if cell):
        header = rows[headers[-1] - 1 : headers[-1] + 1] if headers[-1] - 1 in headers else header
    elif header and start > headers[-1] + 1 and all(cells.is_unit(cell) for cell in rows[start - 1] if cell):
        header.append(rows[start - 1])
    if separator == "," and header and len(header[0]) + 1 < max(numeric) + 1:
        raise SinewyError(
            f"{name} has {len(header[0])} names over {width} cells; "
            "if commas mark decimals, save it with semicolons"
        )

    found = [row[i] for row in sample for i in numeric - clocks if i < len(row)]
    decimal = cells.decimal_mark(found)
    if decimal is None:
        example = next(cell for cell in found if "," in cell)
        raise SinewyError(
            f"{name}: {example} may hold a decimal comma or thousands; save it without grouping"
        )
    quoted = len(numeric) < width - 1 or bool(text) or any('"' in head[i] for i in longest)
    width = max(width, *map(len, rows[start:]), *map(len, rows[start - 1 : start] if header else []))
    limits.within(limits.COLUMNS, width, "columns", name)
    return _Layout(
        separator, decimal, rows[:start], header, filled[start], width, numeric, clocks, text, quoted
    )


def _counting(start: int, stop: int) -> list[str]:
    """The header that pandas gives to unnamed columns."""
    return list(map(str, range(start, stop)))


def _parse(file: IO[str], layout: _Layout) -> Any:
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):
        return pd.read_csv(
            file,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal,
            names=range(layout.width),
            index_col=False,
            dtype=dict.fromkeys(layout.clocks | layout.text, str) or None,
            na_values=cells.MISSING,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        )


def _mend(lines: list[str], layout: _Layout, ragged: bool, notes: list[str]) -> list[str]:
    """The lines without blank rows and messages. Rows of the wrong length become infinite, and later NaN."""
    separator, needed = layout.separator, max(layout.numeric) + 1
    lines = [line for line in lines if line.strip(f'{separator} \t"\n\0')]
    sizes = np.array(
        [len(_split(x, separator)) if separator == " " or '"' in x else x.count(separator) + 1 for x in lines]
    )
    wrong = sizes > layout.width
    if not ragged and 3 * np.sum(sizes < needed) <= len(lines):
        wrong |= sizes < needed
    if len(lines) > 1 and not lines[-1].endswith("\n") and sizes[-1] < sizes[-2]:
        wrong[-1] = True
    for index in np.flatnonzero(wrong):
        row = _split(lines[index], separator)
        if len(row) > layout.width and not any(row[layout.width :]):
            lines[index] = lines[index].rstrip(f'{separator} "\n') + "\n"
        elif not cells.is_value(row[min(*layout.numeric, len(row) - 1)]):
            lines[index] = ""
        elif index == len(lines) - 1:
            lines[index] = ""
            notes.append("The last line is half-written, and was left out.")
        else:
            lines[index] = (
                separator.join("" if i in layout.text else "inf" for i in range(layout.width)) + "\n"
            )
    return lines


def _read(file: IO[str], head: list[str], path: Path, ragged: bool) -> Sheet:
    layout = _layout(head, path.name)
    size, rows = path.stat().st_size, head[layout.first_line :]
    limits.within(
        limits.VALUES,
        size * len(rows) / sum(len(row) + 1 for row in rows) * layout.width,
        "values",
        path.name,
    )

    def data() -> IO[str]:
        file.seek(0)
        for _ in range(layout.first_line):
            file.readline()
        return file

    notes: list[str] = []
    try:
        frame = _parse(data(), layout)
    except ValueError:
        frame = None
    if frame is None or frame[max(layout.numeric)].hasnans:
        lines = data().readlines()
        mended = _mend(lines, layout, ragged, notes)
        if frame is None or len(mended) != len(frame) or set(mended) - set(lines):
            try:
                frame = _parse(io.StringIO("".join(mended)), layout)
            except ValueError as error:
                raise SinewyError(f"{path.name} is not a table: {error}") from error

    columns, keep = _columns(frame, layout, path.name, notes)
    if len(keep) > 2 and not notes and _cut_short(path, columns[-1]):
        keep[-1] = False
        notes.append("The last line is half-written, and was left out.")
    if not keep.any():
        raise SinewyError(f"{path.name} has no rows of numbers")
    labels, unit_row = [*layout.header, [], []][:2]
    names, units = [], []
    for index, (_, label, unit) in enumerate(zip_longest(columns, labels, unit_row, fillvalue="")):
        name, own_unit = cells.name_and_unit(label.lstrip("# ") if index == 0 else label)
        names.append(name if layout.header else str(index + 1))
        units.append("clock" if index in layout.clocks else own_unit or unit.strip("()[]"))
    columns = columns if keep.all() else [column[keep] for column in columns]
    return Sheet(path.name, layout.above, names[: len(columns)], units[: len(columns)], columns, notes)


def _columns(frame: Any, layout: _Layout, name: str, notes: list[str]) -> tuple[list[Array], Array]:
    """The columns as numbers or text, and which rows are data rather than messages or totals."""
    columns = []
    keep, damaged = np.ones(len(frame), bool), np.zeros(len(frame), bool)
    for index, column in frame.items():
        if column.dtype.kind in "fiu":
            values = column.to_numpy(float)
            unread = np.isinf(values)
        else:
            given = column.notna().to_numpy()
            texts = column.fillna("").astype(str).str.strip()
            values = (
                cells.clock_seconds(texts) if index in layout.clocks else cells.numbers(texts, layout.decimal)
            )
            unread = given & ~np.isfinite(values) & (texts != "").to_numpy()
            if index in layout.text or (index not in layout.numeric and 2 * unread.sum() > given.sum()):
                columns.append(texts.to_numpy(object))
                continue
            if index == min(layout.numeric):
                keep = ~unread | (texts == "inf").to_numpy()
        if unread.any():
            damaged |= unread
            values = np.where(unread, np.nan, values)
        columns.append(values)
    damaged &= keep
    if damaged.any():
        fault = f"{damaged.sum()} of {keep.sum()} rows are damaged, first data row {damaged.argmax() + 1}"
        if 3 * damaged.sum() > keep.sum():
            raise SinewyError(f"{name}: {fault}; they have the wrong length, or text among the numbers")
        notes.append(f"{fault}; what could not be read is empty.")
    return columns, keep


def _cut_short(path: Path, column: Array) -> bool:
    """Whether the file stops inside its last number, as 72 for 722."""
    with path.open("rb") as file:
        file.seek(-1, io.SEEK_END)
        if not file.read().isdigit() or column.dtype != float:
            return False
    return bool(column[-1] % 1 == 0 and 0 < 5 * abs(column[-1]) < np.abs(column[-20:-1]).min())


def write_numbers(file: IO[str], values: Array, formats: list[str], separator: str, missing: str) -> None:
    """Write (rows, columns) values, with one %-format for each column."""
    line = separator.join(formats) + "\n"
    for start in range(0, len(values), 2000):
        block = values[start : start + 2000]
        file.write((line * len(block) % tuple(block.ravel().tolist())).replace("nan", missing))
