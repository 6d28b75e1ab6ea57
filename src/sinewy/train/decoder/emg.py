"""Training a decoder from eight channels of EMG to 3D and 2D joints."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from sinewy.core.skeleton import BODY
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.muscles.decoder import (
    FRAME_SIZE,
    PIXELS_PER_UNIT,
    RATE,
    WEIGHTS,
    WINDOW,
    decoder_input,
    emg_levels,
)
from sinewy.muscles.names import MEASURED, MIRROR_ORDER
from sinewy.muscles.physics import simulate
from sinewy.muscles.posture import even_positions, on_timestamps
from sinewy.muscles.reposing import heading
from sinewy.runtime.models import weights_folder
from sinewy.train.decoder.network import OUTPUT_SCALE, Decoder
from sinewy.train.loop import DEVICE, fit
from sinewy.train.muscles.corpus import Take, load_corpus
from sinewy.train.muscles.mia import Clips, load_mia
from sinewy.train.settings import Settings

_BATCH = 16
_CAMERA_DISTANCE, _CAMERA_HEIGHT, _FOCAL_LENGTH = 3.0, 1.0, 1800  # metres, metres, pixels


class Examples(NamedTuple):
    """Clips of WINDOW frames. NaN is unknown.

    Attributes:
        levels: (clips, WINDOW, MEASURED).
        joints: (clips, WINDOW, BODY joints, 5): metres from the pelvis, then the place in the picture.
        subject: (clips,) from 0.
    """

    levels: Array
    joints: Array
    subject: Array

    def pick(self, which: Array) -> "Examples":
        return Examples(*(rows[which] for rows in self))


def _projected(positions: Array) -> Array:
    """Pixels of a body that stands on the origin and faces a camera."""
    from_lens = positions - [0, _CAMERA_HEIGHT, _CAMERA_DISTANCE]
    return np.asarray(FRAME_SIZE / 2 + _FOCAL_LENGTH * from_lens[..., :2] * [-1, 1] / from_lens[..., 2:])


def _joints(positions: Array, pixels: Array) -> Array:
    in_picture = (pixels - FRAME_SIZE / 2) / PIXELS_PER_UNIT
    return np.concatenate([positions - positions[..., :1, :], in_picture], axis=-1).astype(np.float32)


def _facing_forward(positions: Array) -> Array:
    """(frames, BODY joints, 3) turned to face +Z, standing on the origin."""
    feet = positions[:, BODY.index("ankle_l", "ankle_r")]
    turned = (positions - feet.mean(axis=1, keepdims=True)) @ heading(positions).swapaxes(1, 2)
    turned[..., 1] -= np.nanmin(turned[..., 1], axis=1, keepdims=True)
    return np.asarray(turned)


def measured_examples(clips: Clips, *, as_filmed: bool) -> Examples:
    """The clips in the camera's axes, as the paper has them, or else upright and facing forward."""
    levels = np.empty_like(clips.emg)
    for person in np.unique(clips.subject):
        levels[clips.subject == person] = emg_levels(clips.emg[clips.subject == person])
    if as_filmed:
        pixels = _projected(clips.positions) if clips.pixels is None else clips.pixels
        joints = _joints(clips.camera * [1, -1, -1], pixels)
    else:
        positions = np.stack([_facing_forward(clip) for clip in clips.positions])
        joints = _joints(positions, _projected(positions))
    return Examples(levels, joints, np.unique(clips.subject, return_inverse=True)[1])


