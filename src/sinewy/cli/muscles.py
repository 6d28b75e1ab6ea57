"""The commands `muscles`, `compare` and `edit`."""

from pathlib import Path
from typing import Annotated

import typer

from sinewy.cli.jobs import run, run_once
from sinewy.cli.options import Inputs, Json, app, outputs_option, spread
from sinewy.core.batch import Batch
from sinewy.core.errors import SinewyError
from sinewy.core.reading import Reading

Mass = Annotated[float | None, typer.Option(help="The person's kilograms. Default: 70.")]
Load = Annotated[float, typer.Option(help="Kilograms carried, in all.")]
LoadAt = Annotated[str, typer.Option(help="Where the load is: hands, hand_l, hand_r or back.")]
Profile = Annotated[Path | None, typer.Option(help="A person's profile, from `sinewy emg calibrate`.")]
Slow = Annotated[float, typer.Option(help="Play the video this many times slower.")]


@app.command()
@spread
def muscles(
    inputs: Inputs,
    *,
    outputs: Annotated[list[Path] | None, outputs_option(".csv .sto .png .mp4 .html")] = None,
    mass: Mass = None,
    load: Load = 0.0,
    load_at: LoadAt = "hands",
    profile: Profile = None,
    band: Annotated[bool, typer.Option("--band", help="Add the uncertainty band to the tables.")] = False,
    slow: Slow = 1.0,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Estimate which muscles worked, from 0 to 1."""
    person = {"mass": mass, "load": load, "load_at": load_at, "profile": profile}
    run(
        "estimate_muscles",
        inputs,
        outputs,
        as_json,
        batch=batch,
        reading=reading,
        band=band,
        slow=slow,
        **person,
    )


@app.command()
@spread
def compare(
    first: Annotated[Path, typer.Argument(metavar="A", help="A video or a motion file.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="Another, of the same exercise.")],
    *,
    outputs: Annotated[list[Path] | None, outputs_option(".html .png .csv")] = None,
    mass: Mass = None,
    load: Load = 0.0,
    load_b: Annotated[float | None, typer.Option(help="The load in B, where it differs.")] = None,
    load_at: LoadAt = "hands",
    profile: Profile = None,
    reading: Reading,
    as_json: Json = False,
) -> None:
    """Compare the muscles in two recordings, repetition by repetition."""
    person = {"mass": mass, "load": load, "load_b": load_b, "load_at": load_at, "profile": profile}
    run_once("compare_recordings", [first, second], outputs, as_json, reading=reading, **person)


def _factors(given: list[str]) -> dict[str, float]:
    """From `quadriceps=3`, `quadriceps,hamstrings=3` or `quadriceps=3,hamstrings=0.5`."""
    factors = {}
    for text in given:
        names = []
        for part in text.split(","):
            name, equals, factor = part.partition("=")
            names.append(name)
            if equals and factor.strip().replace(".", "", 1).isdecimal():
                factors[",".join(names)], names = float(factor), []
            elif equals:
                break
        if names:
            raise SinewyError(f"--scale takes MUSCLE=FACTOR, as in quadriceps=1.5, not {text!r}")
    return factors


@app.command()
@spread
def edit(
    inputs: Inputs,
    *,
    outputs: Annotated[list[Path] | None, outputs_option("a motion file, .png or .mp4")] = None,
    scale: Annotated[
        list[str] | None, typer.Option(metavar="MUSCLES=FACTOR", help="Such as quadriceps=3.")
    ] = None,
    stitch: Annotated[
        list[str] | None, typer.Option(metavar="MUSCLES=OTHER", help="Take muscles from another recording.")
    ] = None,
    mass: Mass = None,
    load: Load = 0.0,
    load_at: LoadAt = "hands",
    profile: Profile = None,
    slow: Slow = 1.0,
    reading: Reading,
    batch: Batch,
    as_json: Json = False,
) -> None:
    """Recommend a motion that works some muscles more or less."""
    others = {names: other for names, _, other in (text.partition("=") for text in stitch or ())}
    if not all(others.values()):
        raise SinewyError("--stitch takes MUSCLES=OTHER, as in biceps,latissimus=punch.mp4")
    changes = {
        "scale": _factors(scale or []),
        "stitch": {names: Path(other).expanduser() for names, other in others.items()},
    }
    person = {"mass": mass, "load": load, "load_at": load_at, "profile": profile}
    run("edit_motion", inputs, outputs, as_json, batch=batch, reading=reading, slow=slow, **changes, **person)
