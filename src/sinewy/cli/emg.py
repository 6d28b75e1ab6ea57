"""The `emg` commands."""

from pathlib import Path
from typing import Annotated

import typer

from sinewy.cli.jobs import run_once
from sinewy.cli.muscles import Load, LoadAt, Mass, Slow
from sinewy.cli.options import Json, group, outputs_option, spread
from sinewy.core.reading import Reading
from sinewy.muscles.emg_options import Alignment, EmgReading

emg = group("emg", "Work with measured EMG.")
EmgFile = Annotated[Path, typer.Argument(metavar="EMG", help="Raw EMG or envelopes.")]
Recording = Annotated[
    Path, typer.Argument(metavar="RECORDING", help="The video or motion file made with it.")
]


@emg.command()
@spread
def align(
    source: EmgFile,
    recording: Recording,
    *,
    outputs: Annotated[list[Path] | None, outputs_option(".csv .sto .png")] = None,
    emg_reading: EmgReading,
    alignment: Alignment,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Turn EMG into envelopes, with one row for each frame of a recording."""
    how = {"reading": reading, "emg_reading": emg_reading, "alignment": alignment}
    run_once("align_emg", [source, recording], outputs, as_json, **how)


@emg.command()
@spread
def calibrate(
    source: EmgFile,
    recording: Recording,
    *,
    outputs: Annotated[list[Path] | None, outputs_option(".profile")] = None,
    mass: Mass = None,
    load: Load = 0.0,
    load_at: LoadAt = "hands",
    emg_reading: EmgReading,
    alignment: Alignment,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Make a person's profile, for --profile, from a minute of their EMG."""
    how = {"reading": reading, "emg_reading": emg_reading, "alignment": alignment}
    run_once(
        "calibrate_emg", [source, recording], outputs, as_json, mass=mass, load=load, load_at=load_at, **how
    )


@emg.command()
@spread
def stats(
    sources: Annotated[
        list[Path],
        typer.Argument(
            metavar="EMG...", help="SUBJECT/EXERCISE.csv files, or a folder, such as Muscles in Action's."
        ),
    ],
    *,
    outputs: Annotated[list[Path] | None, outputs_option(".png .html .csv")] = None,
    emg_reading: EmgReading,
    as_json: Json = False,
) -> None:
    """Plot each subject's maxima, and which exercises are alike."""
    run_once("emg_stats", [sources], outputs, as_json, emg_reading=emg_reading)


@emg.command()
@spread
def reconstruct(
    source: EmgFile,
    recording: Annotated[
        Path | None, typer.Argument(help="The true movement, to draw and measure against.")
    ] = None,
    *,
    outputs: Annotated[list[Path] | None, outputs_option("a motion file or .mp4")] = None,
    flat: Annotated[bool, typer.Option("--2d", help="Use the 2D decoder, which gives pixels.")] = False,
    slow: Slow = 1.0,
    emg_reading: EmgReading,
    alignment: Alignment,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Decode the motion that EMG suggests."""
    how = {"reading": reading, "emg_reading": emg_reading, "alignment": alignment}
    run_once(
        "reconstruct_motion", [source], outputs, as_json, recording=recording, flat=flat, slow=slow, **how
    )
