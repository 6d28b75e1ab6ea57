"""Rhythm2Drum, trained and measured on the Groove MIDI Dataset."""

from sinewy.core.summary import Table
from sinewy.runtime.models import load_network, weights_folder
from sinewy.train.drums.evaluation import feel_table, onset_table
from sinewy.train.drums.groove import read_performances
from sinewy.train.settings import Settings

ONSET_STEPS, FEEL_STEPS = 2500, 2500


def train(settings: Settings) -> list[Table]:
    """Train both networks into the weights folder, and measure them on the validation split."""
    from sinewy.train.drums.export import export_feel, export_onsets
    from sinewy.train.drums.training import train_feel, train_onsets
    from sinewy.train.drums.unet import MEMBERS, FeelEnsemble

    played, folder = read_performances(settings.dataset("groove"), "train"), weights_folder()
    onsets = train_onsets(
        played, settings.steps(ONSET_STEPS), settings.seed, settings.work / "drum-onsets.pt"
    )
    members = [
        train_feel(
            played,
            settings.steps(FEEL_STEPS),
            MEMBERS * settings.seed + member,
            settings.work / f"drum-feel-{member}.pt",
        )
        for member in range(MEMBERS)
    ]
    export_onsets(onsets, folder)
    export_feel(FeelEnsemble(members), folder)
    load_network.cache_clear()
    return evaluate(settings, "validation")


def evaluate(settings: Settings, split: str = "test") -> list[Table]:
    """Onset likelihood, and velocity and timing errors, of the weights in use."""
    folder = settings.dataset("groove")
    training, tuning, test = (read_performances(folder, name) for name in ("train", "validation", split))
    return [onset_table(training, tuning, test), feel_table(training, test)]
