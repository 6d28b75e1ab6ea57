"""Ten ST-GCN layers and two attention layers."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from sinewy.core.skeleton import BODY
from sinewy.core.types import Array
from sinewy.music.beat_network import PHASES
from sinewy.music.movement import KEYPOINTS

_DILATIONS = (1, 1, 2, 2, 4, 1, 4, 8, 2, 8)
PAPER_CHANNELS = 64
_WIDTH, _HEADS, _INNER, _DROPOUT = 64, 2, 256, 0.1


def _neighbours() -> torch.Tensor:
    """(18, 18): each row averages the keypoints one bone away."""
    links = torch.zeros(len(KEYPOINTS), len(KEYPOINTS))
    for bone in BODY.bones:
        if set(bone) <= set(KEYPOINTS):
            one, other = map(KEYPOINTS.index, bone)
            links[one, other] = links[other, one] = 1
    return links / links.sum(dim=1, keepdim=True)


class GraphLayer(nn.Module):
    """A graph convolution with learned edge weights, then a convolution along time."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.edges = nn.Parameter(_neighbours())
        self.own = nn.Linear(channels, channels)
        self.others = nn.Linear(channels, channels, bias=False)
        self.along_time = nn.Conv2d(channels, channels, (1, 3), padding=(0, dilation), dilation=(1, dilation))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        # Keypoints come first, (18, batch, frames, channels), so that the graph is one matrix product.
        around = (self.edges @ x.flatten(1)).reshape_as(x)
        mixed = torch.relu(self.own(x) + self.others(around))
        change: torch.Tensor = self.along_time(mixed.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        return x + change


class AttentionLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, 3 * _WIDTH))
        self.merge = nn.Sequential(nn.Linear(_WIDTH, _WIDTH), nn.Dropout(_DROPOUT))
        self.inner = nn.Sequential(
            nn.LayerNorm(_WIDTH),
            nn.Linear(_WIDTH, _INNER),
            nn.ReLU(),
            nn.Linear(_INNER, _WIDTH),
            nn.Dropout(_DROPOUT),
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        heads = self.project(x).reshape(x.shape[0], -1, 3, _HEADS, _WIDTH // _HEADS).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(heads[0], heads[1], heads[2])
        x = x + self.merge(attended.transpose(1, 2).flatten(2))
        result: torch.Tensor = x + self.inner(x)
        return result


class Video2Rhythm(nn.Module):
    """From (batch, frames, 18, 4) features to (batch, frames, PHASES) log probabilities."""

    def __init__(self, channels: int = 32) -> None:
        super().__init__()
        self.embed = nn.Conv2d(4, channels, (1, 5), padding=(0, 2))
        self.graph = nn.Sequential(*(GraphLayer(channels, dilation) for dilation in _DILATIONS))
        self.pool = nn.Linear(len(KEYPOINTS) * channels, _WIDTH)
        # Attention knows no order of its own: this gives each frame its place among its neighbours.
        self.position = nn.Conv1d(_WIDTH, _WIDTH, 9, padding=12, dilation=3)
        self.attention = nn.Sequential(AttentionLayer(), AttentionLayer())
        self.head = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, PHASES))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        x = self.embed(features.permute(2, 0, 1, 3).contiguous().permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        x = self.pool(torch.relu(self.graph(x)).permute(1, 2, 0, 3).flatten(2))
        x = x + self.position(torch.relu(x).transpose(1, 2)).transpose(1, 2)
        return torch.log_softmax(self.head(self.attention(x)).float(), dim=-1)

    def predict(self, features: Array) -> Array:
        with torch.no_grad():
            return np.asarray(self(torch.from_numpy(features).to(self.pool.weight.device)).cpu())
