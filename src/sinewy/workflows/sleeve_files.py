"""Sleeve models and sleeve logs, from and to files."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np

from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading
from sinewy.core.signal import Signal
from sinewy.core.types import Array, PathLike
from sinewy.io.formats import read_log
from sinewy.io.logs import Log
from sinewy.io.store import read_store, write_store
from sinewy.sensors.model import Axes, SlipModel
from sinewy.sensors.sleeve import Sleeve

_KIND, _VERSION = "sleeve model", 1
LogSource = PathLike | Signal
Names = str | list[str] | tuple[str, ...]


def paper_method() -> ModuleType:
    try:
        from sinewy.train.sleeve import paper
    except ModuleNotFoundError as error:
        raise SinewyError(
            "the paper's method needs PyTorch: install sinewy with its `train` extra"
        ) from error
    return paper


def write_sleeve(path: Path, sleeve: Sleeve) -> None:
    arrays, header = sleeve.model.stored()
    about = {name: value for name, value in vars(sleeve).items() if name != "model"}
    header |= {"method": sleeve.model.method, "sleeve": about}
    write_store(path, _KIND, _VERSION, arrays | vars(sleeve.model.axes), header)


def load_sleeve(source: PathLike | Sleeve) -> Sleeve:
    if isinstance(source, Sleeve):
        return source
    try:
        arrays, header = read_store(Path(source), _KIND, _VERSION)
    except SinewyError as error:
        if Path(source).suffix.lower() == ".sleeve":
            raise
        raise SinewyError(f"{Path(source).name} is not a .sleeve model; the model comes first") from error
    try:
        ends = float(arrays["straight"]), float(arrays["travel"])
        axes = Axes(arrays["rest"], arrays["unit"], arrays["span"], *ends)
        method = paper_method().PaperModel if header["method"] == "paper" else SlipModel
        about = header["sleeve"] | {name: tuple(header["sleeve"][name]) for name in ("channels", "columns")}
        sleeve = Sleeve(method.restored(axes, arrays, header), **about)
        sleeve.model.angles(np.zeros((1, len(sleeve.channels))))  # arrays that do not fit together fail here
    except (KeyError, TypeError, ValueError, IndexError, RuntimeError) as error:
        raise SinewyError(f"{Path(source).name} is a damaged sleeve model") from error
    return sleeve


def default_model(sleeve: Sleeve, job: str) -> SlipModel:
    if not isinstance(sleeve.model, SlipModel):
        raise SinewyError(f"{job} needs a model of the default method; fit again without --method")
    return sleeve.model


def read_wearings(
    source: LogSource, *, rate: float | None, group: str | None = None, default_rate: float | None = None
) -> dict[str, Signal]:
    """A log's recordings by name: the whole log, or one for each value in the column `group`."""
    if isinstance(source, Signal):
        name, log = "log", Log(source)
    else:
        name, log = Path(source).name, read_log(Path(source), Reading(rate=rate), default_rate)
    wearings = log.groups(group) if group else {name: log.signal}
    if not 0 < len(wearings) <= max(1, len(log.signal) // 40):
        raise SinewyError(f"{group} does not name recordings: it has {len(wearings)} values in {name}")
    return wearings


def as_names(names: Names) -> list[str]:
    """From a list, or from text with commas."""
    parts = [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]
    if len({name.casefold() for name in parts}) < len(parts) or not all(parts) or not parts:
        raise SinewyError("--channels takes distinct column names with commas between, such as r1,r6")
    return parts


def sleeve_columns(sleeve: Sleeve, log: Signal, channels: Names | None = None) -> tuple[Signal, Array | None]:
    """The sleeve's channels in a log, and its (rows,) known angles if it has them.

    They are found by the names given, by their own, or by place if the log has no header.
    """
    chosen = list(sleeve.channels) if channels is None else as_names(channels)
    if len(chosen) != len(sleeve.channels):
        raise SinewyError(f"--channels must name the columns for {', '.join(sleeve.channels)}, in order")
    if channels is None and all(name.isdigit() for name in log.names):
        log = replace(log, names=sleeve.unnamed_columns(log.values))
    # Once the channels have moved, a column's number no longer says that it holds the angles.
    moved = sleeve.label.isdigit() and tuple(chosen) != sleeve.channels
    labelled = not moved and sleeve.label.casefold() in map(str.casefold, log.names)
    return replace(log.select(*chosen), names=sleeve.channels), log[sleeve.label] if labelled else None
