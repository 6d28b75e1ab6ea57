"""The method of Zuo, Fang, Guo and Qin (NeurIPS 2023): an LSTM whose ten estimates are made to agree."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar

import numpy as np
import torch
from scipy.signal import butter, lfilter
from torch import nn

from sinewy.core.types import Array
from sinewy.sensors.fit import Labelled, find_axes
from sinewy.sensors.model import Axes, stand_in
from sinewy.sensors.verdict import Verdict, applied
from sinewy.sensors.window import RATE
from sinewy.train.loop import DEVICE, fit

BATCH, EPOCHS, FEATURES = 128, 30, 128
_CUTOFF, _FILTER_DELAY = 3.0, 5
_HIDDEN, _LAYERS = 256, 3
_HALF_TURN = 180.0
_MOST_ADAPTING_STEPS = 200


@dataclass(frozen=True)
class Design:
    """The paper's network by default. With one output and no Fourier features, its competitors'."""

    window: int = 10
    outputs: int = 10
    fourier: bool = True


PUBLISHED = Design()


class PaperNetwork(nn.Module):
    def __init__(self, channels: int, design: Design) -> None:
        super().__init__()
        self.design = design
        self.scale = nn.Parameter(torch.ones(channels), requires_grad=False)
        self.offset = nn.Parameter(torch.zeros(channels), requires_grad=False)
        self.embed = nn.Linear(channels * (1 + design.fourier), FEATURES)
        self.lstm = nn.LSTM(FEATURES, _HIDDEN, _LAYERS, batch_first=True)
        self.summarise = nn.Linear(2 * _LAYERS * _HIDDEN, FEATURES)
        self.regress = nn.Linear(FEATURES, design.outputs)

    def features(self, turns: torch.Tensor) -> torch.Tensor:
        """(batch, FEATURES) of (batch, window, channels) readings, of which 1 spans their range."""
        turns = turns * self.scale + self.offset / 2
        if self.design.fourier:
            turns = torch.cat([torch.cos(2 * torch.pi * turns), torch.sin(2 * torch.pi * turns)], dim=-1)
        _, states = self.lstm(self.embed(turns).relu())
        features: torch.Tensor = self.summarise(torch.cat(states).transpose(0, 1).flatten(1))
        return features.float()

    def estimates(self, features: torch.Tensor) -> torch.Tensor:
        """(batch, outputs): the angles at the window's last frames, in half turns."""
        # The estimates' small differences are what adaptation measures, so they need full precision.
        with torch.autocast(DEVICE.type, enabled=False):
            estimates: torch.Tensor = self.regress(features.relu())
        return estimates

    def forward(self, turns: torch.Tensor) -> torch.Tensor:
        return self.estimates(self.features(turns))


def sequence_discrepancy(estimates: torch.Tensor, alpha: float = 0.5) -> torch.Tensor:
    """How far the (consecutive windows, outputs) estimates of the same instants disagree.

    `alpha` weighs the variance among the series' means against that among their shapes.
    """
    windows, outputs = estimates.shape
    series = torch.stack([estimates[outputs - 1 - j : windows - j, j] for j in range(outputs)], dim=1)
    low, high = series.detach().aminmax(dim=0)
    shapes = (series - low) / (high - low + 0.01)
    return (1 - alpha) * shapes.var(dim=1, correction=0).mean() + alpha * series.mean(dim=0).var(correction=0)


def _windows(values: Array, length: int) -> torch.Tensor:
    """(frames, length, ...) ending at each frame; the first value is held before the start."""
    behind = (np.arange(len(values))[:, None] + np.arange(1 - length, 1)).clip(0)
    return torch.tensor(values[behind], dtype=torch.float32, device=DEVICE)


