"""Numbers, clocks and column labels as people write them."""

import re
from typing import Any

import numpy as np

from sinewy.core.types import Array

MISSING = (
    "",
    "nan",
    "NaN",
    "NAN",
    "-nan",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "null",
    "NULL",
    "None",
    "ovf",
    "-",
    "--",
)
_NUMBER = r"[-+−]?(?:\d+(?:[.,'’\xa0\u202f]\d+){0,5}\.?|[.,]\d+)(?:[eE][-+]?\d+)?|[-+]?[iI]nf"
_CLOCK = r"(?:(\d{1,2}):)?(\d{1,3}):(\d\d(?:[.,:]\d+)?) ?([AaPp][Mm])?"
_DATED = rf"(?:\d{{1,4}}[-/.]\w{{1,3}}[-/.]\d{{1,4}}[T ,]+)?{_CLOCK}(?: ?(?:Z|UTC|[-+]\d\d:?\d\d))?"
is_number = re.compile(_NUMBER).fullmatch
is_clock = re.compile(_DATED).fullmatch

_UNITS = (
    r"[mµμu\ufffdnk]?(?:s|v|m|n|nm|nmm|ohms?|ω)|sec(?:ond)?s?|min|cm|px|pixels?|deg(?:rees?)?|°|rad|g|%|hz|"
    r"volts?|counts?|adc|raw|a\.?u\.?|(?:m|mm|deg|rad|°)/s\^?[2²]?|-"
)
is_unit = re.compile(rf"(?i){_UNITS}|[(\[].*[)\]]").fullmatch
_LABELLED = re.compile(r"(.*\S) ?[(\[]([^()\[\]]{1,12})[)\]]")


def is_value(cell: str) -> bool:
    return len(cell) < 50 and bool(is_number(cell) or is_clock(cell))


def name_and_unit(label: str) -> tuple[str, str]:
    """`biceps (mV)` as its two parts. A bracket with no unit, as in `biceps (left)`, stays in the name."""
    match = _LABELLED.fullmatch(label[:300])
    name, unit = (match[1], match[2]) if match and is_unit(match[2]) else (label, "")
    return re.sub(r"^'(?=[-=+@])", "", name), unit


def as_text_cell(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number(text) else text


def decimal_mark(cells: list[str]) -> str | None:
    """The decimal mark of these numbers; None if, as in 1,234 beside 987, it may separate thousands."""
    marked = [cell for cell in cells if "," in cell and is_number(cell)]
    if not marked or any(cell.rfind(".") > cell.rfind(",") and is_number(cell) for cell in cells):
        grouped = marked and all(
            re.fullmatch(r"-?[1-9]\d{0,2}(\.\d{3})+", c) for c in cells if _point_last(c)
        )
        return "," if grouped and not all(_in_thousands(cell) for cell in marked) else "."
    plain = any(cell.lstrip("-").isdigit() and cell.strip("-0") for cell in cells)
    return None if plain and all(map(_in_thousands, marked)) else ","


def _point_last(cell: str) -> bool:
    return cell.rfind(".") > cell.rfind(",") and bool(is_number(cell))


def _in_thousands(cell: str) -> bool:
    return bool(re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", cell))


def numbers(texts: Any, decimal: str) -> Array:
    """A pandas column of text as numbers, NaN where it holds none."""
    import pandas as pd

    thousands = "," if decimal == "." else r"\."
    plain = texts.str.replace(rf"(?<=\d)[{thousands}'’ \xa0\u202f](?=\d{{3}}(?!\d))", "", regex=True)
    plain = plain.str.strip().str.replace(",", ".").str.replace("−", "-")
    return np.array(pd.to_numeric(plain, errors="coerce"), dtype=float)


def clock_seconds(texts: Any) -> Array:
    """A pandas column of clock readings as seconds, NaN where it holds none.

    A date written year first gives seconds since 1970. Other dates are ignored, so midnight is a wrap.
    """
    import pandas as pd

    codes, distinct = pd.factorize(texts.fillna("").str.strip())
    if distinct.str.match(r"\d{4}-\d\d-\d\d.\d\d:").mean() > 0.5:
        stamps = distinct.str.replace(",", ".")
        moments = pd.to_datetime(stamps, format="ISO8601", utc=True, errors="coerce")
        if moments.notna().any():
            first = pd.Timestamp(stamps[moments.argmin()]).to_pydatetime(warn=False).timestamp()
            return np.array((moments - moments.min()).total_seconds() + first, dtype=float)[codes]
    parts = distinct.str.extract(f"^{_DATED}$")
    hours, minutes = parts[0].astype(float).fillna(0), parts[1].astype(float)
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * parts[3].str.lower().eq("pm"))
    seconds = parts[2].str.replace("[,:]", ".", regex=True).astype(float)
    return np.array(3600 * hours + 60 * minutes + seconds, dtype=float)[codes]
