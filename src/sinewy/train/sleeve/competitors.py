"""The paper's six competitors: each fine-tunes the whole network to make two wearings' features alike."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from sinewy.core.types import Array
from sinewy.sensors.fit import Labelled
from sinewy.train.loop import DEVICE, fit
from sinewy.train.sleeve.paper import FEATURES, Design, PaperModel

BACKBONE = Design(outputs=1, fourier=False)
STEPS, _BATCH = 40, 64
_CLASSES = 6  # DAAN and DSAN are made for classes, so the range of angles is cut into this many
_MOMENTS = 20_000


class Side(NamedTuple):
    """A batch from one wearing: (batch, FEATURES) features and (batch, classes) soft memberships."""

    features: Tensor
    classes: Tensor


class Gap(nn.Module):
    """A loss that is small when source and target look alike. Its own weights, if any, are adversaries."""

    def forward(self, source: Side, target: Side) -> Tensor:
        raise NotImplementedError


def _reversed_gradient(values: Tensor) -> Tensor:
    return 2 * values.detach() - values


def _kernel_gap(source: Tensor, target: Tensor, weights: Tensor | None = None) -> Tensor:
    """Squared MMD under five Gaussian kernels, averaged over the columns of signed (2 batch, n) weights."""
    both = torch.cat([source, target])
    lengths = both.square().sum(dim=1)
    squares = (lengths[:, None] + lengths - 2 * both @ both.T).clamp(min=0)
    width = squares.detach().mean() + 1e-9
    kernel = torch.stack([torch.exp(-squares / (width * 2.0**power)) for power in range(-2, 3)]).sum(dim=0)
    if weights is None:
        weights = torch.cat([torch.ones_like(source[:, :1]), -torch.ones_like(target[:, :1])]) / len(source)
    return (weights * (kernel @ weights)).sum(dim=0).mean()


class MMD(Gap):
    """Long et al. 2015: the distance between kernel means."""

    def forward(self, source: Side, target: Side) -> Tensor:
        return _kernel_gap(source.features, target.features)


class DeepCoral(Gap):
    """Sun and Saenko 2016: the distance between covariances."""

    def forward(self, source: Side, target: Side) -> Tensor:
        return (source.features.T.cov() - target.features.T.cov()).square().mean() / 4


class DAAN(Gap):
    """Yu et al. 2019: one discriminator for all and one for each class, weighed by how well they do."""

    def __init__(self) -> None:
        super().__init__()
        self.judges = nn.ModuleList(
            nn.Sequential(nn.Linear(FEATURES, 64), nn.ReLU(), nn.Linear(64, 1)) for _ in range(1 + _CLASSES)
        )

    def forward(self, source: Side, target: Side) -> Tensor:
        features = _reversed_gradient(torch.cat([source.features, target.features]))
        shares = nn.functional.pad(torch.cat([source.classes, target.classes]), (1, 0), value=1)
        verdicts = torch.cat([judge(features * shares[:, [k]]) for k, judge in enumerate(self.judges)], dim=1)
        is_target = (torch.arange(len(features), device=features.device) >= len(source.features))[:, None]
        losses = nn.functional.softplus(torch.where(is_target, -verdicts, verdicts)).mean(dim=0)
        distances = (1 - 2 * ((verdicts > 0) != is_target).float().mean(dim=0)).clamp(min=0.01)
        local = distances[0] / (distances[0] + distances[1:].mean())
        return (1 - local) * losses[0] + local * losses[1:].mean()


class DSAN(Gap):
    """Zhu et al. 2020: MMD within each class."""

    def forward(self, source: Side, target: Side) -> Tensor:
        shared = (source.classes.sum(dim=0) > 1) & (target.classes.sum(dim=0) > 1)
        ours, theirs = (side.classes / (side.classes.sum(dim=0) + 1e-6) for side in (source, target))
        return _kernel_gap(source.features, target.features, torch.cat([ours, -theirs]) * shared)


class HoMM(Gap):
    """Chen et al. 2020: the distance between third moments, on a random sample of them."""

    def forward(self, source: Side, target: Side) -> Tensor:
        first, second, third = torch.randint(FEATURES, (3, _MOMENTS))

        def moments(features: Tensor) -> Tensor:
            centred = (features - features.mean(dim=0)).T
            return (centred[first] * centred[second] * centred[third]).mean(dim=1)

        return (moments(source.features) - moments(target.features)).square().mean()


class AdvSKM(Gap):
    """Liu and Xue 2021: MMD after two spectral kernel layers that are trained to widen it."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Sequential(nn.Linear(FEATURES, FEATURES), nn.BatchNorm1d(FEATURES)) for _ in range(2)
        )

    def forward(self, source: Side, target: Side) -> Tensor:
        mapped = _reversed_gradient(torch.cat([source.features, target.features]))
        for layer in self.layers:
            waves, ramps = layer(mapped).chunk(2, dim=1)
            mapped = torch.cat([waves.cos(), ramps.relu()], dim=1)
        return _kernel_gap(*_reversed_gradient(mapped).chunk(2))


COMPETITORS: dict[str, Callable[[], Gap]] = {
    "MMD": MMD,
    "D-CORAL": DeepCoral,
    "DAAN": DAAN,
    "DSAN": DSAN,
    "HoMM": HoMM,
    "AdvSKM": AdvSKM,
}
WEIGHTS: dict[str, float] = {
    "MMD": 0.01,
    "D-CORAL": 1.0,
    "DAAN": 0.01,
    "DSAN": 0.01,
    "HoMM": 1.0,
    "AdvSKM": 0.01,
}


def compete(
    name: str, fitted: PaperModel, sources: Sequence[Labelled], readings: Array, *, steps: int = STEPS
) -> PaperModel:
    """A BACKBONE model adapted to (frames, channels) readings. Unlike the paper's, these need the sources."""
    torch.manual_seed(0)
    model, gap = fitted.copy(), COMPETITORS[name]()
    (known, labels), unknown = model.examples(sources), model.windows(readings)
    centres = torch.linspace(labels.min(), labels.max(), _CLASSES, device=DEVICE)

    def side(features: Tensor, angles: Tensor) -> Side:
        return Side(features, (-2 * ((angles.detach() - centres) / centres.diff()[0]) ** 2).softmax(dim=1))

    def loss_of(rng: np.random.Generator) -> Tensor:
        ours, theirs = (torch.tensor(rng.integers(len(each), size=_BATCH)) for each in (known, unknown))
        source, target = model.network.features(torch.cat([known[ours], unknown[theirs]])).chunk(2)
        with torch.autocast(DEVICE.type, enabled=False):
            apart: Tensor = gap(side(source, labels[ours]), side(target, model.network.estimates(target)))
        return nn.functional.mse_loss(model.network.estimates(source), labels[ours]) + WEIGHTS[name] * apart

    fit(nn.ModuleList([model.network, gap]), loss_of, steps=steps, rate=3e-4, weight_decay=0)
    return model