@dataclass(frozen=True, eq=False)
class PaperModel:
    """`low` and `turn`: the reading at which a turn starts, and the change in reading that makes one."""

    method: ClassVar[str] = "paper"
    axes: Axes
    low: float
    turn: float
    network: PaperNetwork

    def windows(self, readings: Array) -> torch.Tensor:
        """(frames, window, channels) of low-passed readings, moved earlier by the filter's delay."""
        axes = self.axes
        readings = stand_in(axes.stretch(readings), np.isnan(readings[0]), axes.span) * axes.unit + axes.rest
        held = np.pad(readings - readings[0], ((0, _FILTER_DELAY), (0, 0)), mode="edge")
        smoothed = lfilter(*butter(3, _CUTOFF, fs=RATE), held, axis=0)[_FILTER_DELAY:] + readings[0]
        return _windows((smoothed - self.low) / self.turn, self.network.design.window)

    def examples(self, recordings: Sequence[Labelled]) -> tuple[torch.Tensor, torch.Tensor]:
        """Windows, and (windows, outputs) labels in half turns."""
        labels = [_windows(angles / _HALF_TURN, self.network.design.outputs) for _, angles in recordings]
        return torch.cat([self.windows(readings) for readings, _ in recordings]), torch.cat(labels)

    def angles(self, readings: Array) -> Array:
        with torch.no_grad():
            newest = [self.network(batch)[:, -1] for batch in torch.split(self.windows(readings), 1024)]
        return np.asarray(torch.cat(newest).cpu().double() * _HALF_TURN)

    def copy(self) -> "PaperModel":
        return replace(self, network=copy.deepcopy(self.network))

    def adapted(
        self, pieces: Sequence[Array], *, alpha: float = 0.5, all_weights: bool = False, effort: float = 1.0
    ) -> tuple["PaperModel", Verdict]:
        """Move the scales and offsets, or with `all_weights` the rest, to lessen the discrepancy."""
        model = self.copy()
        for name, weights in model.network.named_parameters():
            weights.requires_grad_((name in ("scale", "offset")) != all_weights)
        windows = self.windows(max(pieces, key=len))

        def loss_of(rng: np.random.Generator) -> torch.Tensor:
            start = rng.integers(max(1, len(windows) - BATCH))
            return sequence_discrepancy(model.network(windows[start : start + BATCH]), alpha)

        # Half the authors' 50 epochs. With the decay, four times their rate travels as far.
        steps = min(25 * max(1, len(windows) // BATCH), _MOST_ADAPTING_STEPS)
        rate = 1e-4 if all_weights else 4e-3
        fit(model.network, loss_of, steps=max(1, round(steps * effort)), rate=rate, weight_decay=0)
        change = np.concatenate([model.angles(piece) - self.angles(piece) for piece in pieces])
        return model, applied(float(np.abs(change).mean()))

    def stored(self) -> tuple[dict[str, Array], dict[str, Any]]:
        weights = {f"paper.{name}": value.cpu().numpy() for name, value in self.network.state_dict().items()}
        return weights, {"low": self.low, "turn": self.turn, "design": asdict(self.network.design)}

    @classmethod
    def restored(cls, axes: Axes, arrays: Mapping[str, Array], header: Mapping[str, Any]) -> "PaperModel":
        network = PaperNetwork(len(axes.span), Design(**header["design"]))
        network.load_state_dict(
            {name: torch.tensor(arrays[f"paper.{name}"]) for name in network.state_dict()}
        )
        return cls(axes, header["low"], header["turn"], network.to(DEVICE).eval())


def fit_paper(
    recordings: Sequence[Labelled], *, seed: int = 0, design: Design = PUBLISHED, effort: float = 1.0
) -> PaperModel:
    """Supervised training, with the scales and offsets frozen."""
    everything = np.concatenate([readings for readings, _ in recordings])
    low, high = np.nanpercentile(everything, [0.1, 99.9]).tolist()
    torch.manual_seed(seed)
    network = PaperNetwork(everything.shape[1], design)
    model = PaperModel(find_axes(recordings), low, 1.15 * (high - low), network)
    windows, labels = model.examples(recordings)

    def loss_of(rng: np.random.Generator) -> torch.Tensor:
        batch = torch.tensor(rng.integers(len(windows), size=BATCH))
        return nn.functional.mse_loss(network(windows[batch]), labels[batch])

    fit(
        network,
        loss_of,
        steps=max(1, round(effort * EPOCHS * len(windows) / BATCH)),
        weight_decay=0,
        seed=seed,
    )
    return model
