"""The commands `inspect` and `convert`."""

from pathlib import Path
from typing import Annotated

import typer

from sinewy.cli.jobs import run
from sinewy.cli.options import Inputs, Json, app, outputs_option, spread
from sinewy.core.batch import Batch
from sinewy.core.reading import Reading


@app.command()
@spread
def inspect(inputs: Inputs, *, reading: Reading, as_json: Json = False) -> None:
    """Show what a file holds and how it was understood."""
    run("inspect", inputs, None, as_json, reading=reading)


@app.command()
@spread
def convert(
    inputs: Inputs,
    *,
    outputs: Annotated[list[Path], outputs_option(".npz .trc .c3d .bvh .csv .sto .mot")],
    joints: Annotated[
        bool, typer.Option("--joints", help="Write joint centres, not the file's points.")
    ] = False,
    lift: Annotated[bool, typer.Option("--lift", help="Write joints, with depth for a 2D file.")] = False,
    channels: Annotated[
        bool, typer.Option("--channels", help="Write channels, such as a C3D's EMG.")
    ] = False,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Write a file in another format, in metres with Y up."""
    run(
        "convert",
        inputs,
        outputs,
        as_json,
        batch=batch,
        reading=reading,
        joints=joints,
        lift=lift,
        channels=channels,
    )
