"""Commands for tracking and joint angles."""

from pathlib import Path
from typing import Annotated

from sinewy.cli.jobs import run
from sinewy.cli.options import Inputs, Json, app, outputs_option, spread
from sinewy.core.batch import Batch
from sinewy.core.reading import Reading


@app.command()
@spread
def pose(
    inputs: Inputs,
    outputs: Annotated[list[Path] | None, outputs_option(".npz .trc .c3d .bvh .csv .mp4")] = None,
    *,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Track a person in a video, in 3D."""
    run("track_pose", inputs, outputs, as_json, batch=batch, reading=reading)


@app.command()
@spread
def angles(
    inputs: Inputs,
    outputs: Annotated[list[Path] | None, outputs_option(".csv .sto .mot .png .mp4")] = None,
    *,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Measure joint angles and count repetitions."""
    run("joint_angles", inputs, outputs, as_json, batch=batch, reading=reading)
