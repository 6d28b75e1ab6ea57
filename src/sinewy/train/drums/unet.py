"""The U-Net that gives each drum hit a velocity and a timing offset."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sinewy.core.rhythm import STEPS_PER_BAR
from sinewy.music.drums import WINDOW
from sinewy.music.genres import ANY_GENRE
from sinewy.music.kit import DRUMS

DOWN, UP = (16, 32, 64, 128, 128), (128, 64, 32, 16, 4)
MEMBERS = 3
_STEM, _HEAD, _CONTEXT = 12, 192, 128


class FeelUNet(nn.Module):
    """The paper's five levels, with two additions.

    A stem and a head see all drums of a step at once, since the order of the kit's rows means little.
    Every level is told the style, the tempo and the usual bar, which say much about the player's touch.
    """

    def __init__(self) -> None:
        super().__init__()
        self.style = nn.Embedding(ANY_GENRE + 1, _CONTEXT)
        nn.init.normal_(self.style.weight, std=0.15)
        self.pace = nn.Linear(1, _CONTEXT)
        self.pattern = nn.Linear((STEPS_PER_BAR + 1) * DRUMS, _CONTEXT)
        self.levels = (_STEM * DRUMS, *DOWN, *UP, _HEAD)
        self.tell = nn.Sequential(
            nn.ReLU(),
            nn.Dropout(0.2),
            nn.Linear(_CONTEXT, _CONTEXT),
            nn.ReLU(),
            nn.Linear(_CONTEXT, sum(self.levels)),
        )
        self.stem = nn.Conv1d(2 * DRUMS, _STEM * DRUMS, 5, padding=2)
        self.place = nn.Parameter(torch.zeros(_STEM, DRUMS, WINDOW))
        skips = (_STEM, *DOWN[:-1])
        self.down = nn.ModuleList(nn.Conv2d(a, b, 3, 2, 1) for a, b in zip(skips, DOWN, strict=True))
        below = (DOWN[-1], *UP[:-1])
        self.up = nn.ModuleList(
            nn.Conv2d(a + skip, b, 3, 1, 1) for a, skip, b in zip(below, skips[::-1], UP, strict=True)
        )
        self.gather = nn.Linear((UP[-1] + _STEM) * DRUMS, _HEAD)
        self.mix, self.head = nn.Linear(_HEAD, _HEAD), nn.Linear(_HEAD, 2 * DRUMS)

    def forward(self, hits: Tensor, usual: Tensor, style: Tensor, pace: Tensor) -> Tensor:
        """Hits (windows, 32, 9) and `drums.usual_bars` to velocity and step offset (windows, 32, 9, 2)."""
        context = self.pattern(torch.cat([usual.flatten(1), hits.mean(1)], dim=1))
        context = context + self.style(style) + self.pace(pace[:, None])
        told = iter(self.tell(context)[..., None, None].split(self.levels, dim=1))
        stem = self.stem(torch.cat([hits, usual.repeat(1, 2, 1)], dim=2).transpose(1, 2))
        stem = (stem + next(told)[..., 0]).reshape(-1, _STEM, DRUMS, WINDOW)
        stem = F.leaky_relu(stem + 4 * self.place.to(stem.dtype), 0.2)
        x, skips = stem.contiguous(memory_format=torch.channels_last), []
        for down in self.down:
            skips.append(x)
            x = F.leaky_relu(down(x) + next(told), 0.2)
        for up, skip in zip(self.up, skips[::-1], strict=True):
            x = F.interpolate(x, (int(skip.shape[2]), int(skip.shape[3])))
            x = F.leaky_relu(up(torch.cat([x, skip], dim=1)) + next(told), 0.2)
        x = self.gather(torch.cat([x, stem], dim=1).flatten(1, 2).transpose(1, 2))
        x = F.relu(x + next(told)[:, None, :, 0, 0])
        velocity, offset = self.head(x + F.relu(self.mix(x))).float().reshape(-1, WINDOW, DRUMS, 2).unbind(-1)
        return torch.stack([64 + 40 * velocity, 0.2 * offset], dim=-1)


class FeelEnsemble(nn.Module):
    """The mean of U-Nets trained apart. Each overfits Groove's few drummers in its own way."""

    def __init__(self, members: Sequence[FeelUNet]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.stack([member(*inputs) for member in self.members]).mean(0)
