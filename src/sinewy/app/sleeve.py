"""The jobs behind Sleeve."""

from typing import Literal

from sinewy.app.wire import curve, facts, thinned
from sinewy.app.workspace import Workspace
from sinewy.core.types import Summary
from sinewy.io.formats import read_log
from sinewy.runtime.assets import asset_path
from sinewy.workflows.load import load_motion
from sinewy.workflows.sleeve import adapt_sleeve, export_sleeve, fit_sleeve, run_sleeve
from sinewy.workflows.sleeve_demo import demo_sleeve
from sinewy.workflows.sleeve_files import load_sleeve, read_wearings, sleeve_columns


def _degrees(value: float | None) -> str | None:
    return None if value is None else f"{value:.1f}°"


def demo(space: Workspace) -> Summary:
    """Two simulated logs: one to fit to, and one in which the sleeve has slipped."""
    folder = space.new_path("demo").parent
    summary = demo_sleeve(load_motion(asset_path("demo clip")), folder)
    return {
        "logs": [space.publish(folder / name) for name in summary["files"][:2]],
        "note": summary["notes"][-1],
    }


def columns(space: Workspace, *, file: str) -> Summary:
    log = read_log(space.file(file), default_rate=50)  # any rate will do for the names
    return {"numbers": log.signal.names, "texts": list(log.text)}


def fit(
    space: Workspace,
    *,
    files: list[str],
    angle: str,
    channels: list[str] | None = None,
    group: str | None = None,
    rate: float | None = None,
) -> Summary:
    logs = [space.file(file) for file in files]
    model = space.new_path(f"{logs[0].stem if logs else 'model'}.sleeve")
    fit_sleeve(logs, model, channels=channels, angle=angle, group=group, rate=rate)
    return describe(space, model=space.publish(model)["id"])


def describe(space: Workspace, *, model: str) -> Summary:
    sleeve = load_sleeve(space.file(model))
    span = sleeve.summary.get("labelled_range_deg")
    return {
        "model": space.link(model),
        "channels": sleeve.channels,
        "facts": facts(
            sensors=sleeve.channels,
            fitted_range=span and f"{span[0]:.0f}° to {span[1]:.0f}°",
            error_on_its_own_angles=_degrees(sleeve.summary.get("error_on_own_labels_deg")),
        ),
        "notes": sleeve.summary.get("notes", []),
    }


def adapt(
    space: Workspace, *, model: str, file: str, channels: str | None = None, rate: float | None = None
) -> Summary:
    """The angle in a new log before and after adapting, and the known one if the log has it."""
    sleeve, log = load_sleeve(space.file(model)), space.file(file)
    before, after = (run_sleeve(sleeve, log, adapt=on, channels=channels, rate=rate) for on in (False, True))
    summary = after.summary
    curves = {"before": before["angle"], "after": after["angle"]}
    if "error_deg" in summary:
        (signal,) = read_wearings(log, rate=rate, default_rate=sleeve.rate).values()
        known = sleeve_columns(sleeve, signal, channels)[1]
        curves |= {} if known is None else {"known": known}
    return {
        "verdict": summary["verdict"],
        "reason": summary["reason"],
        "trusted": summary["quality"]["trusted"],
        "time": thinned(after.time - after.time[0]),
        "curves": {name: curve(values) for name, values in curves.items()},
        "facts": facts(
            range_of_motion=_degrees(summary["range_of_motion_deg"]),
            repetitions=summary["repetitions"],
            error_before=_degrees(summary.get("error_unadapted_deg")),
            error_after=_degrees(summary.get("error_deg")),
        ),
        "notes": summary["notes"],
    }


def export(
    space: Workspace,
    *,
    model: str,
    file: str,
    extension: Literal[".csv", ".html", ".sleeve", ".h"],
    channels: str | None = None,
    rate: float | None = None,
) -> Summary:
    """The angles or their report; or the adapted model, or its firmware."""
    sleeve, log = space.file(model), space.file(file)
    path = space.new_path(f"{log.stem}-{'angle' if extension in ('.csv', '.html') else 'adapted'}{extension}")
    if extension == ".h":
        export_sleeve(adapt_sleeve(sleeve, log, channels=channels, rate=rate), path)
    else:
        (adapt_sleeve if extension == ".sleeve" else run_sleeve)(
            sleeve, log, path, channels=channels, rate=rate
        )
    return space.publish(path)
