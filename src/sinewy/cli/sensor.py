"""`sinewy sensor`, and `sinewy live` on a serial port."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import sinewy
from sinewy.cli import jobs
from sinewy.cli.display import show
from sinewy.cli.options import Json, group, outputs_option, spread
from sinewy.core.batch import Batch
from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading

sensor = group("sensor", "Joint angles from a flex-sensor sleeve, even after it slips.")

Model = Annotated[Path, typer.Argument(metavar="MODEL", help="A .sleeve file.")]
Logs = Annotated[list[Path], typer.Argument(metavar="LOG...", help="CSV files, serial logs or a folder.")]
Rate = Annotated[float | None, typer.Option(help="Rows a second, for a log with no usable clock.")]
Group = Annotated[str | None, typer.Option(help="A column that names the recordings within a log.")]
Renamed = Annotated[str | None, typer.Option(help="The log's columns for the model's channels, in order.")]


@sensor.command()
def fit(
    logs: Annotated[list[Path], typer.Argument(metavar="LOG...", help="One for each wearing of the sleeve.")],
    outputs: Annotated[list[Path], outputs_option(".sleeve")],
    channels: Annotated[str | None, typer.Option(help="Such as r1,r6. Default: all that move.")] = None,
    angle: Annotated[str, typer.Option(help="The column of known angles, in degrees.")] = "angle",
    group: Group = None,
    rate: Rate = None,
    video: Annotated[
        Path | None, typer.Option(help="Take the angles from this video or motion file.")
    ] = None,
    joint: Annotated[str | None, typer.Option(help="The joint in the video, such as elbow_r.")] = None,
    offset: Annotated[
        float | None, typer.Option(help="The video's time less the log's. Default: found.")
    ] = None,
    mirrored: Annotated[
        bool, typer.Option("--mirrored", help="The video is mirrored, as a selfie is.")
    ] = False,
    method: Annotated[str, typer.Option(help="default, or paper (needs the train extra).")] = "default",
    seed: Annotated[int, typer.Option(help="Seeds the training.")] = 0,
    as_json: Json = False,
) -> None:
    """Fit a model to readings with known angles."""
    labels = {
        "angle": angle,
        "video": video,
        "joint": joint,
        "offset": offset,
        "reading": Reading(mirrored=mirrored),
    }
    options = {"channels": channels, "group": group, "rate": rate, "method": method, "seed": seed}
    jobs.run_once("fit_sleeve", [logs], outputs, as_json, **options, **labels)


@sensor.command()
@spread
def adapt(
    model: Model,
    logs: Logs,
    batch: Batch,
    outputs: Annotated[list[Path] | None, outputs_option(".sleeve .png .html")] = None,
    channels: Renamed = None,
    rate: Rate = None,
    as_json: Json = False,
) -> None:
    """Adapt a model to a new wearing, without labels."""
    jobs.run("adapt_sleeve", logs, outputs, as_json, batch=batch, model=model, channels=channels, rate=rate)


@sensor.command()
@spread
def run(
    model: Model,
    logs: Logs,
    batch: Batch,
    outputs: Annotated[list[Path] | None, outputs_option(".csv .sto .mot .png .html")] = None,
    adapt: Annotated[bool, typer.Option(help="Adapt to the log first.")] = True,
    channels: Renamed = None,
    group: Group = None,
    rate: Rate = None,
    as_json: Json = False,
) -> None:
    """The angle for each row of a log."""
    options = {"adapt": adapt, "channels": channels, "group": group, "rate": rate}
    jobs.run("run_sleeve", logs, outputs, as_json, batch=batch, model=model, **options)


@sensor.command()
def export(model: Model, outputs: Annotated[list[Path], outputs_option(".h")], as_json: Json = False) -> None:
    """Write a model as one C header for a microcontroller."""
    show(sinewy.export_sleeve(model, outputs).summary, outputs, as_json)


def live_sleeve(
    model: Path | None,
    port: str,
    outputs: list[Path] | None,
    *,
    baud: int = 115200,
    rate: float | None = None,
    seconds: float | None = None,
    adapt: bool = True,
    as_json: bool = False,
) -> None:
    """Show the angle on a terminal; into a pipe, send `time,angle` rows as they come."""
    from sinewy.workflows.sleeve_live import follow_sleeve

    if model is None:
        raise SinewyError("--port needs a model: sinewy live MODEL.sleeve --port DEVICE")
    piped = not as_json and not sys.stdout.isatty()
    header = ["time,angle\n"]

    def print_angle(time: float, angle: float) -> None:
        if piped:
            print(f"{header.pop() if header else ''}{time:.3f},{angle:.2f}", flush=True)
        elif not as_json:
            print(f"{time:8.1f} s {angle:6.1f}°", end="\r", flush=True)

    angles = follow_sleeve(
        model,
        port,
        outputs or (),
        baud=baud,
        rate=rate,
        seconds=seconds,
        adapt=adapt,
        on_angle=print_angle,
        on_news=lambda text: print(text, file=sys.stderr),
    )
    if not piped:
        show(angles.summary, outputs, as_json)
