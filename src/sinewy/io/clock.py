"""Seconds for each row of a table, from whatever it has for a clock."""

import re
from dataclasses import dataclass

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.timeline import usual_step
from sinewy.core.types import Array
from sinewy.io.sheet import Sheet

RESTART_GAP = 1.0
"""Seconds put where a clock starts again, so that nothing is filtered or filled across the join."""

_SECONDS = {
    "(?:s|secs?|seconds?)": 1.0,
    "(?:ms|msec|millis|milliseconds?)": 1e-3,
    "(?:[uµμ\ufffd]s|usec|micros|microseconds?)": 1e-6,
    "(?:ns|nanos|nanoseconds?)": 1e-9,
    "(?:min|minutes?)": 60.0,
}
_ANY_UNIT = "|".join(_SECONDS)
_TIME = re.compile(
    rf"(?:t|time|timestamp|elapsed(?:time)?|zeit|temps|tiempo|tempo|tijd|x(?=s))(?:in)?({_ANY_UNIT})?"
)
_UNIT_ALONE = re.compile(r"(seconds|ms|millis|milliseconds|micros|microseconds)")
_FRAME = re.compile(r"(?:frames?|samples?)(?:index|idx|number|num|nr|no|id)?|nseq")


class NoClockError(SinewyError):
    def __init__(self, name: str) -> None:
        super().__init__(f"{name} has no time column or rate; give its frames a second with --rate")


@dataclass(frozen=True)
class Timing:
    """Increasing `time` in seconds for the table's `rows`; `columns` are those that only count time.

    A recording's own seconds are kept. Dates and times of day count from 0, and a date gives `started`,
    in seconds since 1970.
    """

    time: Array
    rows: Array | slice
    columns: list[int]
    notes: list[str]
    started: float | None


def _plain(name: str) -> str:
    return re.sub(r"[^\w\ufffd]|_", "", name.casefold())


def time_rows(sheet: Sheet, rate: float | None, *, guess: bool = False) -> Timing:
    """By the table's own clock; by `rate` if it has none, or one that is too coarse or confused to use.

    With `guess`, nobody has stated the rate, and so a timer that has no header counts as a clock too.
    """
    named = timers(sheet)
    counters = [index for index in sheet.numeric if _FRAME.fullmatch(_plain(sheet.names[index]))]
    columns = [*named, *counters]
    for index, unit in ((_unnamed_timer(sheet, named, rate) if guess else {}) | named).items():
        ticks = sheet.columns[index]
        if _advances(ticks) and not (rate and np.mean(np.diff(ticks, prepend=np.nan) == 0) > 0.2):
            try:
                return _by_clock(ticks, unit, sheet.file, columns)
            except SinewyError:
                if not rate:
                    raise
    if not rate:
        raise NoClockError(sheet.file)
    notes = [f"No clock could be used, so the rate was taken as {rate:.4g} Hz; --rate gives another."] * guess
    frames = np.arange(len(sheet.columns[0]), dtype=float)
    counted = [
        sheet.columns[i] for i in counters if _advances(sheet.columns[i]) and _runs_one_way(sheet.columns[i])
    ]
    if counted:
        frames = _unwrap(counted[0], False, [])
    rows, time = in_order(frames / rate, notes)
    return Timing(time - time[0], rows, columns, notes, None)


def timers(sheet: Sheet) -> dict[int, str]:
    """The columns of time with their units, best first."""
    found = {}
    for index in sheet.numeric:
        name, unit = _plain(re.sub(r"(?i)^(time|timestamp)s$", r"\1", sheet.names[index])), sheet.units[index]
        match = _TIME.fullmatch(name + unit.lower() * (name == "x")) or _UNIT_ALONE.fullmatch(name)
        # A muscle may be called TS, too.
        if unit == "clock" or (match and (name.startswith("time") or _runs_one_way(sheet.columns[index]))):
            found[index] = unit or (match and match[1]) or ""
    # A device's own timer comes before the time at which its lines arrived.
    return dict(sorted(found.items(), key=lambda timer: timer[1] == "clock"))


