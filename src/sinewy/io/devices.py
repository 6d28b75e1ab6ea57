"""What the exports of EMG and sensor systems say above their columns: names, units, rates and dates."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.types import Array
from sinewy.io.cells import filled_rightward, name_and_unit
from sinewy.io.sheet import Sheet

_RATE_WORDS = (
    r"(?:sampl\w*|measurement|frame|precise|data)[ _]?(?:rate|freq\w*)|frequency|\bfps\b|\bfs\b|^rate\b"
)
_AMOUNT = r"(\d+(?:[.,]\d+)?)"


@dataclass(frozen=True)
class Export:
    """A sheet as its maker meant it. `rate` is in hertz, and `started` in seconds since 1970."""

    format: str
    sheet: Sheet
    rate: float | None = None
    started: float | None = None


def number_in(text: str) -> float | None:
    """The number that the text starts with, if it is above 0."""
    match = re.match(_AMOUNT, text)
    return (float(match[1].replace(",", ".")) or None) if match else None


def understand(sheet: Sheet) -> Export:
    preamble = "\n".join(" ".join(row) for row in sheet.above)
    if "Trigno" in preamble and sheet.row_above(r"-?[\d.,]+ ?Hz$") is not None:
        return _delsys_discover(sheet, preamble)
    if (
        sum(bool(re.fullmatch(r"(?i)x ?\d*", name)) and unit.lower() == "s" for name, unit in _labels(sheet))
        > 1
    ):
        return _delsys_emgworks(sheet)
    if "OpenSignals" in preamble:
        return _opensignals(sheet)
    if channels := re.findall(r"Channel \d+: '(.*)'.*units: (\w+)", preamble):
        names, units = map(list, zip(*channels, strict=True))
        rate = re.search(r"to (\d+) samples per second", preamble)
        return Export("Biometrics", _relabelled(sheet, names, units), rate and float(rate[1]))
    if preamble.startswith("File_Type:") and (row := sheet.row_above("Name$")) is not None:
        return Export("Motion Analysis ANC", _relabelled(sheet, ["time", *sheet.above[row][1:]]))
    date = re.search(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?", preamble)
    if "Noraxon" in preamble:
        unused = {"Activity", "Marker"}
        sheet = replace(sheet, names=["" if name in unused else name for name in sheet.names])
    kind = "Noraxon" if "Noraxon" in preamble else "OpenSim" if "endheader" in preamble else "table"
    return Export(kind, sheet, _stated_rate(sheet), _since_1970(date[0]) if date else None)


def _labels(sheet: Sheet) -> list[tuple[str, str]]:
    return list(zip(sheet.names, sheet.units, strict=True))


def _since_1970(text: str, pattern: str | None = None) -> float | None:
    with suppress(ValueError, OverflowError, OSError):  # Windows has no local time before 1970.
        return (datetime.strptime(text, pattern) if pattern else datetime.fromisoformat(text)).timestamp()
    return None


def _stated_rate(sheet: Sheet) -> float | None:
    """From `Sampling rate: 1000`, `1000 // Measurement rate`, or Vicon's number under a section's name."""
    for before, row in zip(
        [[""], *sheet.above], sheet.above[: -1 if sheet.names[0] != "1" else None], strict=False
    ):
        line = " ".join(row)[:300]
        found = re.search(rf"(?i)(?:{_RATE_WORDS})[\W ]*(?:hz)?[\W ]*{_AMOUNT}( ?k)?", line)
        found = found or re.match(rf"(?i){_AMOUNT}()\W*(?:{_RATE_WORDS})", line)
        if found or (before[0] in ("Trajectories", "Devices") and (found := re.match(f"{_AMOUNT}()", line))):
            return (number_in(found[1]) or 0) * (1000 if found[2] else 1) or None
    return None


def _relabelled(sheet: Sheet, names: list[str], units: list[str] | None = None) -> Sheet:
    count = min(len(names), len(sheet.columns))
    return replace(
        sheet, names=names[:count], units=(units or [""] * count)[:count], columns=sheet.columns[:count]
    )


def _delsys_discover(sheet: Sheet, preamble: str) -> Export:
    """Each column runs at its own rate from the first row, so a row is not one instant."""
    at = sheet.row_above(r"-?[\d.,]+ ?Hz$") or 0
    labels, rates = sheet.above[at - 1], [number_in(cell) for cell in sheet.above[at]]
    sensors = sheet.above[(sheet.row_above("sensor mode") or at - 1) - 1]
    # Older versions name each sensor once, without gaps for its other channels.
    owners = filled_rightward(sensors, len(labels))
    if "" not in sensors and len(sensors) < len(labels):
        starts = np.cumsum([bool(re.match(r"\w+ 1\b", label)) for label in labels]).clip(1, len(sensors))
        owners = [sensors[start - 1] for start in starts]
    channels = []
    for index in sheet.numeric:
        if index < min(len(labels), len(rates)) and (rate := rates[index]):
            name, unit = re.fullmatch(r"(.*?)(?: \((.*)\))?", labels[index], re.DOTALL).groups("")  # type: ignore[union-attr]
            sensor = re.sub(r" +\(\d+\)$", "", owners[index])
            channels.append(
                (f"{sensor}: {name}", unit, np.arange(len(sheet.columns[0])) / rate, sheet.columns[index])
            )
    date = re.search(r"Date/Time: +(.*[AP]M)", preamble)
    started = _since_1970(date[1], "%m/%d/%Y %I:%M:%S %p") if date else None
    return Export("Delsys Trigno Discover", _on_one_clock(sheet, channels), started=started)


def _delsys_emgworks(sheet: Sheet) -> Export:
    """Each channel follows its own X[s] column."""
    clocks = [
        index for index in sheet.numeric if sheet.units[index].lower() == "s" and index + 1 in sheet.numeric
    ]
    channels = [
        (*_labels(sheet)[index + 1], sheet.columns[index], sheet.columns[index + 1]) for index in clocks
    ]
    return Export("Delsys EMGworks", _on_one_clock(sheet, channels))


def _on_one_clock(sheet: Sheet, channels: list[tuple[str, str, Array, Array]]) -> Sheet:
    """(name, unit, time, values) channels on the clock of the fastest EMG, or else of the fastest."""
    spans = []
    for name, unit, time, values in channels:
        # After its end a channel is padded with blanks or with zeros.
        rising = np.isfinite(time) & (time > np.fmax.accumulate(np.r_[-np.inf, time[:-1]]))
        if (known := np.flatnonzero(rising & np.isfinite(values))).size > 1:
            rising[known[-1] + 1 :] = False
            spans.append((name, unit, time[rising], values[rising]))
    if not spans:
        raise SinewyError(f"{sheet.file} has no channel with a rate and samples")
    emg = [span for span in spans if "EMG" in span[0].rpartition(":")[2].upper()]
    clock = min((time for _, _, time, _ in emg or spans), key=lambda time: np.median(np.diff(time)))
    columns = [np.interp(clock, time, values, np.nan, np.nan) for _, _, time, values in spans]
    moved = sum(not np.array_equal(time[:2], clock[:2]) for _, _, time, _ in spans)
    note = f"{moved} channels at other rates were interpolated to {1 / np.median(np.diff(clock)):.6g} Hz."
    names, units = ["time", *(span[0] for span in spans)], ["s", *(span[1] for span in spans)]
    return Sheet(sheet.file, sheet.above, names, units, [clock, *columns], sheet.notes + [note] * bool(moved))


def _opensignals(sheet: Sheet) -> Export:
    try:
        devices = list(json.loads(next(row[0] for row in sheet.above if "{" in row[0]).lstrip("# ")).values())
        names = [name for device in devices for name in device["column"]]
        first = devices[0]
        started = _since_1970(f"{first.get('date')} {first.get('time')}", "%Y-%m-%d %H:%M:%S.%f")
        labelled = _relabelled(sheet, [name_and_unit(name)[0] for name in names])
        return Export("OpenSignals", labelled, float(first["sampling rate"]), started)
    except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
        raise SinewyError(f"{sheet.file} has a damaged OpenSignals header") from error
