"""`sinewy train drums` and `sinewy train band`."""

from typing import Annotated

import typer

from sinewy.cli.options import Json, spread
from sinewy.cli.research import run_research, train
from sinewy.train.settings import Settings


@train.command("drums")
@spread
def train_drums(settings: Settings, as_json: Json = False) -> None:
    """The onset transformer and the velocity and timing U-Net, on `groove`."""
    run_research("drums", "train", settings, as_json)


@train.command("band")
@spread
def train_band(
    settings: Settings,
    preset: Annotated[str, typer.Option(help="small, as shipped, or paper, which needs a GPU.")] = "small",
    as_json: Json = False,
) -> None:
    """The model of chords, piano, guitar and bass, on `lakh`."""
    run_research("band", "train", settings, as_json, preset=preset)
