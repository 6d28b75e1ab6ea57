"""The encoder-decoder transformer that turns two bars of rhythm into drum words."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from sinewy.music.drums import ACCENT, LAGS, WINDOW, WORDS
from sinewy.music.genres import ANY_GENRE
from sinewy.music.kit import DRUMS

EMBEDDING, WIDTH, INNER, HEADS, LAYERS, DROPOUT = 64, 128, 256, 4, 3, 0.1


class _Attention(nn.Module):
    """Written out, because PyTorch's fused attention is several times slower on short CPU batches."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.query, self.output = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.offer = nn.Linear(WIDTH, 2 * WIDTH)
        self.distance = nn.Parameter(torch.zeros(HEADS, 2 * WINDOW - 1))

    def forward(self, x: Tensor, offered: Tensor | None = None, causal: bool = False) -> Tensor:
        """Attends to `x` itself, or to keys and values that `offer` has made of something else."""
        x = self.norm(x)
        offered = self.offer(x) if offered is None else offered
        query = self.query(x).unflatten(-1, (HEADS, WIDTH // HEADS)).transpose(1, 2)
        key, value = offered.unflatten(-1, (2, HEADS, WIDTH // HEADS)).permute(2, 0, 3, 1, 4)
        steps = torch.arange(WINDOW, device=x.device)
        ahead = steps - steps[:, None]
        bias = 8 * self.distance[:, ahead + WINDOW - 1] - 1e4 * (ahead > (0 if causal else WINDOW))
        match = query @ key.transpose(2, 3) * (WIDTH // HEADS) ** -0.5
        weights = (match + bias[:, : x.shape[1], : offered.shape[1]].to(match.dtype)).softmax(-1)
        attended: Tensor = self.output((weights @ value).transpose(1, 2).flatten(2))
        return attended


class _Layer(nn.Module):
    def __init__(self, decodes: bool) -> None:
        super().__init__()
        self.attend = _Attention()
        if decodes:
            self.listen = _Attention()
        self.feed = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, INNER), nn.ReLU(), nn.Linear(INNER, WIDTH)
        )
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, x: Tensor, offered: Tensor | None = None) -> Tensor:
        x = x + self.dropout(self.attend(x, causal=offered is not None))
        if offered is not None:
            x = x + self.dropout(self.listen(x, offered))
        output: Tensor = x + self.dropout(self.feed(x))
        return output


class OnsetTransformer(nn.Module):
    vocabulary: Tensor

    def __init__(self, vocabulary: Tensor) -> None:
        super().__init__()
        self.register_buffer("vocabulary", vocabulary.float())
        self.cue, self.style = nn.Embedding(ACCENT + 1, EMBEDDING), nn.Embedding(ANY_GENRE + 1, EMBEDDING)
        self.pace, self.step = nn.Linear(1, EMBEDDING), nn.Embedding(WINDOW, EMBEDDING)
        self.word = nn.Embedding(WORDS + 1, EMBEDDING)
        for table in (self.style, self.step, self.word):
            nn.init.normal_(table.weight, std=0.3)
        self.into_encoder = nn.Linear(EMBEDDING, WIDTH)
        self.into_decoder = nn.Linear(EMBEDDING + len(LAGS) * (DRUMS + 2), WIDTH)
        self.encoder = nn.Sequential(*(_Layer(decodes=False) for _ in range(LAYERS)), nn.LayerNorm(WIDTH))
        self.layers = [_Layer(decodes=True) for _ in range(LAYERS)]  # a list keeps their type
        self.decoder = nn.ModuleList(self.layers)
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WORDS + 1 + len(LAGS) + DRUMS))

    def encode(self, cues: Tensor, style: Tensor, pace: Tensor) -> Tensor:
        """(windows, 32) cues to their encoding, followed by each decoder layer's keys and values."""
        whole = self.style(style) + self.pace(pace[:, None])
        heard = self.encoder(self.into_encoder(self.cue(cues) + self.step.weight + whole[:, None]))
        offers = [layer.listen.offer(heard) for layer in self.layers]
        return torch.cat([heard.to(offers[0].dtype), *offers], dim=-1)

    def decode(self, recalled: Tensor, heard: Tensor) -> Tensor:
        """Logits (windows, steps, words) for a window's first steps, from `drums.recall` of each."""
        aligned, *offers = torch.split(heard, [WIDTH, *[2 * WIDTH] * LAYERS], dim=-1)
        silent = 1 - self.vocabulary.amax(dim=1, keepdim=True)
        spelling = F.pad(torch.cat([self.vocabulary, silent], dim=1), (0, 0, 0, 1))
        spelling = torch.cat([spelling, 1 - spelling.amax(dim=1, keepdim=True)], dim=1)  # flags NO_WORD
        x = torch.cat([self.word(recalled[..., 0]), F.embedding(recalled, spelling).flatten(2)], dim=-1)
        x = self.into_decoder(x) + aligned[:, : recalled.shape[1]]
        for layer, offered in zip(self.layers, offers, strict=True):
            x = layer(x, offered)
        # A word is scored by itself, by the recalled words it repeats, and drum by drum.
        words, repeats, drums = self.head(x).float().split([WORDS + 1, len(LAGS), DRUMS], dim=-1)
        logits: Tensor = words.scatter_add(-1, recalled, repeats)[..., :WORDS] + drums @ self.vocabulary.T
        return logits

    def forward(self, cues: Tensor, style: Tensor, pace: Tensor, recalled: Tensor) -> Tensor:
        return self.decode(recalled, self.encode(cues, style, pace))
