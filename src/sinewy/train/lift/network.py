"""A small temporal network from bones in the picture to bones in space."""

import torch
from torch import nn

from sinewy.core.skeleton import BODY
from sinewy.pose.depth import DILATIONS

_WIDTH = 224


class _Block(nn.Module):
    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.neighbours = nn.Parameter(0.3 * torch.randn(2, _WIDTH))
        self.norm = nn.LayerNorm(_WIDTH)
        self.mix = nn.Sequential(nn.Linear(_WIDTH, 320), nn.ReLU(), nn.Linear(320, _WIDTH))

    def forward(self, state: torch.Tensor) -> torch.Tensor:
        now = self.norm(state)
        padded = nn.functional.pad(now, (0, 0, self.dilation, self.dilation))
        before, after = self.neighbours.to(now.dtype)
        reach = 2 * self.dilation
        change: torch.Tensor = self.mix(now + before * padded[:, :-reach] + after * padded[:, reach:])
        return state + change


class Lifter(nn.Module):
    """Features to (windows, frames, joints, 3): the vertical, then what to add to each bone."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(features, _WIDTH), *map(_Block, DILATIONS), nn.Linear(_WIDTH, 3 * len(BODY.joints))
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        answer: torch.Tensor = self.layers(features)
        return answer.reshape(features.shape[0], -1, len(BODY.joints), 3)
