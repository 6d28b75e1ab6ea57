"""The U-Net that gives each drum hit a velocity and a timing offset."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sinewy.music.drums import WINDOW
from sinewy.music.genres import ANY_GENRE
from sinewy.music.kit import DRUMS

DOWN, UP = (16, 32, 64, 128, 128), (128, 64, 32, 16, 4)
_STEM, _CONTEXT = 12, 32


class FeelUNet(nn.Module):
    """The paper's five levels. Beyond them, a stem and a head see all drums of a step at once, since
    the order of the kit's rows means little, and every level is told the style and tempo."""

    def __init__(self) -> None:
        super().__init__()
        self.style = nn.Embedding(ANY_GENRE + 1, _CONTEXT)
        nn.init.normal_(self.style.weight, std=0.3)
        self.pace = nn.Linear(1, _CONTEXT)
        self.kit = nn.Linear(DRUMS, _CONTEXT)
        self.stem = nn.Conv1d(DRUMS, _STEM * DRUMS, 5, padding=2)
        self.place = nn.Parameter(torch.zeros(_STEM, DRUMS, WINDOW))
        skips = (_STEM, *DOWN[:-1])
        self.down = nn.ModuleList(nn.Conv2d(a, b, 3, 2, 1) for a, b in zip(skips, DOWN, strict=True))
        below = (DOWN[-1], *UP[:-1])
        self.up = nn.ModuleList(
            nn.Conv2d(a + skip, b, 3, 1, 1) for a, skip, b in zip(below, skips[::-1], UP, strict=True)
        )
        self.levels = (_STEM * DRUMS, *DOWN, *UP)
        self.tell = nn.Sequential(nn.Linear(_CONTEXT, 64), nn.ReLU(), nn.Linear(64, sum(self.levels)))
        self.head = nn.Sequential(
            nn.Linear((UP[-1] + _STEM) * DRUMS, 128), nn.ReLU(), nn.Linear(128, DRUMS * 2)
        )

    def forward(self, hits: Tensor, style: Tensor, pace: Tensor) -> Tensor:
        """Hits (windows, 32, 9) to velocity and offset in steps, (windows, 32, 9, 2)."""
        context = self.style(style) + self.pace(pace[:, None]) + self.kit(3 * hits.mean(1))
        told = iter(self.tell(context)[..., None, None].split(self.levels, dim=1))
        stem = (self.stem(hits.transpose(1, 2)) + next(told)[..., 0]).reshape(-1, _STEM, DRUMS, WINDOW)
        stem = F.leaky_relu(stem + 4 * self.place.to(stem.dtype), 0.2)
        x, skips = stem.contiguous(memory_format=torch.channels_last), []
        for down in self.down:
            skips.append(x)
            x = F.leaky_relu(down(x) + next(told), 0.2)
        for up, skip in zip(self.up, skips[::-1], strict=True):
            x = F.interpolate(x, (int(skip.shape[2]), int(skip.shape[3])))
            x = F.leaky_relu(up(torch.cat([x, skip], dim=1)) + next(told), 0.2)
        output = self.head(torch.cat([x, stem], dim=1).flatten(1, 2).transpose(1, 2)).float()
        velocity, offset = output.reshape(-1, WINDOW, DRUMS, 2).unbind(-1)
        return torch.stack([64 + 40 * velocity, 0.2 * offset], dim=-1)
