"""Training and exporting the two drum networks."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.core.types import Array
from sinewy.music import drums
from sinewy.music.genres import ANY_GENRE
from sinewy.train.drums import groove
from sinewy.train.drums.groove import Performances
from sinewy.train.drums.onsets import OnsetTransformer
from sinewy.train.drums.unet import FeelUNet
from sinewy.train.loop import DEVICE, fit

BATCH = 64


def _tensor(array: Array) -> Tensor:
    return torch.from_numpy(array).to(DEVICE)


def _chances(played: Performances, windows: Array) -> Array:
    """How often to draw each window, so that a few very long performances do not rule."""
    _, performance, lengths = np.unique(played.first[windows[:, 0]], return_inverse=True, return_counts=True)
    weights = np.maximum(lengths[performance], 16) ** -0.5
    chances: Array = weights / weights.sum()
    return chances


def _labels(played: Performances, steps: Array, rng: np.random.Generator) -> list[Tensor]:
    """Style, at times withheld, and a pace blurred so that it cannot name the performance."""
    style = np.where(rng.random(len(steps)) < 0.4, ANY_GENRE, played.style[steps[:, 0]])
    tempo = played.tempo[steps[:, 0]] * np.exp(rng.normal(0, 0.06, len(steps)))
    return [_tensor(label) for label in drums.describe(style, tempo).values()]


def train_onsets(played: Performances, steps: int, seed: int, checkpoint: Path) -> OnsetTransformer:
    vocabulary = groove.commonest_words(played.hits)
    words, windows = groove.spell(played.hits, vocabulary), played.windows()
    chances = _chances(played, windows)
    torch.manual_seed(seed)
    network = OnsetTransformer(torch.from_numpy(vocabulary))

    def loss_of(rng: np.random.Generator) -> Tensor:
        batch = rng.choice(windows, BATCH, p=chances)
        cues = groove.training_cues(played.velocity[batch], rng)
        # Some windows have little or no past, as at the start of a clip.
        past = STEPS_PER_BAR * rng.choice([0, 2, 4, 8], BATCH, p=[0.2, 0.1, 0.1, 0.6])
        earliest = np.maximum(played.first[batch[:, 0]], batch[:, 0] - past)
        recalled = drums.recall(words, batch, earliest[:, None, None])
        logits = network(_tensor(cues), *_labels(played, batch, rng), _tensor(recalled))
        return F.cross_entropy(logits.flatten(0, 1), _tensor(words[batch]).flatten())

    fit(network, loss_of, steps=steps, rate=2e-3, weight_decay=0.1, seed=seed, checkpoint=checkpoint)
    return network


def train_feel(played: Performances, steps: int, seed: int, checkpoint: Path) -> FeelUNet:
    windows = played.windows()
    usual = np.concatenate(
        [drums.usual_bars(hits) for hits in np.split(played.hits, np.unique(played.first)[1:])]
    )
    chances = _chances(played, windows)
    torch.manual_seed(seed)
    network = FeelUNet()

    def loss_of(rng: np.random.Generator) -> Tensor:
        batch = rng.choice(windows, BATCH, p=chances)
        velocity = played.velocity[batch]
        hits = _tensor(((velocity > 0) & (rng.random(velocity.shape) > 0.03)).astype(np.float32))
        guess = network(hits, _tensor(usual[batch[:, 0] // STEPS_PER_BAR]), *_labels(played, batch, rng))
        milliseconds = _tensor((15_000 / played.tempo[batch]).astype(np.float32))[..., None]
        # A millisecond and a unit of velocity happen to be errors of about the same size.
        error = (guess[..., 0] - _tensor(velocity)).abs()
        error = error + (guess[..., 1] - _tensor(played.offset[batch])).abs() * milliseconds
        loss: Tensor = (error * hits).sum() / hits.sum().clamp(min=1) / 40
        return loss

    fit(network, loss_of, steps=steps, rate=2e-3, weight_decay=0.1, seed=seed, checkpoint=checkpoint)
    return network
