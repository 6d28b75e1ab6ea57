"""TRC marker files."""

from pathlib import Path

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.motion import Motion
from sinewy.core.reading import Reading
from sinewy.core.types import Array
from sinewy.io.cells import as_text_cell, name_and_unit
from sinewy.io.clock import time_rows
from sinewy.io.devices import number_in
from sinewy.io.points import Points
from sinewy.io.sheet import Sheet, read_sheet, write_numbers

_SPELT_OUT = {"met": "m", "mil": "mm", "cen": "cm", "inc": "in", "pix": "px"}


def read_trc(path: Path, reading: Reading) -> Points:
    sheet = read_sheet(path, ragged=True)
    keys, labels = sheet.row_above("DataRate"), sheet.row_above("Frame ?#?$")
    if keys is None or labels is None or labels <= keys + 1 or len(sheet.columns) < 5:
        raise SinewyError(f"{path.name} is not a TRC file: it lacks the DataRate rows or the Frame# row")
    # Writers differ in how many tabs they put between entries.
    header = dict(zip(*(" ".join(row).lower().split() for row in sheet.above[keys : keys + 2]), strict=False))
    names = [name_and_unit(name)[0] for name in sheet.above[labels][2:] if name]
    filled = max(index for index in sheet.numeric if index < 2 or np.isfinite(sheet.columns[index]).any())
    if filled > 3 * len(names) + 1:
        raise SinewyError(
            f"{path.name} names {len(names)} markers, but has numbers for {-(-(filled - 1) // 3)}"
        )
    rate = number_in(header.get("datarate", ""))
    clock = Sheet(path.name, [], ["frame", "time"], ["", "s"], sheet.columns[:2], [])
    timing = time_rows(clock, rate or reading.rate)
    time, notes = timing.time, sheet.notes + timing.notes
    if rate and len(time) > 1:
        exact = time[0] + np.round((time - time[0]) * rate) / rate
        # Times are often rounded to a millisecond, which would put noise into every speed.
        if np.abs(exact - time).max() < 0.00101 and (np.diff(exact) > 0).all() and _rounded(time):
            time = exact
        if abs(np.median(np.diff(time)) * rate - 1) > 0.2:
            notes.append(f"The header says {rate:g} Hz, but the Time column does not; the column was used.")
    if (promised := number_in(header.get("numframes", "")) or 0) > len(time):
        notes.append(f"The header promises {promised:.0f} frames, but there are {len(time)}.")
    positions = sheet.numbers(range(2, 2 + 3 * len(names)))[timing.rows].reshape(len(time), len(names), 3)
    unit = header.get("units", "")
    return Points("TRC", time, positions, names, _SPELT_OUT.get(unit[:3], unit), notes=notes)


def _rounded(time: Array) -> bool:
    return bool(np.allclose(time, time.round(3), rtol=0, atol=1e-9))


def write_trc(path: Path, motion: Motion) -> None:
    frames, names = len(motion), [as_text_cell("_".join(name.split())) for name in motion.skeleton.joints]
    rate = f"{np.nan_to_num(motion.rate, nan=1.0):.9g}"
    header: list[list[object]] = [
        ["PathFileType", "4", "(X/Y/Z)", "sinewy.trc"],
        [
            "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits",
            "OrigDataRate\tOrigDataStartFrame\tOrigNumFrames",
        ],
        [rate, rate, frames, len(names), motion.unit, rate, 1, frames],
        ["Frame#", "Time", *(f"{name}\t\t" for name in names)],
        ["", "", *(f"{axis}{number}" for number in range(1, len(names) + 1) for axis in "XYZ")],
        [],
    ]
    positions = np.pad(motion.positions, ((0, 0), (0, 0), (0, 3 - motion.dims))).reshape(frames, -1)
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines("\t".join(map(str, row)) + "\n" for row in header)
        values = np.column_stack([np.arange(1, frames + 1), motion.time, positions])
        write_numbers(file, values, ["%d", "%.12g", *["%.7g"] * positions.shape[1]], "\t", "NaN")
