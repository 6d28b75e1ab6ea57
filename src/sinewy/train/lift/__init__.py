"""Training and scoring the network that gives depth to joints in a picture."""

import numpy as np
import torch

from sinewy.core.skeleton import BODY
from sinewy.core.summary import Table
from sinewy.core.types import Array
from sinewy.kinematics.geometry import UP, angle_between, length, unit
from sinewy.pose.depth import LEARNT, RATE, apparent_size, deepen, features, to_points
from sinewy.runtime.models import weights_folder
from sinewy.train.lift.network import Lifter
from sinewy.train.lift.views import WINDOW, Pool, draw_views
from sinewy.train.loop import DEVICE, export, fit
from sinewy.train.muscles.corpus import load_corpus
from sinewy.train.settings import Settings

_STEPS = 8000
_UPPER = BODY.index("knee_l", "knee_r", "elbow_l", "elbow_r")
_LOWER = BODY.index("ankle_l", "ankle_r", "wrist_l", "wrist_r")


def _flexion(bones: torch.Tensor) -> torch.Tensor:
    """The chord between the directions of a limb's two bones, which grows with its bend."""
    directions = torch.nn.functional.normalize(bones, dim=-1)
    chord: torch.Tensor = (directions[:, :, _UPPER] - directions[:, :, _LOWER]).norm(dim=-1)
    return chord


def train(settings: Settings) -> list[Table]:
    pool = Pool([take for take in load_corpus(settings) if not take.held_out])
    example = draw_views(pool, 2, np.random.default_rng(0))
    inputs = torch.from_numpy(features(example.flat, example.hints))
    torch.manual_seed(settings.seed)
    network = Lifter(inputs.shape[-1])

    def loss_of(random: np.random.Generator) -> torch.Tensor:
        views = draw_views(pool, 56, random)
        size = apparent_size(views.flat)[..., None, None]
        flat = np.nan_to_num(np.pad(views.flat, ((0, 0), (0, 0), (0, 0), (0, 1))))
        given, known, truth, up = (
            torch.tensor(array, dtype=torch.float32, device=DEVICE)
            for array in (features(views.flat, views.hints), flat / size, views.truth / size, views.up)
        )
        answer = network(given).float()
        bones = answer + known
        miss = (bones - truth)[:, :, LEARNT][:, :, 1:].norm(dim=-1).mean()
        bend = (_flexion(bones) - _flexion(truth)).abs().mean()
        loss: torch.Tensor = miss + 0.5 * bend + 0.3 * (answer[:, :, 0] - up[:, None]).norm(dim=-1).mean()
        return loss

    steps = settings.steps(_STEPS)
    fit(network, loss_of, steps=steps, rate=3e-3, seed=settings.seed, checkpoint=settings.work / "lift.pt")
    export(
        network,
        weights_folder() / "lift.onnx",
        {"features": inputs},
        ["bones"],
        {"features": {0: "n", 1: "frames"}},
    )
    return [Table("Lifter", [{"steps": steps, "parameters": sum(p.numel() for p in network.parameters())}])]


def evaluate(settings: Settings) -> list[Table]:
    pool = Pool([take for take in load_corpus(settings) if take.held_out and take.group == "mocap"])
    views = draw_views(pool, 400, np.random.default_rng(settings.seed), hinted=1, hide=False)
    time = np.arange(WINDOW) / RATE

    def row(method: str, bones: Array, up: Array) -> dict[str, object]:
        points = to_points(unit(bones) * length(views.truth)[..., None])
        bend, true_bend = (angle_between(b[:, :, _UPPER], b[:, :, _LOWER]) for b in (bones, views.truth))
        return {
            "method": method,
            "joints, mm": float(
                1000 * length(points - to_points(views.truth))[:, :, LEARNT][:, :, 1:].mean()
            ),
            "knee and elbow, degrees": float(np.abs(bend - true_bend).mean()),
            "vertical, degrees": float(angle_between(up, views.up).mean()),
        }

    def ours(method: str, hints: Array) -> dict[str, object]:
        bones, ups = zip(*(deepen(time, *pair) for pair in zip(views.flat, hints, strict=True)), strict=True)
        return row(method, np.array(bones), np.mean(ups, axis=1))

    rows = [
        row("no depth, level camera", np.pad(views.flat, ((0, 0), (0, 0), (0, 0), (0, 1))), UP),
        ours("sinewy, from 2D alone", np.full_like(views.hints, np.nan)),
        row("the simulated tracker's 3D, level camera", views.hints, UP),
        ours("sinewy, from 2D and that 3D", views.hints),
    ]
    note = "400 windows of people left out, random cameras. Joints from the pelvis, with true bone lengths."
    return [Table("Depth from one camera", rows, note)]
