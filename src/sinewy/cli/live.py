"""The command `live`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from sinewy.cli.app import NoBrowser, open_browser, page_until_stopped, port_option
from sinewy.cli.display import progress_bar, show
from sinewy.cli.muscles import Load, LoadAt, Mass, Profile
from sinewy.cli.options import Json, app, outputs_option
from sinewy.cli.sensor import live_sleeve
from sinewy.core.errors import SinewyError

_SOURCE = "A camera's number (default: 1), or a video to stand in for one. With --port, a .sleeve model."


@app.command()
def live(
    source: Annotated[str | None, typer.Argument(metavar="[SOURCE]", help=_SOURCE)] = None,
    *,
    outputs: Annotated[
        list[Path] | None,
        outputs_option("a motion file or .mp4 (default: live-DATE-TIME.npz); with --port, .csv"),
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this long.")] = None,
    mass: Mass = None,
    load: Load = 0.0,
    load_at: LoadAt = "hands",
    profile: Profile = None,
    height: Annotated[float | None, typer.Option(help="The person's height in metres.")] = None,
    mirrored: Annotated[bool, typer.Option("--mirrored", help="The camera mirrors its picture.")] = False,
    page_port: Annotated[int | None, port_option("--page-port")] = None,
    no_browser: NoBrowser = False,
    port: Annotated[str | None, typer.Option(metavar="DEVICE", help="A sleeve's serial port.")] = None,
    baud: Annotated[int, typer.Option(help="The serial port's speed.")] = 115200,
    rate: Annotated[
        float | None, typer.Option(help="The sleeve's rows a second. Default: as fitted.")
    ] = None,
    adapt: Annotated[bool, typer.Option(help="Adapt to the sleeve's slips.")] = True,
    as_json: Json = False,
) -> None:
    """Show muscles from a camera on the page, or a sleeve's angle from a serial port."""
    if port is not None:
        if port.isdecimal():
            raise SinewyError("--port is a sleeve's serial port here; --page-port sets the page's")
        model = Path(source) if source else None
        live_sleeve(model, port, outputs, baud=baud, rate=rate, seconds=seconds, adapt=adapt, as_json=as_json)
        return
    if source and source.lower().endswith(".sleeve"):
        raise SinewyError("a sleeve needs its serial port: sinewy live MODEL.sleeve --port DEVICE")
    camera = int(source or 1) if (source or "1").isdecimal() else Path(source or "")

    with page_until_stopped(page_port) as (served, stopped):
        from sinewy.app.live import Session
        from sinewy.workflows.live import recording_name

        outputs = outputs or [recording_name().with_suffix(".npz")]
        person = {"mass": mass, "load": load, "load_at": load_at, "profile": profile}
        session = served.live.session = Session(
            camera, outputs, attended=False, seconds=seconds, height=height, mirrored=mirrored, **person
        )
        with progress_bar():  # a first run fetches and compiles
            started = session.started()
        if started:
            print(f"Live at {served.address}#live\nStop there, or with Ctrl-C.", file=sys.stderr, flush=True)
            if not no_browser:
                open_browser(f"{served.address}#live")
        while not (session.finished.done() or stopped.wait(0.1)):
            pass
        session.stop.set()
        summary = session.finished.result().summary
        session.delivered.wait(2 if session.watched else 0)
    show(summary, outputs, as_json)
