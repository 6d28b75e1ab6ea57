"""Numbers, clocks and column labels as people write them."""

import re

import numpy as np

from sinewy.core.types import Array

MISSING = frozenset(["", *"nan NaN NAN -nan NA N/A n/a #N/A null NULL None ovf - --".split()])  # noqa: SIM905
_NUMBER = r"[-+−]?(?:\d+(?:[.,'’\xa0\u202f]\d+){0,5}\.?|[.,]\d+)(?:[eE][-+]?\d+)?|[-+]?[iI]nf"
_AFTER_NUMBER = r" ?(m?s|[mµu]?V|deg|°|%|[mc]?m|k?[Oo]hms?)"
_CLOCK = r"(?:(\d{1,2}):)?(\d{1,3}):(\d\d(?:[.,:]\d+)?) ?([AaPp][Mm])?"
_DATED = rf"(?:\d{{1,4}}[-/. ]\w{{1,3}}[-/. ]\d{{1,4}}[T ,]+)?{_CLOCK}(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
_VALUE = re.compile(rf"(?:{_NUMBER})(?:{_AFTER_NUMBER})?|{_DATED}")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,]\d{3})+")
_UNITS = (
    r"[mµμu\ufffdnk]?(?:s|v|m|n|nm|nmm|ohms?|ω)|sec(?:ond)?s?|min|cm|px|pixels?|deg(?:rees?)?|[°\ufffd]|rad|g|%|hz|"
    r"volts?|counts?|adc|raw|a\.?u\.?|(?:m|mm|deg|rad|°)/s\^?[2²]?|-"
)
is_unit = re.compile(rf"(?i){_UNITS}|[(\[].*[)\]]").fullmatch
_LABELLED = re.compile(r"(.*\S) ?[(\[（]([^()\[\]]{1,12})[)\]）]")


def is_value(cell: str) -> bool:
    """Whether it is a number, perhaps with a unit, or a clock reading."""
    return len(cell) < 50 and bool(_VALUE.fullmatch(cell))


def unit_of(value: str) -> str:
    """`clock` for a clock reading, and `mV` for `0.5 mV`."""
    match = re.search(f"{_AFTER_NUMBER}$", value)
    return "clock" if ":" in value else match[1] if match else ""


def name_and_unit(label: str) -> tuple[str, str]:
    """`biceps (mV)` as its two parts. A bracket with no unit, as in `biceps (left)`, stays in the name."""
    match = _LABELLED.fullmatch(label[:300])
    name, unit = (match[1], match[2]) if match and is_unit(match[2]) else (label, "")
    return re.sub(r"^'(?=[-=+@])", "", name), unit


def as_text_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not is_value(text) else text


def filled_rightward(row: list[str], width: int) -> list[str]:
    """A header row in which a label stands for the empty cells after it, too."""
    cells = [*row, *[""] * (width - len(row))]
    for index in range(1, len(cells)):
        cells[index] = cells[index] or cells[index - 1]
    return cells


def _sure_mark(cells: list[str]) -> str | None:
    """The decimal mark in the first number where it cannot be separating thousands."""
    marked = (cell for cell in cells if ("." in cell or "," in cell) and ":" not in cell and is_value(cell))
    sure = next((c for c in marked if not _GROUPED.fullmatch(c) or {".", ","} <= {*c}), None)
    return None if sure is None else max(".,", key=sure.rfind)


def decimal_mark(cells: list[str]) -> str | None:
    """The decimal mark of these numbers; None if, as in 1,234 beside 987, a comma may separate thousands."""
    if (mark := _sure_mark(cells)) or not any("," in cell and ":" not in cell for cell in cells):
        return mark or "."
    return None if any(cell.lstrip("-").isdigit() and cell.strip("-0") for cell in cells) else ","


def numbers(texts: Array, decimal: str) -> Array:
    """A column that holds some text, as numbers; NaN where a cell has none."""
    import pandas as pd

    written = np.array([isinstance(text, str) for text in texts], bool)
    decimal = _sure_mark(texts[written][:200].tolist()) or decimal
    values = np.array(pd.to_numeric(texts, errors="coerce"), dtype=float)
    odd = np.isnan(values) if decimal == "." else written
    thousands = "," if decimal == "." else "."
    plain = pd.Series(texts[odd], dtype=str).str.strip().str.replace(f"{_AFTER_NUMBER}$", "", regex=True)
    plain = plain.str.replace(rf"(?<=\d)[{thousands}'’ \xa0\u202f](?=\d{{3}}(?!\d))", "", regex=True)
    values[odd] = pd.to_numeric(plain.str.replace(",", ".").str.replace("−", "-"), errors="coerce")
    return values


def clock_seconds(texts: Array) -> Array:
    """A column of clock readings as seconds, NaN where it holds none.

    A date written year first gives seconds since 1970. Other dates are ignored, so midnight is a wrap.
    """
    import pandas as pd

    codes, distinct = pd.factorize(pd.Series(texts, dtype=str).str.strip())
    if distinct[:100].str.match(r"\d{4}-\d\d-\d\d.\d\d:").mean() > 0.5:
        stamps = distinct.str.replace(",", ".")
        moments = pd.to_datetime(stamps, format="ISO8601", utc=True, errors="coerce")
        if moments.notna().any() and moments.min().year > 1970:
            first = pd.Timestamp(stamps[moments.argmin()]).to_pydatetime(warn=False).timestamp()
            return np.asarray(np.array((moments - moments.min()).total_seconds(), float).take(codes) + first)
    parts = distinct.str.extract(f"^{_DATED}$")
    hours, minutes, seconds = (
        np.array(pd.to_numeric(parts[i].str.replace("[,:]", ".", regex=True), errors="coerce"), float)
        for i in range(3)
    )
    half_day = parts[3].fillna("").str.lower().to_numpy(object)
    hours = np.where(half_day == "", np.nan_to_num(hours), hours % 12 + 12 * (half_day == "pm"))
    return np.asarray((3600 * hours + 60 * minutes + seconds)[codes])
