"""`sinewy train muscles` and `sinewy evaluate muscles`."""

from typing import Annotated

import typer

from sinewy.cli.options import Json, spread
from sinewy.cli.research import evaluate, run_research, train
from sinewy.train.settings import Settings


@train.command("muscles")
@spread
def train_muscles(settings: Settings, as_json: Json = False) -> None:
    """The encoder from motion to muscles, on `mocap`, `dance` and `emg`, or MIADatasetOfficial."""
    run_research("muscles.training", "train", settings, as_json)


@evaluate.command("muscles")
@spread
def evaluate_muscles(
    settings: Settings,
    decoder: Annotated[bool, typer.Option(help="Also measure the decoder and editing.")] = True,
    as_json: Json = False,
) -> None:
    """The tables of Muscles in Action, calibration, walking and the uncertainty band."""
    run_research("muscles.evaluation", "evaluate", settings, as_json, with_decoder=decoder)
