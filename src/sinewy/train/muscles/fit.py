"""Pre-training on the teacher, fine-tuning on measured EMG, and export."""

import copy
from pathlib import Path

import numpy as np
import torch
from scipy.cluster.vq import kmeans2
from torch.nn import functional

from sinewy.core.files import atomic
from sinewy.io.store import read_store, write_store
from sinewy.muscles.encoder import WINDOW
from sinewy.muscles.features import FEATURES
from sinewy.train import loop
from sinewy.train.muscles.lessons import Batch, Deck
from sinewy.train.muscles.network import LANDMARKS, Encoder, pose_and_pace
from sinewy.train.settings import Settings

PRETRAINED = "muscles_physics.npz"
"""The encoder before it has seen any EMG. It ships so that cross-validation need not pre-train."""
_PRETRAINING_STEPS, _TUNING_STEPS = 17000, 800
_FRAMES_A_BATCH = 1280
_LENGTHS = (16, 40, WINDOW, WINDOW)
_MEASURED_LENGTHS = (24, 40, 56, 56)


def _tensors(batch: Batch) -> list[torch.Tensor]:
    return [torch.as_tensor(part, device=loop.DEVICE) for part in batch]


def _teacher_loss(network: Encoder, batch: Batch) -> torch.Tensor:
    features, factors, codes, labels, emphasis = _tensors(batch)
    activation, error = network.activation_and_error(features, factors, codes)
    weight, labels = labels.isfinite() * emphasis[:, None], labels.nan_to_num()
    # On square roots, since a resting muscle must be as right as a working one.
    miss = functional.smooth_l1_loss(
        (activation + 0.02).sqrt(), (labels + 0.02).sqrt(), reduction="none", beta=0.08
    )
    return ((miss + (error - (activation.detach() - labels).abs()).square()) * weight).mean()


def _measured_loss(network: Encoder, batch: Batch) -> torch.Tensor:
    features, factors, codes, labels, emphasis = _tensors(batch)
    activation, _ = network.activation_and_error(features, factors, codes)
    guess, truth = (
        (values * emphasis[:, None])[labels.isfinite()] for values in (activation, labels.nan_to_num())
    )
    return functional.smooth_l1_loss(guess, truth, beta=0.15)


def pretrain(teacher: Deck, settings: Settings) -> Encoder:
    torch.manual_seed(settings.seed)
    network = Encoder()

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        frames = int(random.choice(_LENGTHS))
        return _teacher_loss(network, teacher.draw(random, _FRAMES_A_BATCH // frames, frames))

    steps = settings.steps(_PRETRAINING_STEPS)
    checkpoint = settings.work / f"muscles-{steps}-{settings.seed}.pt"
    settings.work.mkdir(parents=True, exist_ok=True)
    loop.fit(
        network, loss_of, steps=steps, rate=2e-3, weight_decay=0.05, seed=settings.seed, checkpoint=checkpoint
    )
    _learn_familiar(network, teacher, np.random.default_rng(settings.seed))
    return network


def _learn_familiar(network: Encoder, teacher: Deck, random: np.random.Generator) -> None:
    """Landmarks among the training frames, and the distance within which nine in ten frames lie."""
    features = torch.as_tensor(teacher.draw(random, 5000, 16).features[:, 2::4])
    points, seen = pose_and_pace(features)
    centres, _ = kmeans2(points[seen.bool().all(-1)].numpy(), LANDMARKS, iter=8, minit="points", seed=random)
    network.landmarks.copy_(torch.as_tensor(centres))
    network.familiar_distance.copy_(network.distance(features.to(loop.DEVICE)).quantile(0.9))


def fine_tune(
    pretrained: Encoder, teacher: Deck, squats: Deck, laboratory: Deck, settings: Settings
) -> Encoder:
    """A copy tuned on measured EMG, while the teacher's lessons keep it right on everything else."""
    network = copy.deepcopy(pretrained)
    # Pre-training left the subject channels at zero, so only large codes are noticed in a short tuning.
    torch.manual_seed(settings.seed)
    torch.nn.init.normal_(network.subjects.weight[1:], std=6.0)

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        frames = int(random.choice(_MEASURED_LENGTHS))
        count = _FRAMES_A_BATCH // frames
        drawn = [squats.draw(random, count * 2 // 5, frames), laboratory.draw(random, count // 5, frames)]
        measured = Batch(*map(np.concatenate, zip(*drawn, strict=True)))
        return _measured_loss(network, measured) + 2 * _teacher_loss(
            network, teacher.draw(random, count * 3 // 5, frames)
        )

    # A larger archive gets more steps.
    steps = settings.steps(max(_TUNING_STEPS, len(squats.lessons)))
    loop.fit(network, loss_of, steps=steps, rate=7e-4, seed=settings.seed + 1)
    return network


def export(network: Encoder, path: Path) -> None:
    inputs = {
        "features": torch.zeros(2, 30, FEATURES),
        "factors": torch.ones(2, 4),
        "codes": torch.zeros(2).long(),
    }
    free = {"features": {0: "clips", 1: "frames"}, "factors": {0: "clips"}, "codes": {0: "clips"}}
    loop.export(network, path, inputs, ["output"], free)


def save_pretrained(network: Encoder, path: Path) -> None:
    arrays = {name: tensor.cpu().half().numpy() for name, tensor in network.state_dict().items()}
    with atomic(path) as draft:
        write_store(draft, "muscle encoder", 1, arrays, {})


def load_pretrained(path: Path) -> Encoder:
    arrays, _ = read_store(path, "muscle encoder", 1)
    network = Encoder()
    network.load_state_dict({name: torch.as_tensor(array) for name, array in arrays.items()})
    return network.to(loop.DEVICE).eval()