def _unnamed_timer(sheet: Sheet, named: dict[int, str], rate: float | None) -> dict[int, str]:
    """A first column with no header that goes up by a steady whole step, as `millis()` or `micros()` does.

    Its unit must suit the lines' stamps, or else the expected rate, or else be the only likely one.
    """
    first = next((index for index in sheet.numeric if index not in named), None)
    if first is None or not sheet.names[first].isdigit() or len(sheet.columns[first]) < 20:
        return {}
    steps = np.diff(sheet.columns[first])
    step = np.median(np.nan_to_num(steps))
    if step < 2 or np.mean((np.abs(steps - step) <= step / 2) & (steps % 1 == 0)) <= 0.9:
        return {}
    if named:
        stamps = sheet.columns[next(iter(named))]
        usual = (np.fmax.reduce(stamps) - np.fmin.reduce(stamps)) / len(steps)
        likely = 0.8 * usual, 1.25 * usual
    else:
        likely = (0.1 / rate, 10 / rate) if rate else (0.002, 0.2)
    units = [unit for unit, tick in (("ms", 1e-3), ("us", 1e-6)) if likely[0] <= step * tick <= likely[1]]
    return {first: units[0]} if units else {}


def seconds_in(unit: str) -> float | None:
    """The length of a unit of time, however it is spelt."""
    return next((seconds for name, seconds in _SECONDS.items() if re.fullmatch(name, unit.lower())), None)


def _by_clock(readings: Array, unit: str, name: str, columns: list[int]) -> Timing:
    notes: list[str] = []
    ticks = _unwrap(readings, unit == "clock", notes)
    tick = _seconds_per_tick(ticks, unit, name, notes)
    rows, time = in_order(ticks * tick, notes)
    dated = 1e9 < time[0] < 1e10
    if dated or unit == "clock":
        return Timing(np.round(time - time[0], 6), rows, columns, notes, float(time[0]) if dated else None)
    return Timing(time, rows, columns, notes, None)


def _advances(column: Array) -> bool:
    known = column[np.isfinite(column)]
    return bool(len(known) == len(column) == 1 or (len(known) > 1 and np.ptp(known) > 0))


def unused_rate(time: Array, rate: float | None) -> list[str]:
    """A note, if the user gave a rate and the file's own clock says otherwise."""
    own = 1 / usual_step(time) if rate else 0
    return [f"The file has its own clock, at {own:.6g} Hz, so --rate was not used."] * bool(
        rate and abs(own / rate - 1) > 0.02
    )


def _runs_one_way(column: Array) -> bool:
    signs = np.nan_to_num(np.sign(np.diff(column[:1000])))
    return bool(abs(signs.sum()) >= 0.6 * np.abs(signs).sum())


def _unwrap(ticks: Array, clock: bool, notes: list[str]) -> Array:
    """Undo the falls of a counter that overflows, or of a clock that passes the hour or midnight."""
    known = np.flatnonzero(np.isfinite(ticks))
    steps = np.diff(ticks[known])
    if not (steps < 0).any() or not (steps > 0).any() or (not clock and (steps % 1).any()):
        return ticks
    slack, span = 4 * np.median(steps[steps > 0]), np.ptp(ticks[known])
    periods = (3600, 43200, 86400) if clock else (2**bits for bits in (4, 8, 10, 12, 15, 16, 24, 31, 32))
    period = next((period for period in periods if period > span), np.inf)
    wraps = (steps < -period / 2) & (steps + period <= max(slack, 0.01 * period))
    if not wraps.any():
        return ticks
    notes.append(f"The clock wraps round at {period:,}; it was continued.")
    unwrapped = ticks.copy()
    unwrapped[known[1:]] += period * np.cumsum(wraps)
    return unwrapped


