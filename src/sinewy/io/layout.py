"""How a text file lays out its table, judged from its first lines."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, zip_longest

from sinewy.core.errors import SinewyError
from sinewy.io import cells, limits

Row = list[str]
# Line noise in a number, or what a spreadsheet shows in place of one; not a label such as `100% MVC` or `R0`.
_SPOILT_NUMBER = re.compile(r"\S?\d*[.,]\S*\d\S*|\d+\S\d+|\S*\ufffd.*|##+|#[A-Z/0]+[!?]")

# What comes before a board's last start-up message is neither header nor data.
_BOOT_ADDRESS = re.compile(r"\b(?:load|entry)[: ]0x[0-9a-f]{8}")


@dataclass(frozen=True)
class Layout:
    """`above` is what comes before the data; `header` is its row of names, and then any row of units.

    `numeric` columns hold numbers or clocks, and `units` has the unit of those whose cells show one.
    A column in neither `numeric` nor `text` is empty in the first lines.
    """

    separator: str
    decimal: str
    quoted: bool
    spaced: bool
    above: list[Row]
    header: list[Row]
    first_line: int
    width: int
    numeric: set[int]
    text: set[int]
    units: dict[int, str]


def split(line: str, separator: str) -> Row:
    if '"' in line and len(line) < csv.field_size_limit():
        parts = next(csv.reader([line.strip(" \n")], delimiter=separator, skipinitialspace=True), [])
    else:
        parts = line.split(None if separator == " " else separator)
    return [part.strip() for part in parts]


def find_layout(lines: list[str], name: str) -> Layout:
    separator = _separator(lines)
    filled = [index for index, line in enumerate(lines) if line.strip(f'{separator} \t"')]
    typical = _longest_run_of_numbers([lines[index] for index in filled], separator)
    sample = [split(line, separator) for line in typical[:: -max(len(typical) // 6, 1)]]
    limits.within(limits.COLUMNS, max(map(len, sample), default=0), "columns", name)
    width = max(Counter(map(len, sample)).items(), key=lambda size: size[::-1], default=(0, 0))[0]
    numeric, text, units = _column_kinds(sample, width)

    rows, kinds = [], ""
    for index in filled:
        rows.append(split(lines[index], separator))
        kinds += _row_kind(rows[-1], numeric, first=not kinds)
        if _BOOT_ADDRESS.search(lines[index]) and not kinds.endswith("d"):
            kinds = "-" * len(kinds)
        if kinds.endswith("ddd") and 2 * len(rows[-1]) > width:
            break
    if "d" not in kinds:
        raise SinewyError(f"{name} has no rows of numbers")
    header, start = _header(rows, kinds)
    if separator == "," and header and len(header[0]) < max(numeric):
        raise SinewyError(
            f"{name} has {len(header[0])} names over {width} cells; "
            "if commas mark decimals, save it with semicolons"
        )

    numbers = [cell for row in sample for index, cell in enumerate(row) if index in numeric]
    decimal = cells.decimal_mark(numbers)
    if decimal is None:
        example = next(cell for cell in numbers if "," in cell)
        raise SinewyError(
            f"{name}: {example} may hold a decimal comma or thousands; save it without grouping"
        )
    # Among bare numbers a quote is line noise, and would swallow the lines after it.
    quoted = len(numeric) < width - 1 or bool(text) or any('"' in line for line in typical)
    spaced = any(f"{separator} " in line or line[0] == " " for line in typical)
    width = max(width, len(rows[-1]), len(rows[start - 1]) if header else 0)
    limits.within(limits.COLUMNS, width, "columns", name)
    return Layout(
        separator, decimal, quoted, spaced, rows[:start], header, filled[start], width, numeric, text, units
    )


def _separator(lines: list[str]) -> str:
    """The one that puts the most digits into cells that are numbers."""

    def digits(separator: str) -> float:
        values = (cell for line in sample for cell in split(line, separator)[:24] if cells.is_value(cell))
        # Splitting at spaces finds numbers in any text, and skips empty cells, so it must be clearly better.
        return len(re.sub(r"\D", "", "".join(values))) * (0.7 if separator == " " else 1)

    sample = [line[:500] for line in lines[-40:] if re.search(r"\d", line)][-12:] or lines[:12]
    return max(",\t;| ", key=digits)


def _longest_run_of_numbers(lines: list[str], separator: str) -> list[str]:
    mark = re.escape(separator)
    starts = re.compile(rf'(?:^|{mark})[ "]*([-+−]?[.,]?\d[^{mark}"]*)').finditer

    def has_value(line: str) -> bool:
        return any(cells.is_value(cell[1].strip()) for cell in starts(line))

    runs = [list(run) for valued, run in groupby(lines, has_value) if valued]
    return max(reversed(runs), key=lambda run: sum(line.count(separator) + 1 for line in run), default=[])


def _column_kinds(sample: list[Row], width: int) -> tuple[set[int], set[int], dict[int, str]]:
    numeric, text, units = set(), set(), {}
    for index, column in enumerate(zip_longest(*(row[:width] for row in sample), fillvalue="")):
        given = [cell for cell in column if cell not in cells.MISSING]
        values = list(filter(cells.is_value, given))
        if 2 * len(values) < len(given):
            text.add(index)
        elif values:
            numeric.add(index)
            if unit := cells.unit_of(values[0]):
                units[index] = unit
    return numeric, text, units


def _row_kind(row: Row, numeric: set[int], first: bool) -> str:
    """`d` for data, `h` for a header, `m` for mostly numbers, and `-` for anything else."""
    given = [row[index] for index in numeric if index < len(row) and row[index] not in cells.MISSING]
    values = sum(map(cells.is_value, given))
    counting = list(map(str, range(len(row))))
    if first and len(row) > 2 and row in (counting, ["", *counting[:-1]]):
        return "h"  # pandas numbers the columns that have no names.
    if values and values == len(given):
        return "d"
    words = len(given) - values
    if (2 * words > len(numeric) or (2 * words == len(numeric) > 2 and not values)) and not row[0].endswith(
        ":"
    ):
        return "h"
    begins_as_data = cells.is_value(row[0]) or _SPOILT_NUMBER.fullmatch(row[0][:50])
    return "m" if 2 * values >= len(numeric) > 0 and begins_as_data else "-"


def _header(rows: list[Row], kinds: str) -> tuple[list[Row], int]:
    """The row of names with any row of units, and the index of the first row of data."""

    def only_units(index: int) -> bool:
        return all(cells.is_unit(cell) for cell in rows[index] if cell)

    names = kinds.rfind("h", 0, kinds.rindex("d"))
    start = kinds.index("d", names + 1)
    if names < 0:
        begun_in_mid_line = "d" in kinds[start + 1 :] and len(rows[start]) < len(rows[start + 1])
        return [], kinds.index("d", start + 1) if begun_in_mid_line else start
    if "m" in kinds[names:start]:
        start = kinds.index("m", names)
    if names and kinds[names - 1] == "h" and only_units(names):
        return rows[names - 1 : names + 1], start
    return rows[names : names + 2 if start > names + 1 and only_units(names + 1) else names + 1], start
