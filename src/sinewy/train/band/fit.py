"""The band's training loop, which carries memory from segment to segment."""

from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from sinewy.core import progress
from sinewy.core.files import atomic
from sinewy.core.types import Array
from sinewy.music import remi
from sinewy.train.band.corpus import IGNORED, Batch, Corpus, batches, reading_order
from sinewy.train.band.network import BandNetwork
from sinewy.train.loop import DEVICE, fast_bfloat16, log

_WARM_UP_STEPS = 100
_CHECKPOINT_EVERY = 250


def batch_losses(network: BandNetwork, batch: Batch, memory: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
    """Nats for each word of a batch, 0 where it is padding, and the memory for the next."""
    device = memory[0].device

    def tensor(array: Array, dtype: torch.dtype = torch.int64) -> Tensor:
        return torch.from_numpy(array).to(device, dtype)

    for kept in memory:
        kept[tensor(batch.fresh, torch.bool)] = 0
    logits, memory = network(
        tensor(batch.features),
        tensor(batch.bars),
        tensor(batch.drums, torch.float32),
        tensor(batch.chords),
        memory,
    )
    logits = logits + tensor((remi.grammar(batch.features) - np.float32(1)) * 1e4, torch.float32)
    targets = tensor(batch.targets)
    losses = F.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=IGNORED, reduction="none")
    return losses.reshape(targets.shape), memory


def _endless_batches(corpus: Corpus, rows: int, segment: int, skip: int) -> Iterator[Batch]:
    for epoch in count():
        parts = np.random.default_rng(epoch).permutation(len(corpus.songs))
        order = reading_order(corpus, parts.tolist(), rows, segment)
        # The last batches of an epoch are mostly padding.
        order = order[: max(1, int((order[:, :, 0] >= 0).all(axis=1).sum()))]
        yield from batches(corpus, order[skip:], segment)
        skip = max(0, skip - len(order))


def _optimisers(network: BandNetwork) -> list[torch.optim.Optimizer]:
    """Muon for the hidden matrices, where it needs fewer words than Adam; Adam for the rest."""
    rate = network.preset.learning_rate
    hidden = {
        name: weight
        for name, weight in network.named_parameters()
        if weight.ndim == 2 and name.startswith(("encoder", "decoder"))
    }
    rest = [weight for name, weight in network.named_parameters() if name not in hidden]
    return [
        torch.optim.Muon(hidden.values(), rate, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    ]


def fit(network: BandNetwork, corpus: Corpus, steps: int, checkpoint: Path) -> None:
    """Train to `steps`, going on from `checkpoint` if it exists."""
    preset = network.to(DEVICE).preset
    optimisers, done = _optimisers(network), 0
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        network.load_state_dict(state["network"])
        for optimiser, saved in zip(optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        done = state["step"]

    memory, recent = network.train().empty_memory(preset.rows), []
    stream = _endless_batches(corpus, preset.rows, preset.segment, done)
    for step, batch in enumerate(islice(stream, max(0, steps - done)), start=done + 1):
        # Flat, then falling over the last 40%: a run can be lengthened until then at no loss.
        scale = min(step / _WARM_UP_STEPS, 1.0, (steps - step + 1) / (0.4 * steps))
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=fast_bfloat16()):
            losses, memory = batch_losses(network, batch, memory)
        loss = losses.sum() / int((batch.targets != IGNORED).sum())
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = preset.learning_rate * scale
            optimiser.step()
            optimiser.zero_grad()
        recent.append(loss.item())
        progress.report("Training", step / steps)
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            saved = [optimiser.state_dict() for optimiser in optimisers]
            with atomic(checkpoint) as draft:
                torch.save({"network": network.state_dict(), "optimisers": saved, "step": step}, draft)
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, steps, np.mean(recent))
            recent.clear()
