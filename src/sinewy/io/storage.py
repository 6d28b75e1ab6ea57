"""OpenSim's MOT and STO tables."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from sinewy.core.signal import Signal
from sinewy.io.cells import as_text_cell
from sinewy.io.sheet import Sheet, write_numbers

_TRANSLATION = re.compile(r".*_t[xyz](?:/value)?")
_COORDINATE = re.compile(
    r".*(?:_angle|_flex|_tilt|_list|_rot|_add|_bend|_extension|pro_sup|_dev)\w*(?:/value)?"
)
_LOAD = re.compile("moment|force|torque|reserve|activation|forceset|_[uv]$")


def with_opensim_units(sheet: Sheet) -> Sheet:
    """The sheet with its coordinates in degrees and metres, if its header says what they are in."""
    said = re.search(r"indegrees\s*=\s*(yes|no)", " ".join(map(" ".join, sheet.above)).lower())
    if not said:
        return sheet
    columns, units = list(sheet.columns), list(sheet.units)
    for index in sheet.numeric:
        name = sheet.names[index].lower()
        if _TRANSLATION.fullmatch(name):
            units[index] = "m"
        elif said[1] == "yes" and name != "time":
            units[index] = "deg" if _COORDINATE.fullmatch(name) else ""
        elif _COORDINATE.fullmatch(name) and not (_LOAD.search(name) or (np.abs(columns[index]) > 7).any()):
            columns[index], units[index] = np.degrees(columns[index]), "deg"
    return replace(sheet, columns=columns, units=units)


def write_storage(path: Path, signal: Signal) -> None:
    names = [as_text_cell("_".join(name.split())) for name in signal.names]
    header = [
        "sinewy",
        "version=1",
        f"nRows={len(signal)}",
        f"nColumns={len(names) + 1}",
        f"inDegrees={'yes' if {'deg', 'degrees', '°'} & set(signal.units) else 'no'}",
        *([f"physics_only={','.join(only)}"] if (only := signal.summary.get("physics_only")) else []),
        "endheader",
        "\t".join(["time", *names]),
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\n".join(header) + "\n")
        values = np.column_stack([signal.time, signal.values])
        write_numbers(file, values, ["%.12g", *["%.7g"] * len(names)], "\t", "NaN")