def _seconds_per_tick(ticks: Array, unit: str, name: str, notes: list[str]) -> float:
    if stated := seconds_in(unit):
        return stated
    steps = np.abs(np.diff(ticks[np.isfinite(ticks)]))
    if unit == "clock" or not steps.any():
        return 1.0
    step = np.median(steps[steps > 0]) * np.mean(steps > 0)
    if step < 2e-5:
        raise SinewyError(
            f"{name}: time goes up by {step:.3g} a row, as a spreadsheet's days do; "
            "format the column as a time, name it time_s, or give --rate"
        )
    if step < 0.4 or (step < 2 and len(ticks) < 1000 and (step != 1 or len(ticks) < 20)):
        return 1.0
    if step < 2:
        raise SinewyError(
            f"{name}: time goes up by {step:.3g} a row, which may be seconds, milliseconds or a count; "
            "name the column time_s or time_ms, or give --rate"
        )
    # A line or two a second would, in microseconds, be over in an instant.
    slow = step <= 5000 and step * len(ticks) < 1e6
    word, seconds = (
        ("milli", 1e-3) if step <= 400 or slow else ("micro", 1e-6) if step <= 4e5 else ("nano", 1e-9)
    )
    notes.append(f"Time goes up by {step:.6g} a row, and was read as {word}seconds.")
    return seconds


def in_order(seconds: Array, notes: list[str]) -> tuple[Array | slice, Array]:
    """An order for the rows, and increasing times for them, from timestamps with any usual fault."""
    if np.isfinite(seconds[[0, -1]]).all() and (np.diff(seconds) > 0).all():
        return slice(None), seconds
    rows = np.arange(len(seconds))
    if np.sum(np.diff(seconds) < 0) > 4 * np.sum(np.diff(seconds) > 0):
        rows = rows[::-1]
        notes.append("The rows run backward in time, and were reversed.")
    known = np.flatnonzero(np.isfinite(seconds[rows]))
    time = seconds[rows][known]
    steps = np.diff(time)
    if not (steps > 0).any():
        raise SinewyError("the timestamps never advance; give the frames a second with --rate")
    if np.sum(steps < 0) > max(len(steps) / 5, 2):
        raise SinewyError("the timestamps jump to and fro; sort the rows, or give --rate to ignore them")
    near = 8 * np.median(steps[steps > 0])

    wild = np.r_[False, (np.abs(steps[:-1]) > near) & (np.abs(time[2:] - time[:-2]) <= near), False]
    known, time = known[~wild], time[~wild]
    steps = np.diff(time)
    if (restarts := steps < -near).any():
        time = time + np.r_[0, np.cumsum(np.where(restarts, RESTART_GAP - steps, 0))]
        notes.append(
            f"The clock starts again {restarts.sum()} times; each part follows after {RESTART_GAP:g} s."
        )
    if (np.diff(time) < 0).any():
        order = np.argsort(time, kind="stable")
        rows[known], time = rows[known][order], time[order]
        notes.append("Some rows were out of order, and were sorted by time.")
    fresh = np.diff(time, prepend=-np.inf) > 0
    if fresh.sum() < len(rows):
        notes.append(
            f"{len(rows) - fresh.sum()} rows repeat a timestamp or lack one, and were spaced evenly."
        )
    return rows, _spread(known[fresh], time[fresh], len(rows))


def _spread(anchors: Array, time: Array, count: int) -> Array:
    """Times for `count` rows, of which only the `anchors` have one. A pause in the clock stays a pause."""
    if len(anchors) < 2:
        raise SinewyError("the timestamps never advance; give the frames a second with --rate")
    sizes, steps = np.diff(anchors), np.diff(time)
    ticking = steps / sizes <= 4 * np.median(steps / sizes)
    ticking &= (steps <= 4 * usual_step(time)) | (steps / sizes <= 1.5 * np.median(steps / sizes))
    usual = steps[ticking].sum() / sizes[ticking].sum()
    own = np.where(ticking, steps / sizes, np.minimum(usual, steps / sizes))
    own[0] = min(own[0], usual) if sizes[0] > 1 else own[0]
    rows = np.arange(count)
    if count > 1.2 * len(anchors) > 12:
        # Lines reach a computer in bursts. If one steady rate fits their stamps, that is the device's.
        steady = np.polyval(np.polyfit(anchors[1:], time[1:] - time[0], 1), rows)
        if np.abs(steady[anchors] - time + time[0]).max() <= 1.5 * np.quantile(steps, 0.9):
            return np.asarray(time[0] + steady - steady[0])
    tick = np.maximum(np.searchsorted(anchors, rows, side="right") - 1, 0)
    return np.asarray(time[tick] + (rows - anchors[tick]) * np.r_[own, usual][tick])
