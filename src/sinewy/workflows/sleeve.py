"""Joint angles from a sensor sleeve: fit once, then adapt to each new wearing without labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sinewy.core.signal import Signal
from sinewy.core.summary import extend, provenance
from sinewy.core.types import PathLike, Paths, Summary
from sinewy.io.formats import SIGNAL_WRITERS
from sinewy.render.sleeve import SleeveTrace, write_sleeve_page, write_sleeve_plot
from sinewy.sensors.firmware import c_header
from sinewy.sensors.follow import follow
from sinewy.sensors.sleeve import Sleeve
from sinewy.sensors.window import AHEAD, RATE
from sinewy.workflows.outputs import bind, plan_outputs, write_outputs
from sinewy.workflows.sleeve_files import (
    LogSource,
    Names,
    default_model,
    load_sleeve,
    read_wearings,
    sleeve_columns,
    write_sleeve,
)
from sinewy.workflows.sleeve_fit import fit_sleeve as fit_sleeve
from sinewy.workflows.sleeve_summary import combined, mean_error, wearing_summary

_PICTURES = {".png": write_sleeve_plot, ".html": write_sleeve_page}


class _Result(NamedTuple):
    sleeve: Sleeve
    trace: SleeveTrace
    summary: Summary


def _follow(sleeve: Sleeve, name: str, log: Signal, channels: Names | None, adapt: bool) -> _Result:
    # Known angles are compared with, and never used.
    readings, known = sleeve_columns(sleeve, log, channels)
    recording = sleeve.prepare(readings)
    if adapt:
        adapted, verdict, after, slips = follow(sleeve, recording)
    else:
        adapted, verdict, after, slips = sleeve, None, sleeve.angles(recording), []
    before = sleeve.angles(recording) if verdict and verdict.outcome == "applied" else None
    summary = wearing_summary(name, adapted, recording, verdict, after, slips)
    if known is not None:
        summary["error_deg"] = mean_error(after, known)
        summary["error_unadapted_deg"] = mean_error(after if before is None else before, known)
    summary = extend(summary, notes=log.summary.get("notes", ()))
    return _Result(adapted, SleeveTrace(name, log.time, after, before, known), summary)


def _picture_writers(followed: list[_Result], summary: Summary) -> dict[str, Callable[[Path], object]]:
    traces = [each.trace for each in followed]
    return {kind: partial(write, traces=traces, summary=summary) for kind, write in _PICTURES.items()}


def adapt_sleeve(
    model: PathLike | Sleeve,
    log: LogSource,
    outputs: Paths = (),
    *,
    channels: Names | None = None,
    rate: float | None = None,
) -> Sleeve:
    """The model adapted to an unlabelled log of one wearing; its `summary` holds the verdict.

    Unless the verdict is `applied`, the model is the old one, less any faulty channel.
    If the sleeve slipped during the log, the model suits the log's end.
    Outputs are `.sleeve`, `.png` or `.html`. The other arguments are as for `run_sleeve`.
    """
    planned = plan_outputs(outputs, (".sleeve", *_PICTURES), [model, log])
    sleeve = load_sleeve(model)
    ((name, signal),) = read_wearings(log, rate=rate, default_rate=sleeve.rate).items()
    followed = _follow(sleeve, name, signal, channels, adapt=True)
    summary = extend(followed.summary, provenance=provenance(method=sleeve.model.method))
    adapted = replace(followed.sleeve, summary=summary)
    writers = _picture_writers([followed], summary) | {".sleeve": partial(write_sleeve, sleeve=adapted)}
    write_outputs(planned, writers)
    return adapted


def run_sleeve(
    model: PathLike | Sleeve,
    log: LogSource,
    outputs: Paths = (),
    *,
    adapt: bool = True,
    channels: Names | None = None,
    group: str | None = None,
    rate: float | None = None,
) -> Signal:
    """The channel `angle`: degrees in the labels' convention, one for each row of the log.

    Args:
        outputs: `.csv`, `.sto`, `.mot`, `.png` or `.html`.
        adapt: adapt to the log first.
        channels: the log's columns for the model's channels, if they have other names.
        group: a column that names the wearings within the log; each is adapted to on its own.
        rate: rows a second. Default: the log's clock, or without one the rate of the fitted log.
    """
    planned = plan_outputs(outputs, (*SIGNAL_WRITERS, *_PICTURES), [model, log])
    sleeve = load_sleeve(model)
    wearings = read_wearings(log, rate=rate, group=group, default_rate=sleeve.rate)
    followed = [_follow(sleeve, name, signal, channels, adapt) for name, signal in wearings.items()]
    summary = combined({each.trace.name: each.summary for each in followed})
    summary = extend(summary, notes=(), provenance=provenance(method=sleeve.model.method, adapt=adapt))
    time, angles = np.concatenate([(each.trace.time, each.trace.after) for each in followed], axis=1)
    order = time.argsort()
    result = Signal(time[order], angles[order, None], ("angle",), ("deg",), summary)
    write_outputs(planned, _picture_writers(followed, summary) | bind(SIGNAL_WRITERS, result))
    return result


class Firmware(NamedTuple):
    """The text of a C header."""

    source: str
    summary: Summary


def export_sleeve(model: PathLike | Sleeve, outputs: Paths = ()) -> Firmware:
    """The model, with its present adaptation, as one C header (`.h`) without dependencies."""
    planned = plan_outputs(outputs, (".h",), [model])
    sleeve = load_sleeve(model)
    source = c_header(default_model(sleeve, "exporting"), sleeve.channels)
    write_outputs(planned, {".h": lambda path: path.write_text(source, "ascii")})
    summary = {"channels": list(sleeve.channels), "rate_hz": RATE, "delay_s": AHEAD / RATE}
    return Firmware(source, summary | {"provenance": provenance()})
