"""Beats as CSV and as Audacity labels."""

import re
from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import TEMPO_LIMITS, Beats, Rhythm
from sinewy.core.types import Array
from sinewy.io.clock import seconds_in, timers
from sinewy.io.csv import write_rows
from sinewy.io.sheet import Sheet, read_sheet


def write_beats(path: Path, rhythm: Rhythm) -> None:
    columns = rhythm.beat_columns()
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    write_rows(path, [dict(zip(columns, row, strict=True)) for row in rows], tuple(columns))


def write_labels(path: Path, rhythm: Rhythm) -> None:
    """Audacity's point labels, each named by its place in the bar."""
    labels = zip(rhythm.beats, rhythm.places_in_bar, strict=True)
    path.write_text("".join(f"{time:.6f}\t{time:.6f}\t{place}\n" for time, place in labels), "utf-8")


def _column_with_commas(text: str, name: str) -> Array | None:
    """The seconds in a single column with decimal commas, which would pass for two columns."""
    rows = re.findall(r"(?m)^\d.*", text)
    two_names = re.search(r"(?m)^[^\d\n].*,.*\n\d", text)
    # A place in the bar is from 1 to 4.
    if two_names or not re.search(r"(?m)^\d+,(\d\d|[5-9])", text):
        return None
    if not all(re.fullmatch(r"\d+(,\d+)?\s*", row) for row in rows):
        return None
    times = np.array([float(row.replace(",", ".")) for row in rows])
    if (np.diff(times.astype(int)) == 1).all():
        raise SinewyError(
            f"{name}: a comma may mark decimals here, or follow a row's number; use decimal points"
        )
    return times


def _clock(sheet: Sheet) -> tuple[int, str]:
    """The column of times, and its unit: by its name, or else the first that does not number the rows."""
    # `tempo` is time in Italian, but not in a table of beats.
    for index, unit in timers(sheet).items():
        if sheet.names[index].casefold() != "tempo":
            return index, unit
    first, *others = sheet.numeric
    if others and (np.diff(sheet.columns[first]) == 1).all() and not seconds_in(sheet.units[first]):
        following = sheet.columns[others[0]]
        first = others[0] if (np.diff(following) >= 0.1).all() and (following % 1).any() else first
    return first, sheet.units[first]


def _listed(path: Path) -> tuple[Array, Array]:
    """The seconds of all rows, and of those that begin a bar."""
    sheet = read_sheet(path, ragged=True)
    text = path.read_text("utf-8-sig", errors="replace")
    if timecode := re.search(r"\b\d\d:\d\d:\d\d[:;]\d\d(?![\d.,])", text):
        raise SinewyError(
            f"{path.name}: {timecode[0]} counts frames of an unknown rate; give the beats in seconds"
        )
    if (times := _column_with_commas(text, path.name)) is not None:
        return times, times[:0]
    if sheet.notes:
        raise SinewyError(f"{path.name}: {sheet.notes[0]}")
    names, (clock, unit) = [name.casefold() for name in sheet.names], _clock(sheet)
    # Without a header, as in Audacity's labels, the place in the bar comes last.
    last = max((index for index in sheet.numeric if np.isfinite(sheet.columns[index]).any()), default=clock)
    marks = names.index("beat") if "beat" in names else last if names[0] == "1" else clock
    times, places = sheet.numbers([clock, marks]).T
    numbered = not np.array_equal(places, times, equal_nan=True)
    times = times * (seconds_in(unit) or 1)
    return times, times[numbered & (places == 1) & np.isfinite(times)]


def read_beats(path: Path) -> Beats:
    """Either file, after a person has moved, added or removed rows; or a bare column of seconds."""
    times, downbeats = _listed(path)
    times = np.unique(times[np.isfinite(times)])
    if len(times) < 2:
        raise SinewyError(f"{path.name} must list two beats or more, in seconds")
    intervals = np.diff(times)
    if np.median(intervals) > 60 / TEMPO_LIMITS[0]:
        raise SinewyError(
            f"the beats in {path.name} are {np.median(intervals):g} apart; they must be in seconds"
        )
    if intervals.min() < 0.1:
        raise SinewyError(
            f"{path.name} has two beats within 0.1 s, at {times[intervals.argmin()]:g} s; remove one"
        )
    return Beats(times, "file", float(downbeats.min()) if len(downbeats) else None)
