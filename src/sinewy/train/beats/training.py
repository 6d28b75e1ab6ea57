"""Pre-training on warped motion capture, and fine-tuning on dances."""

import copy
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from sinewy.core.summary import Table
from sinewy.music.beat_network import WEIGHTS, WINDOW
from sinewy.music.movement import KEYPOINTS
from sinewy.runtime.models import weights_folder
from sinewy.train.beats.dances import Dance, load_dances
from sinewy.train.beats.examples import Source, dance_clip, draw_batch, from_clips, from_drills, mocap_clips
from sinewy.train.beats.network import Video2Rhythm
from sinewy.train.loop import DEVICE, export, fit
from sinewy.train.mocap import read_clips
from sinewy.train.settings import Settings

_PRETRAINING_STEPS = 2000
_TUNING_STEPS = 500
_SAMPLE_SECONDS = 360


class Trainer:
    """Holds the pre-trained network, and fine-tunes copies of it. Every run resumes from its checkpoint."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        motions = [motion for _, motion in read_clips(settings.dataset("mocap"))]
        self.mocap = from_clips(
            [clip for motion in motions if motion.duration > 3 for clip in mocap_clips(motion)]
        )
        torch.manual_seed(settings.seed)
        self.pretrained = Video2Rhythm()
        self._fit(self.pretrained, "pretrained", [self.mocap] * 16, _PRETRAINING_STEPS, 3e-3)

    def tuned(self, dances: Sequence[Dance]) -> Video2Rhythm:
        """A network fine-tuned on these dances, with some motion capture and drills in each batch."""
        network = copy.deepcopy(self.pretrained)
        which = zlib.crc32(
            repr([(dance.piece, dance.dancer, len(dance.motion)) for dance in dances]).encode()
        )
        seconds = sum(dance.motion.duration for dance in dances)
        steps = round(_TUNING_STEPS * max(seconds / _SAMPLE_SECONDS, 1))
        torch.manual_seed(self.settings.seed)
        mixture = [from_clips(list(map(dance_clip, dances)))] * 12 + [self.mocap, from_drills] * 2
        self._fit(network, f"tuned-{which:08x}", mixture, steps, 2.5e-3)
        return network

    def _fit(self, network: Video2Rhythm, name: str, mixture: list[Source], steps: int, rate: float) -> None:
        def loss_of(random: np.random.Generator) -> torch.Tensor:
            features, targets = (torch.from_numpy(part).to(DEVICE) for part in draw_batch(mixture, random))
            loss: torch.Tensor = -(network(features) * targets).sum() / targets.sum()
            return loss

        steps, seed = self.settings.steps(steps), self.settings.seed
        checkpoint = self.settings.work / "beats" / f"{name}-{steps}-seed{seed}.pt"
        fit(network, loss_of, steps=steps, rate=rate, weight_decay=0.05, seed=seed, checkpoint=checkpoint)


def train(settings: Settings, aist: Path | None = None) -> list[Table]:
    """Train on every dance outside the test split, and export the weights."""
    dances = [dance for dance in load_dances(settings, aist) if dance.split != "test"]
    network, path = Trainer(settings).tuned(dances), weights_folder() / WEIGHTS
    example = {"features": torch.zeros(2, WINDOW, len(KEYPOINTS), 4)}
    export(network, path, example, ["phases"], {"features": {0: "windows", 1: "frames"}})
    row = {
        "weights": str(path),
        "parameters": sum(parameter.numel() for parameter in network.parameters()),
        "pieces": len({dance.piece for dance in dances}),
        "seconds of dance": round(sum(dance.motion.duration for dance in dances)),
    }
    return [Table("Video2Rhythm", [row], "`sinewy evaluate beats` measures it.")]
