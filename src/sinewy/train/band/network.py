"""Drum2Music: an encoder for each bar of drums and a decoder with Transformer-XL memory."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sinewy.core.rhythm import STEPS_PER_BAR as STEPS
from sinewy.music import remi
from sinewy.music.harmony import CHORDS
from sinewy.music.kit import DRUMS
from sinewy.music.remi import COLUMN, HINTS, WORDS

BEATS = 4


@dataclass(frozen=True)
class Preset:
    """A network's size and how it is trained. `memory` and `segment` are counted in words.

    Every `listen_every`th decoder layer attends to the drums, through one of `key_sets` sets of keys
    and values.
    """

    width: int
    inner: int
    heads: int
    encoder_layers: int
    decoder_layers: int
    listen_every: int
    key_sets: int
    memory: int
    segment: int
    rows: int
    dropout: float
    learning_rate: float
    steps: int


PRESETS = {
    "small": Preset(
        width=160, inner=512, heads=4, encoder_layers=1, decoder_layers=4, listen_every=2, key_sets=1,
        memory=96, segment=64, rows=48, dropout=0.0, learning_rate=3e-3, steps=22_500,
    ),
    "paper": Preset(
        width=512, inner=2048, heads=8, encoder_layers=4, decoder_layers=8, listen_every=1, key_sets=8,
        memory=256, segment=256, rows=16, dropout=0.1, learning_rate=2e-4, steps=100_000,
    ),
}  # fmt: skip


class _DecoderLayer(nn.Module):
    def __init__(self, preset: Preset, listens: bool) -> None:
        super().__init__()
        width, self.heads = preset.width, preset.heads
        self.dropout = nn.Dropout(preset.dropout)
        self.attend = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False))
        self.attended = nn.Linear(width, width, bias=False)
        self.listens = listens
        if listens:
            self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width, bias=False))
            self.answer = nn.Linear(width, width, bias=False)
        self.feed = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, preset.inner, bias=False),
            nn.ReLU(inplace=True),
            nn.Linear(preset.inner, width, bias=False),
        )

    def forward(
        self, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor, heard: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        split = (self.heads, -1)
        query, key, value = self.attend(x).unflatten(-1, (3, *split)).permute(2, 0, 3, 1, 4).contiguous()
        query = query * query.shape[-1] ** -0.5
        # Memory and segment are matched apart: no copy is made, and memory needs no gradient.
        match = torch.cat([query @ keys.transpose(2, 3), query @ key.transpose(2, 3)], dim=-1)
        earlier, now = torch.split((match + bias).softmax(-1), [keys.shape[2], key.shape[2]], dim=-1)
        attended = earlier @ values + now @ value
        x = x + self.dropout(self.attended(attended.transpose(1, 2).flatten(2)))
        if self.listens:
            question = self.ask(x).unflatten(-1, split)[:, :, None]
            beat_keys, beat_values = torch.unflatten(heard, -1, (2, *split)).unbind(-3)
            match = (question * beat_keys).sum(-1, keepdim=True) * question.shape[-1] ** -0.5
            answer = (match.softmax(2).to(heard.dtype) * beat_values).sum(2)
            x = x + self.dropout(self.answer(answer.flatten(2)))
        return x + self.dropout(self.feed(x)), key, value


class BandNetwork(nn.Module):
    """Predicts a part's next word from its earlier words and the bar's drums and chords."""

    offsets: Tensor
    family: Tensor
    members: Tensor
    intervals: Tensor
    slopes: Tensor

    def __init__(self, preset: Preset) -> None:
        super().__init__()
        self.preset, width = preset, preset.width
        self.beat_drums = nn.Linear(STEPS // BEATS * DRUMS, width)
        self.beat_chord = nn.Embedding(CHORDS + 1, width)
        self.beat_number = nn.Embedding(BEATS, width)
        self.encoder = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    width, preset.heads, preset.inner, preset.dropout, batch_first=True, norm_first=True
                )
                for _ in range(preset.encoder_layers)
            ),
            nn.LayerNorm(width),
            nn.Linear(width, 2 * width * preset.key_sets, bias=False),
        )
        sizes = list(remi.FEATURES.values())
        self.embedding = nn.Embedding(sum(sizes), width)
        for table in (self.embedding, self.beat_chord, self.beat_number):
            nn.init.normal_(table.weight, std=0.15)
        self.decoder = nn.ModuleList(
            _DecoderLayer(preset, listens=index % preset.listen_every == 0)
            for index in range(preset.decoder_layers)
        )
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, WORDS + 1 + 2 * HINTS + DRUMS + 12)
        nn.init.zeros_(self.head.weight)

        # A family is the words of one step, or of one pitch class; the rest have none.
        family = np.select(
            [remi.IS_ONSET, remi.IS_PITCH], [remi.STEP_OF, STEPS + remi.PITCH_OF % 12], STEPS + 12
        )
        constants = {
            "offsets": torch.tensor([0, *sizes[:-1]]).cumsum(0),
            "family": torch.tensor([*family, STEPS + 12]),
            "members": (torch.arange(STEPS + 13)[:, None] == torch.tensor(family)).float(),
            "intervals": (torch.arange(12) - torch.arange(CHORDS + 1)[:, None]) % 12,
            "slopes": torch.logspace(-2, -8, preset.heads, base=2)[:, None, None],
        }
        constants["members"][-1] = 0
        for name, constant in constants.items():
            self.register_buffer(name, constant, persistent=False)

    def encode(self, drums: Tensor, chords: Tensor) -> Tensor:
        """(bars, 16, 9) hits and (bars, 2) chords to each beat's keys and values (bars, 4, ...)."""
        beats = self.beat_drums(drums.reshape(-1, BEATS, STEPS // BEATS * DRUMS))
        beats = beats + self.beat_chord(chords[:, [0, 0, 1, 1]]) + self.beat_number.weight
        heard: Tensor = self.encoder(beats)
        return heard

    def empty_memory(self, rows: int) -> list[Tensor]:
        """Each layer's keys, then values: (rows, heads, memory, width / heads)."""
        preset = self.preset
        shape = (rows, preset.heads, preset.memory, preset.width // preset.heads)
        return [self.slopes.new_zeros(shape) for _ in range(2 * preset.decoder_layers)]

    def decode(
        self, features: Tensor, heard: Tensor, drums: Tensor, memory: list[Tensor], ages: Tensor
    ) -> tuple[Tensor, list[Tensor]]:
        """Logits (rows, words, vocabulary), and the keys and values to remember.

        `features` is (rows, words, features); `heard` and `drums` give each word its bar's
        encoding and hits. `ages` (words, memory + words) is how far back each key lies.
        """
        visible = (ages >= 0) & (ages <= self.preset.memory)
        bias = torch.where(visible, -self.slopes * ages, -1e4).to(heard.dtype)
        x = self._embed(features + self.offsets).to(heard.dtype)
        remembered, key_sets = [], heard.chunk(self.preset.key_sets, dim=-1)
        for index, layer in enumerate(self.decoder):
            keys, values = memory[2 * index : 2 * index + 2]
            x, key, value = layer(x, keys, values, bias, key_sets[index % len(key_sets)])
            remembered += [key, value]
        return self._logits(self.head(self.norm(x)).float(), features, drums), remembered

    def _embed(self, indices: Tensor) -> Tensor:
        if not self.training:
            summed: Tensor = self.embedding(indices).sum(2)
            return summed
        # The same sum, with a much cheaper gradient.
        bags = F.embedding_bag(indices.flatten(0, 1), self.embedding.weight, mode="sum")
        return bags.reshape(*indices.shape[:2], -1)

    def _logits(self, output: Tensor, features: Tensor, drums: Tensor) -> Tensor:
        """Score each word by itself, and by the hints, drum hits and chord interval it matches."""
        words, exact, similar, follow, intervals = torch.split(
            output, [WORDS + 1, HINTS, HINTS, DRUMS, 12], dim=-1
        )
        hints = features[..., -HINTS:]
        steps = (drums * follow[:, :, None]).sum(-1)
        pitch_classes = intervals.gather(-1, self.intervals[features[..., COLUMN["chord"]]])
        families = F.pad(torch.cat([steps, pitch_classes], dim=-1), (0, 1))
        families = families.scatter_add(-1, self.family[hints], similar)
        return words.scatter_add(-1, hints, exact)[..., :WORDS] + families @ self.members

    def forward(
        self, features: Tensor, bars: Tensor, drums: Tensor, chords: Tensor, memory: list[Tensor]
    ) -> tuple[Tensor, list[Tensor]]:
        """Read one segment: its logits, and the memory for the next. `bars` indexes `drums`."""
        length = self.preset.memory
        places = torch.arange(length + features.shape[1], device=features.device)
        heard = self.encode(drums, chords).index_select(0, bars.flatten())
        heard = heard.reshape(*bars.shape, BEATS, -1)
        logits, new = self.decode(features, heard, drums[bars], memory, places[length:, None] - places)
        return logits, [
            torch.cat([old.to(part.dtype), part.detach()], dim=2)[:, :, -length:]
            for old, part in zip(memory, new, strict=True)
        ]