def _taught_examples(takes: list[Take], subject: int) -> Examples:
    """Windows of the corpus, with the teacher's activation in place of EMG."""
    levels, joints = [], []
    for take in takes:
        taught = simulate(take.motion)
        time, positions = even_positions(take.motion, RATE)
        level = emg_levels(on_timestamps(taught.time, taught.values[:, : len(MEASURED)], time))
        positions = _facing_forward(positions)
        # Rigs without these joints would otherwise leave them untrained.
        for side in "lr":
            heel, ankle = BODY.index(f"heel_{side}", f"ankle_{side}")
            positions[:, heel] = np.where(
                np.isnan(positions[:, heel]), positions[:, ankle] - [0, 0.05, 0.05], positions[:, heel]
            )
        head, nose = BODY.index("head", "nose")
        positions[:, nose] = np.where(
            np.isnan(positions[:, nose]), positions[:, head] + [0, 0, 0.1], positions[:, nose]
        )
        target = _joints(positions, _projected(positions))
        for start in range(0, len(time) - WINDOW + 1, WINDOW // 2)[:10]:
            levels.append(level[start : start + WINDOW])
            joints.append(target[start : start + WINDOW])
    return Examples(np.array(levels), np.array(joints), np.full(len(levels), subject))


def without_habits(examples: Examples) -> Examples:
    """The clips with each subject's mean pose made everyone's.

    A decoder for new people would otherwise learn to tell subjects by their EMG, and recall their posture.
    """
    people, own = np.unique(examples.subject, return_inverse=True)
    habits = np.stack([examples.joints[own == number].mean(axis=(0, 1)) for number in range(len(people))])
    return examples._replace(joints=examples.joints - (habits - habits.mean(axis=0))[own, None])


def _varied(batch: Examples, random: np.random.Generator) -> tuple[Array, Array]:
    """The clips as other people's electrodes might give them, half mirrored, and with channels missing."""
    levels, joints = batch.levels.copy(), batch.joints.copy()
    flip = random.random(len(levels)) < 0.5
    levels[flip] = levels[flip][..., MIRROR_ORDER[: len(MEASURED)]]
    joints[flip] = joints[flip][:, :, BODY.mirror_order] * [-1, 1, 1, -1, 1]
    each_channel = (len(levels), 1, len(MEASURED))
    levels *= np.exp(random.normal(0, 0.3, each_channel) + random.normal(0, 0.15, levels.shape))
    levels += random.normal(0, 0.08, each_channel) + random.normal(0, 0.03, levels.shape)
    share = random.choice([0.075, 0.075, 0.25, 0.625], (len(levels), 1, 1))
    return np.where(random.random(each_channel) < share, np.nan, levels), joints


def fit_decoder(
    examples: Examples, weights: Array, steps: int, seed: int, checkpoint: Path, *, subjects: int = 0
) -> Decoder:
    """A decoder fitted to clips that are drawn in proportion to (clips,) `weights`."""
    torch.manual_seed(seed)
    network = Decoder(2 * len(MEASURED), examples.joints[0, 0].size, subjects)
    network.head.bias.data = torch.tensor(np.nanmedian(examples.joints[:, 0], axis=0).ravel()) / OUTPUT_SCALE

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        batch = examples.pick(random.choice(len(weights), _BATCH, p=weights / weights.sum()))
        levels, joints = _varied(batch, random)
        features, true, subject = (
            torch.tensor(rows, device=DEVICE) for rows in (decoder_input(levels), joints, batch.subject)
        )
        miss: torch.Tensor = (network(features, subject).view_as(true) - true.nan_to_num()) * true.isfinite()
        return torch.mean(miss[..., :3].norm(dim=-1) + 0.5 * miss[..., 3:].norm(dim=-1))

    fit(network, loss_of, steps=steps, rate=2e-3, weight_decay=0.1, seed=seed, checkpoint=checkpoint)
    return network


def predict(network: Decoder, examples: Examples, *, known_subjects: bool = False) -> Array:
    """The decoder's `joints` for the examples."""
    features = torch.tensor(decoder_input(examples.levels), device=DEVICE)
    with torch.no_grad():
        joints = network(features, torch.tensor(examples.subject, device=DEVICE) if known_subjects else None)
    return np.asarray(joints.cpu().numpy().reshape(examples.joints.shape))


def misses(examples: Examples, joints: Array) -> Array:
    """(frames, BODY joints, 5) errors, in the frames that have EMG."""
    return np.asarray((joints - examples.joints)[np.isfinite(examples.levels).any(axis=2)])


def millimetres(miss: Array) -> float:
    """The mean distance of a joint from its true place."""
    return float(1000 * np.nanmean(np.linalg.norm(miss[..., :3], axis=-1)))


def evenly_by(groups: Array) -> Array:
    """Weights that give each group the same say."""
    return np.asarray(1 / np.bincount(groups)[groups])


def train(settings: Settings) -> Table:
    """The shipped decoder: measured EMG for a third of its clips, and the teacher for other movement."""
    clips, takes = load_mia(settings), load_corpus(settings)
    measured = measured_examples(clips, as_filmed=False)
    people = measured.subject.max() + 1
    training = (
        without_habits(measured.pick(~clips.held_out)),
        _taught_examples([t for t in takes if not t.held_out], people),
    )
    examples = Examples(*map(np.concatenate, zip(*training, strict=True)))
    weights = evenly_by(examples.subject) * np.where(examples.subject == people, 2 * people, 1)
    network = fit_decoder(
        examples, weights, settings.steps(8000), settings.seed, settings.work / "decoder" / "emg.pt"
    )

    mean_pose = np.nanmean(examples.joints, axis=(0, 1))
    held_out = {
        "measured EMG, seen subjects": measured.pick(clips.held_out),
        "teacher's activation": _taught_examples([take for take in takes if take.held_out], people),
    }
    rows = [
        {
            "held-out clips": name,
            "mean pose": millimetres(misses(test, mean_pose)),
            "decoder": millimetres(misses(test, predict(network, test))),
        }
        for name, test in held_out.items()
    ]
    network.export(weights_folder() / WEIGHTS)
    return Table("Shipped decoder, mean joint error in mm", rows)
