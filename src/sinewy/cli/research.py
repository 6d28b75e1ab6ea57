"""The `train` and `evaluate` commands."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

import sinewy
from sinewy.cli.display import progress_bar, show_tables
from sinewy.cli.options import Json, group, spread
from sinewy.train.settings import Settings

train = group("train", "Train a model into the package, or into SINEWY_WEIGHTS.")
evaluate = group("evaluate", "Measure a system beside its baselines.")


Aist = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Use the official AIST++ annotations.")]


def run_research(module: str, action: str, settings: Settings, as_json: bool, **options: Any) -> None:
    """Call `sinewy.train.<module>.<action>(settings, **options)` and show the tables it returns."""
    from sinewy.workflows.research import research

    logging.basicConfig(format="%(message)s")
    logging.getLogger("sinewy").setLevel(logging.INFO)
    with progress_bar():
        tables = research(module, action, settings, **options)
    show_tables(tables, as_json)


@train.command("lift")
@spread
def train_lift(settings: Settings, as_json: Json = False) -> None:
    """The network that gives depth to joints in a picture."""
    run_research("lift", "train", settings, as_json)


@evaluate.command("lift")
@spread
def evaluate_lift(settings: Settings, as_json: Json = False) -> None:
    """Depth from one camera, on people left out of training."""
    run_research("lift", "evaluate", settings, as_json)


@train.command("decoder")
@spread
def train_decoder(settings: Settings, as_json: Json = False) -> None:
    """Muscles to motion: the decoders for measured EMG and for editing."""
    run_research("decoder", "train", settings, as_json)


@train.command("asymmetry")
@spread
def train_asymmetry(settings: Settings, as_json: Json = False) -> None:
    """The asymmetry that one camera invents. Run it after `train muscles`."""
    run_research("decoder.asymmetry", "train", settings, as_json, track=sinewy.load_motion)


@evaluate.command("decoder")
@spread
def evaluate_decoder(settings: Settings, as_json: Json = False) -> None:
    """The part of `evaluate muscles` on decoding, editing and asymmetry."""
    run_research("decoder", "evaluate", settings, as_json)


@train.command("beats")
@spread
def train_beats(settings: Settings, aist: Aist = None, as_json: Json = False) -> None:
    """Video2Rhythm: pre-train on motion capture, then fine-tune on dances."""
    run_research("beats.training", "train", settings, as_json, aist=aist)


@evaluate.command("beats")
@spread
def evaluate_beats(settings: Settings, aist: Aist = None, as_json: Json = False) -> None:
    """Tempo and beats on pieces and dancers left out. It trains a network for each."""
    run_research("beats.evaluation", "evaluate", settings, as_json, aist=aist)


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


@evaluate.command("music")
@spread
def evaluate_music(settings: Settings, as_json: Json = False) -> None:
    """Every stage: beats, drums, the band, and accents in the rendered sound."""
    run_research("music", "evaluate", settings, as_json)


@evaluate.command("listening")
def evaluate_listening(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Videos to build the test from, or answers to tally."),
    ],
    folder: Annotated[Path, typer.Option("--output", "-o", help="The test's folder.")] = Path("listening"),
    seed: Annotated[int, typer.Option(help="Seeds the music.")] = 0,
    as_json: Json = False,
) -> None:
    """Build the blind listening test from videos, or tally the listeners' .json answers."""
    from sinewy.workflows.listening import listening_test

    with progress_bar():
        tables = listening_test(inputs, folder, seed)
    show_tables(tables, as_json)


@evaluate.command("sleeve")
@spread
def evaluate_sleeve(
    settings: Settings,
    shuffles: Annotated[int, typer.Option(min=1, help="Shuffles of the 11 positions.")] = 20,
    slow_shuffles: Annotated[
        int,
        typer.Option(min=0, help="Shuffles for the paper's method and its competitors; 0 needs no PyTorch."),
    ] = 3,
    as_json: Json = False,
) -> None:
    """The default method beside simple baselines, the paper's method and its six competitors."""
    run_research(
        "sleeve.evaluation", "evaluate", settings, as_json, shuffles=shuffles, slow_shuffles=slow_shuffles
    )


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
