"""The decoders, from muscles to motion: `sinewy train decoder`, and their rows of `evaluate muscles`."""

from sinewy.core.summary import Table
from sinewy.train.settings import Settings


def train(settings: Settings) -> list[Table]:
    """Train both shipped decoders, and measure them on what was held out."""
    from sinewy.train.decoder import editor, emg

    return [emg.train(settings), editor.train(settings)]


def evaluate(settings: Settings) -> list[Table]:
    """The paper's decoders beside their baselines, the edit round trip, and the asymmetry floor."""
    from sinewy.train.decoder import asymmetry, paper, round_trip

    return [*paper.evaluate(settings), round_trip.evaluate(settings), asymmetry.evaluate(settings)]
