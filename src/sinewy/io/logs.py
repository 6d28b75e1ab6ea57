"""A table of channels as a Signal."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.signal import Signal
from sinewy.core.types import Array
from sinewy.io import limits
from sinewy.io.clock import time_rows
from sinewy.io.devices import Export


@dataclass(frozen=True)
class Log:
    """A signal, and the (frames,) columns of text that came with it."""

    signal: Signal
    text: dict[str, Array] = field(default_factory=dict)

    def column(self, name: str) -> Array:
        """A column of text or of numbers, in any letter case."""
        found = [column for known, column in self.text.items() if known.casefold() == name.strip().casefold()]
        return found[0] if found else self.signal[name]

    def groups(self, name: str) -> dict[str, Signal]:
        """The rows for each value of a column, in the order of the file. An empty cell continues a group."""
        import pandas as pd

        labels = pd.Series(self.column(name)).replace("", None).ffill().bfill()
        signal = self.signal
        return {
            f"{label:g}" if isinstance(label, float) else label: replace(
                signal, time=signal.time[rows.index], values=signal.values[rows.index]
            )
            for label, rows in labels.groupby(labels, sort=False)
        }


def table_log(export: Export, rate: float | None, default_rate: float | None = None) -> Log:
    sheet = export.sheet
    stated = export.rate or rate
    timing = time_rows(sheet, stated or default_rate, guess=not stated)
    limits.within(limits.SIGNAL_SECONDS, np.ptp(timing.time), "seconds", sheet.file)
    numeric = set(sheet.numeric)
    unnamed = [i for i in numeric if not sheet.names[i] or sheet.names[i].isdigit()]
    unused = {*timing.columns, *(i for i in unnamed if np.isnan(sheet.columns[i]).all())}
    channels = [index for index in sheet.numeric if index not in unused]
    if not channels:
        raise SinewyError(f"{sheet.file} has a clock, but no channel of numbers")
    names = distinct([sheet.names[index] or str(index + 1) for index in channels])
    units = tuple(sheet.units[index] for index in channels)
    summary = {"source": {"format": export.format}, "notes": sheet.notes + timing.notes}
    started = {"started": at} if (at := timing.started or export.started) else {}
    values = sheet.numbers(channels)[timing.rows]
    text = {sheet.names[i]: column[timing.rows] for i, column in enumerate(sheet.columns) if i not in numeric}
    return Log(Signal(timing.time, values, names, units if any(units) else (), summary | started), text)


def distinct(names: list[str]) -> tuple[str, ...]:
    """`emg, emg` as `emg, emg 2`."""
    counts: Counter[str] = Counter()
    result = []
    for name in names:
        counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name} {counts[name]}")
    return tuple(result)
