"""Training the decoder for editing, on changed poses whose effect the teacher has worked out."""

from typing import NamedTuple

import numpy as np
import torch

from sinewy.core import progress
from sinewy.core.files import atomic
from sinewy.core.motion import Motion
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.io.store import read_arrays
from sinewy.kinematics.filters import smooth
from sinewy.kinematics.geometry import mirror
from sinewy.muscles.decoder import RATE, WINDOW
from sinewy.muscles.editing import BASIS_SHAPE, WEIGHTS, pose_features, rise_and_fall
from sinewy.muscles.physics import simulate
from sinewy.muscles.posture import even_positions
from sinewy.muscles.reposing import HANDLES, handles, heading, planted, repose
from sinewy.runtime.models import weights_folder
from sinewy.train.decoder.network import Decoder
from sinewy.train.graphs import export_method
from sinewy.train.loop import DEVICE, fit
from sinewy.train.muscles.camera import one_camera
from sinewy.train.muscles.corpus import load_corpus
from sinewy.train.settings import Settings

_VARIANTS = 12
_FRAMES, _MARGIN = 34, 3
_BATCH = 16
# Metres by which each handle is shifted at random: sideways, up, forwards.
_SPREAD = np.array(
    [[0.02, 0.06, 0.035], [0.03, 0.05, 0.07], *[[0.03, 0.05, 0.06]] * 2, *[[0.08, 0.1, 0.1]] * 2]
)
_OTHER_SIDE = [0, 1, 3, 2, 5, 4]


class Changes(NamedTuple):
    """Stretches of motion, each changed in _VARIANTS ways. Arrays are (stretches, _FRAMES, ...)."""

    features: Array
    effects: Array  # (..., variants, 2, MUSCLES)
    shifts: Array  # (..., variants, 3 × HANDLES)


def _random_shifts(time: Array, random: np.random.Generator) -> Array:
    """(frames, HANDLES, 3) in the body's own axes: smooth, and often alike on both sides."""
    noise = smooth(time, random.normal(size=(len(time), len(HANDLES), 3)), 0.5)
    noise = 2 * noise + 0.7 * random.normal(size=noise.shape[1:])
    if random.random() < 0.5:
        noise = (noise + noise[:, _OTHER_SIDE] * [-1, 1, 1]) / np.sqrt(2)
    return np.asarray(noise * _SPREAD)


def _changed(positions: Array, random: np.random.Generator) -> Changes:
    """A stretch with _MARGIN frames to spare at each end. Its variants go through the teacher end to end."""
    frames, copies = len(positions), 1 + _VARIANTS
    axes, rests = heading(positions), planted(positions, RATE)
    asked = [_random_shifts(np.arange(frames) / RATE, random) @ axes * (copy > 0) for copy in range(copies)]
    variants = repose(np.tile(positions, (copies, 1, 1)), np.concatenate(asked), np.tile(rests, (copies, 1)))
    load_at = str(random.choice(["hands", "back"], p=[0.8, 0.2]))
    load = random.uniform(0, 40 if load_at == "back" else 12) * (random.random() < 0.3)
    taught = simulate(Motion(np.arange(len(variants)) / RATE, variants), load=load, load_at=load_at).values
    taught, placed = (
        rows.reshape(copies, frames, *rows.shape[1:]).swapaxes(0, 1) for rows in (taught, handles(variants))
    )
    shifts = ((placed[:, 1:] - placed[:, :1]) @ axes.swapaxes(1, 2)[:, None]).reshape(frames, _VARIANTS, -1)
    whole = (
        pose_features(positions, taught[:, 0]),
        rise_and_fall(taught[:, :1], taught[:, 1:]),
        np.nan_to_num(shifts),
    )
    return Changes(*(rows[_MARGIN:-_MARGIN].astype(np.float16) for rows in whole))


def _prepare(settings: Settings, *, held_out: bool, stretches: int) -> Changes:
    path = settings.work / "decoder" / f"changes-{held_out}-{stretches}-{settings.seed}.npz"
    if not path.exists():
        random, frames = np.random.default_rng(settings.seed), _FRAMES + 2 * _MARGIN
        takes = [
            t for t in load_corpus(settings) if t.held_out == held_out and t.motion.duration > frames / RATE
        ]
        parts = []
        for done, number in enumerate(np.resize(random.permutation(len(takes)), stretches)):
            progress.report("Changing poses", done / stretches)
            positions = even_positions(takes[number].motion, RATE)[1]
            stretch = positions[random.integers(len(positions) - frames + 1) :][:frames]
            if random.random() < 0.5:
                stretch = one_camera(stretch[None], random, random.uniform(0, 0.6, 1))[0]
            parts.append(_changed(mirror(stretch) if random.random() < 0.5 else stretch, random))
        with atomic(path) as draft:
            np.savez(draft, *map(np.array, zip(*parts, strict=True)))
    return Changes(*read_arrays(path).values())


def _unexplained(network: Decoder, changes: Changes, rows: Array, start: int) -> torch.Tensor:
    """The share of the shifts' variance that one muscle's change leaves unexplained."""
    features, effects, shifts = (
        torch.tensor(part[rows, start : start + WINDOW], device=DEVICE).float() for part in changes
    )
    basis = network(features).unflatten(2, BASIS_SHAPE)
    # The squared error, multiplied out: a rise and a fall never happen together.
    with torch.autocast(DEVICE.type, enabled=False):
        effects = effects.flatten(3).transpose(2, 3)
        basis = basis.flatten(2, 3)
        gain = (
            2 * (basis * (effects @ shifts)).sum()
            - (basis.square().sum(dim=3) * effects.square().sum(dim=3)).sum()
        )
    return 1 - gain / (shifts.square().sum() * BASIS_SHAPE[1])


def train(settings: Settings) -> Table:
    changes = _prepare(settings, held_out=False, stretches=settings.steps(1600))
    torch.manual_seed(settings.seed)
    network = Decoder(changes.features.shape[2], int(np.prod(BASIS_SHAPE)), scale=0.02)

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        rows = random.integers(len(changes.features), size=_BATCH)
        return _unexplained(network, changes, rows, int(random.integers(_FRAMES - WINDOW + 1)))

    checkpoint = settings.work / "decoder" / "editor.pt"
    fit(
        network,
        loss_of,
        steps=settings.steps(2500),
        rate=2e-3,
        weight_decay=0.2,
        seed=settings.seed,
        checkpoint=checkpoint,
    )
    rows = []
    for name, part in (
        ("training", changes),
        ("held out", _prepare(settings, held_out=True, stretches=settings.steps(60))),
    ):
        with torch.no_grad():
            left = _unexplained(network, part, np.arange(min(200, len(part.features))), 0)
        rows.append({"changes": name, "share explained": 1 - left.item()})
    features = torch.zeros(2, WINDOW, changes.features.shape[2])
    export_method(
        network,
        network.forward,
        weights_folder() / WEIGHTS,
        {"features": features},
        ["basis"],
        {"features": {0: "clips"}},
    )
    return Table("Decoder for editing", rows, "Of a random change to the whole pose, by one muscle's change.")
