"""Training the network for editing, on changed poses whose effect the teacher has worked out."""

from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import smooth_l1_loss

from sinewy.core import progress
from sinewy.core.files import atomic
from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.io.store import read_arrays
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import mirror
from sinewy.muscles.decoder import RATE, WINDOW
from sinewy.muscles.physics import simulate
from sinewy.muscles.posture import even_positions
from sinewy.muscles.reposing import handles, heading, planted, repose
from sinewy.muscles.sensitivity import EASE, SHAPE, WEIGHTS, pose_features, root_change
from sinewy.runtime.models import weights_folder
from sinewy.train.decoder.network import Decoder
from sinewy.train.loop import DEVICE, fit
from sinewy.train.muscles.camera import one_camera
from sinewy.train.muscles.corpus import load_corpus
from sinewy.train.settings import Settings

_PAIRS = 3
_FRAMES, _MARGIN = 34, 3
_BATCH = 16
_OTHER_SIDE = [0, 1, 3, 2, 5, 4]


class Changes(NamedTuple):
    """Stretches of motion, each shifted one way and the opposite in _PAIRS ways.

    Attributes:
        features: (stretches, _FRAMES, features).
        shifts: (stretches, _FRAMES, _PAIRS, 3 × HANDLES) between the two of a pair, for their EASE.
        effects: (stretches, _FRAMES, _PAIRS, MUSCLES), the `root_change` between them.
    """

    features: Array
    shifts: Array
    effects: Array


def _random_shifts(positions: Array, random: np.random.Generator) -> Array:
    """(frames, HANDLES, 3) metres: smooth, and often alike on both sides."""
    time = np.arange(len(positions)) / RATE
    noise = 2 * smooth(time, random.normal(size=(len(time), *EASE.shape)), 0.5) + 0.5 * random.normal(
        size=EASE.shape
    )
    if random.random() < 0.5:
        noise = (noise + noise[:, _OTHER_SIDE] * [-1, 1, 1]) / np.sqrt(2)
    return np.asarray(noise * EASE @ heading(positions))


def _changed(positions: Array, random: np.random.Generator) -> Changes:
    """From a stretch with _MARGIN frames to spare at each end. Its variants pass the teacher end to end."""
    frames, rests = len(positions), planted(positions, RATE)
    # Later corrections start from poses that have been edited already.
    start = _random_shifts(positions, random) * random.choice([0, 1.2])
    steps = 0.5 * np.array([_random_shifts(positions, random) for _ in range(_PAIRS)])
    asked = np.concatenate([start, *(start - steps), *(start + steps)])
    variants = repose(
        np.resize(positions, (len(asked), *positions.shape[1:])), asked, np.resize(rests, (len(asked), 4))
    )
    load_at = str(random.choice(["hands", "back"], p=[0.8, 0.2]))
    load = random.uniform(0, 40 if load_at == "back" else 12) * (random.random() < 0.3)
    taught = simulate(Motion(np.arange(len(variants)) / RATE, variants), load=load, load_at=load_at).values

    def pairs(rows: Array) -> Array:
        return rows[frames:].reshape(2, _PAIRS, frames, *rows.shape[1:]).swapaxes(1, 2)

    back, forth = pairs(handles(variants))
    shifts = (forth - back) @ heading(positions).swapaxes(1, 2)[:, None] / EASE
    whole = (
        pose_features(variants[:frames], taught[:frames]),
        np.nan_to_num(shifts).reshape(frames, _PAIRS, -1),
        root_change(*pairs(taught)),
    )
    return Changes(*(rows[_MARGIN:-_MARGIN].astype(np.float16) for rows in whole))


def _prepare(settings: Settings, *, held_out: bool, stretches: int) -> Changes:
    path = settings.work / "decoder" / f"changes-{held_out}-{stretches}-{settings.seed}.npz"
    if not path.exists():
        random, frames = np.random.default_rng(settings.seed), _FRAMES + 2 * _MARGIN
        takes = [take for take in load_corpus(settings) if take.held_out == held_out]
        whole = [
            even_positions(take.motion, RATE)[1] for take in takes if take.motion.duration > frames / RATE
        ]
        parts = []
        for done, number in enumerate(np.resize(random.permutation(len(whole)), stretches)):
            progress.report("Changing poses", done / stretches)
            stretch = whole[number][random.integers(len(whole[number]) - frames + 1) :][:frames]
            if random.random() < 0.5:
                stretch = one_camera(stretch[None], random, random.uniform(0, 0.6, 1))[0]
            parts.append(_changed(mirror(stretch) if random.random() < 0.5 else stretch, random))
        with atomic(path) as draft:
            np.savez(draft, *map(np.array, zip(*parts, strict=True)))
    return Changes(*read_arrays(path).values())


def _error_left(network: Decoder, changes: Changes, rows: Array, start: int) -> torch.Tensor:
    """The error in the effects, as a share of that of expecting none."""
    features, shifts, effects = (
        torch.tensor(part[rows, start : start + WINDOW], device=DEVICE).float() for part in changes
    )
    expected = (shifts @ network(features).unflatten(2, SHAPE).transpose(2, 3)).float()
    return smooth_l1_loss(expected, effects, beta=0.3) / smooth_l1_loss(0 * effects, effects, beta=0.3)


def train(settings: Settings) -> Table:
    changes = _prepare(settings, held_out=False, stretches=settings.steps(4000))
    torch.manual_seed(settings.seed)
    network = Decoder(changes.features.shape[2], SHAPE[0] * SHAPE[1])

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        rows = random.integers(len(changes.features), size=_BATCH)
        return _error_left(network, changes, rows, int(random.integers(_FRAMES - WINDOW + 1)))

    steps, checkpoint = settings.steps(6000), settings.work / "decoder" / "editor.pt"
    fit(network, loss_of, steps=steps, rate=2e-3, weight_decay=0.2, seed=settings.seed, checkpoint=checkpoint)
    held_out = _prepare(settings, held_out=True, stretches=settings.steps(150))
    with torch.no_grad():
        rows = [
            {
                "changes": name,
                "error left": _error_left(network, part, np.arange(len(held_out.features)), 0).item(),
            }
            for name, part in (("training", changes), ("held out", held_out))
        ]
    network.export(weights_folder() / WEIGHTS)
    return Table(
        "Network for editing", rows, "In the teacher's change of activation, as a share of expecting none."
    )
