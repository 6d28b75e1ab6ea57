"""Beats as CSV and as Audacity labels."""

from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.rhythm import TEMPO_LIMITS, Beats, Rhythm
from sinewy.io.csv import write_rows
from sinewy.io.sheet import read_sheet


def write_beats(path: Path, rhythm: Rhythm) -> None:
    columns = rhythm.beat_columns()
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    write_rows(path, [dict(zip(columns, row, strict=True)) for row in rows], tuple(columns))


def write_labels(path: Path, rhythm: Rhythm) -> None:
    """Audacity's point labels, each named by its place in the bar."""
    labels = zip(rhythm.beats, rhythm.places_in_bar, strict=True)
    path.write_text("".join(f"{time:.6f}\t{time:.6f}\t{place}\n" for time, place in labels), "utf-8")


def read_beats(path: Path) -> Beats:
    """Either file, after a person has moved, added or removed rows; or a bare column of seconds."""
    sheet = read_sheet(path, ragged=True)
    names = [name.casefold() for name in sheet.names]
    clock = names.index("time") if "time" in names else sheet.numeric[0]
    # Without a header, as in Audacity's labels, the place in the bar comes last.
    last = max((index for index in sheet.numeric if np.isfinite(sheet.columns[index]).any()), default=clock)
    marks = names.index("beat") if "beat" in names else last if names[0] == "1" else clock
    times, places = sheet.numbers([clock, marks]).T
    if sheet.notes:
        raise SinewyError(f"{path.name}: {sheet.notes[0]}")
    times = times / (1000 if sheet.units[clock].lower() == "ms" else 1)
    numbered = not np.array_equal(places, times, equal_nan=True)
    downbeats = times[numbered & (places == 1) & np.isfinite(times)]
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
