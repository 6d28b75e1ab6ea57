"""The paper's decoder: a temporal convolution of width 9, positional encoding and a transformer."""

from pathlib import Path

import torch
from torch import nn

from sinewy.muscles.decoder import WINDOW
from sinewy.train.graphs import export_method
from sinewy.train.muscles.network import CHANNELS, SUBJECT_CHANNELS, WIDTH, Block

OUTPUT_SCALE = 0.25


class Decoder(nn.Module):
    """(clips, WINDOW, inputs) to (clips, WINDOW, outputs).

    With `subjects`, the convolution has 126 channels and each subject's own code fills the other two.
    """

    def __init__(self, inputs: int, outputs: int, subjects: int = 0) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(
            inputs, CHANNELS if subjects else WIDTH, 9, padding=4, padding_mode="replicate"
        )
        self.codes = nn.Parameter(torch.randn(subjects, SUBJECT_CHANNELS)) if subjects else None
        phases = torch.arange(WINDOW)[:, None] * 100 ** -torch.linspace(0, 1, WIDTH // 2)
        self.position = nn.Buffer(0.2 * torch.cat([phases.sin(), phases.cos()], dim=1))
        self.layers = nn.Sequential(Block(), Block())
        self.head = nn.Linear(WIDTH, outputs)
        nn.init.zeros_(self.head.weight)
        nn.init.zeros_(self.head.bias)

    def forward(self, features: torch.Tensor, subject: torch.Tensor | None = None) -> torch.Tensor:
        """A conditioned decoder that is told no subject takes the mean of those it knows."""
        hidden = self.convolution(features.transpose(1, 2)).transpose(1, 2)
        if self.codes is not None:
            code = self.codes.mean(dim=0, keepdim=True) if subject is None else self.codes[subject]
            hidden = torch.cat([hidden, code[:, None].expand(len(hidden), WINDOW, -1).to(hidden)], dim=2)
        output: torch.Tensor = self.head(self.layers(hidden + self.position))
        return OUTPUT_SCALE * output.float()

    def export(self, path: Path) -> None:
        inputs = {"features": torch.zeros(2, WINDOW, self.convolution.in_channels)}
        export_method(self, self.forward, path, inputs, ["output"], {"features": {0: "clips"}})
