"""The encoder of Muscles in Action: a temporal convolution, a positional encoding and a transformer."""

import math
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from sinewy.core.types import Array
from sinewy.muscles.encoder import SUBJECT_SLOTS, WINDOW
from sinewy.muscles.features import BONES, FEATURES
from sinewy.muscles.names import ARM_COLUMNS, MUSCLES

CHANNELS, SUBJECT_CHANNELS = 126, 2
WIDTH = CHANNELS + SUBJECT_CHANNELS
LANDMARKS = 384
_KERNEL, _HEADS, _LAYERS = 9, 4, 3
_FEET = 2  # the last bones; too unreliable to judge familiarity by


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.attend = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.merge = nn.Linear(WIDTH, WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        heads = self.attend(tokens).reshape(tokens.shape[0], -1, 3, _HEADS, WIDTH // _HEADS)
        query, key, value = heads.permute(2, 0, 3, 1, 4)
        attended = torch.softmax(query @ key.transpose(2, 3) / math.sqrt(WIDTH // _HEADS), dim=3) @ value
        tokens = tokens + self.merge(attended.transpose(1, 2).reshape(tokens.shape[0], -1, WIDTH))
        mixed: Tensor = tokens + self.mix(tokens)
        return mixed


def pose_and_pace(features: Tensor) -> tuple[Tensor, Tensor]:
    """The features that familiarity is judged by, and which of them are seen."""
    count = BONES - _FEET
    seen = features[..., [6 * BONES + bone for bone in range(count) for _ in range(3)]]
    pose, pace = features[..., : 3 * count], features[..., 3 * BONES : 3 * (BONES + count)]
    return torch.cat([pose, 0.4 * pace], dim=-1), torch.cat([seen, seen], dim=-1)


class Encoder(nn.Module):
    """Subject code 0 is the plain encoder, whose two subject channels are zero; the others condition it.

    For each muscle it gives the demand of the body's weight and of each kind of load. These are never
    negative and are summed by the burden's factors, so more weight always means more activation.
    """

    timing: Tensor
    reach: Tensor
    landmarks: Tensor
    familiar_distance: Tensor
    margin_scale: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.convolution = nn.Linear(_KERNEL * FEATURES, CHANNELS)
        self.subjects = nn.Embedding(1 + 2 * SUBJECT_SLOTS, SUBJECT_CHANNELS, padding_idx=0)
        self.blocks = nn.Sequential(*(Block() for _ in range(_LAYERS)), nn.LayerNorm(WIDTH))
        self.demands = nn.Linear(WIDTH, 4 * len(MUSCLES))
        self.errors = nn.Sequential(nn.Linear(WIDTH, 48), nn.ReLU(), nn.Linear(48, len(MUSCLES)))
        nn.init.constant_(self.demands.bias, -2.0)
        phase = torch.arange(WINDOW)[:, None] / 100 ** (torch.arange(0, WIDTH, 2) / WIDTH)
        self.register_buffer("timing", 0.3 * torch.cat([phase.sin(), phase.cos()], dim=1), persistent=False)
        reach = torch.ones(4, len(MUSCLES))
        for row, other_side in ((1, "_r"), (2, "_l")):
            reach[row, [column for column in ARM_COLUMNS if MUSCLES[column].endswith(other_side)]] = 0
        self.register_buffer("reach", reach, persistent=False)
        self.register_buffer("landmarks", torch.zeros(LANDMARKS, 6 * (BONES - _FEET)))
        self.register_buffer("familiar_distance", torch.tensor(1.0))
        self.register_buffer("margin_scale", torch.tensor(1.0))

    def activation_and_error(self, features: Tensor, factors: Tensor, codes: Tensor) -> tuple[Tensor, Tensor]:
        """(clips, frames, MUSCLES) twice: the activation, and the size of error to expect of it."""
        # The convolution as one product over gathered frames, which trains faster on a CPU.
        frames = features.shape[1]
        first, last = [features[:, :1]] * (_KERNEL // 2), [features[:, -1:]] * (_KERNEL // 2)
        padded = torch.cat([*first, features, *last], dim=1)
        tokens = self.convolution(
            torch.cat([padded[:, step : step + frames] for step in range(_KERNEL)], dim=2)
        )
        subject = self.subjects(codes)[:, None] * torch.ones_like(features[..., :1])
        tokens = self.blocks(torch.cat([tokens, subject], dim=2) + self.timing[:frames])
        parts = functional.softplus(self.demands(tokens).float()).reshape(
            tokens.shape[0], -1, 4, len(MUSCLES)
        )
        demand = (parts * (factors[:, None, :, None] * self.reach)).sum(dim=2)
        activation = 1 - torch.exp(-demand)
        error = (
            functional.softplus(self.errors(tokens.detach()).float() - 2)
            * (activation.detach() + 0.05).sqrt()
        )
        return activation, error

    def distance(self, features: Tensor) -> Tensor:
        """(clips, frames) root mean square distance to the nearest movement seen in training."""
        points, seen = pose_and_pace(features)
        nearest = (
            torch.cat([seen, -2 * points], dim=-1) @ torch.cat([self.landmarks**2, self.landmarks], dim=1).T
        ).amin(-1)
        return ((nearest + (points**2).sum(-1)).clamp(min=0) / seen.sum(-1).clamp(min=1)).sqrt()

    def forward(self, features: Tensor, factors: Tensor, codes: Tensor) -> Tensor:
        activation, error = self.activation_and_error(features, factors, codes)
        unfamiliarity = (1.5 * (self.distance(features) / self.familiar_distance - 1)).clamp(0, 1)[..., None]
        margin = (
            self.margin_scale * (error + 0.1 * activation + 0.02) * (1 + unfamiliarity) + 0.1 * unfamiliarity
        )
        return torch.cat([activation, margin, unfamiliarity], dim=2)

    def runner(self) -> Callable[[Array, Array, Array], Array]:
        """The network as inference calls it."""

        @torch.no_grad()
        def run(*inputs: Array) -> Array:
            output: Tensor = self(*(torch.as_tensor(given, device=self.timing.device) for given in inputs))
            return output.cpu().numpy()

        return run
