"""Writes the drum networks as the graphs that `music.drums` runs. A call has one style and pace."""

from pathlib import Path

import torch

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.music import drums
from sinewy.music.kit import DRUMS
from sinewy.train.drums.onsets import OnsetTransformer
from sinewy.train.drums.unet import FeelEnsemble
from sinewy.train.graphs import export_method

_LABELS = {"style": torch.zeros(1, dtype=torch.int64), "pace": torch.zeros(1)}
_WINDOWS = {0: "windows"}


def export_onsets(network: OnsetTransformer, folder: Path) -> None:
    inputs = {"cues": torch.zeros(1, drums.WINDOW, dtype=torch.int64)} | _LABELS
    export_method(
        network,
        lambda *given: (network.encode(*given), network.vocabulary > 0),
        folder / drums.ENCODER,
        inputs,
        ["heard", "vocabulary"],
        {"cues": _WINDOWS},
    )
    export_method(
        network,
        network.decode,
        folder / drums.DECODER,
        {
            "recalled": torch.zeros(1, 5, len(drums.LAGS), dtype=torch.int64),
            "heard": network.encode(*inputs.values()),
        },
        ["logits"],
        {"recalled": _WINDOWS | {1: "steps"}, "heard": _WINDOWS},
    )


def export_feel(network: FeelEnsemble, folder: Path) -> None:
    inputs = {
        "hits": torch.zeros(1, drums.WINDOW, DRUMS),
        "usual": torch.zeros(1, STEPS_PER_BAR, DRUMS),
    } | _LABELS
    export_method(
        network,
        network.forward,
        folder / drums.FEEL,
        inputs,
        ["played"],
        {"hits": _WINDOWS, "usual": _WINDOWS},
    )
