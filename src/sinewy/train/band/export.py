"""Writes the band's network as the graphs that `music.band_decoder` runs."""

from pathlib import Path

import torch
from torch import Tensor

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.music import band_decoder, remi
from sinewy.music.kit import DRUMS
from sinewy.train.band.network import BandNetwork
from sinewy.train.graphs import export_method


def export_band(network: BandNetwork, folder: Path) -> None:
    """The encoder takes any number of bars; the decoder takes one word of any number of parts."""
    bars = {"drums": torch.zeros(2, STEPS_PER_BAR, DRUMS), "chords": torch.zeros(2, 2, dtype=torch.int64)}
    export_method(
        network,
        network.encode,
        folder / band_decoder.ENCODER,
        bars,
        ["heard"],
        {name: {0: "bars"} for name in bars},
    )

    def step(
        features: Tensor, heard: Tensor, drums: Tensor, ages: Tensor, *memory: Tensor
    ) -> tuple[Tensor, Tensor]:
        logits, remembered = network.decode(features, heard, drums, list(memory), ages)
        return logits, torch.stack(remembered)

    inputs = {
        "features": torch.zeros(2, 1, len(remi.FEATURES), dtype=torch.int64),
        "heard": network.encode(*bars.values())[:, None],
        "drums": bars["drums"][:, None],
        "ages": torch.arange(network.preset.memory, -1, -1)[None],
    } | {f"memory_{index}": kept for index, kept in enumerate(network.empty_memory(2))}
    free_axes = {name: {0: "parts"} for name in inputs if name != "ages"}
    export_method(network, step, folder / band_decoder.DECODER, inputs, ["logits", "remembered"], free_axes)
