"""Training and measuring the decoders, and the asymmetry floor."""

import sinewy
from sinewy.cli.options import Json, spread
from sinewy.cli.research import evaluate, run_research, train
from sinewy.train.settings import Settings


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
