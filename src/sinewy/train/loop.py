"""The resumable training loop, and export to ONNX."""

import logging
import math
import time
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import torch

from sinewy.core import progress
from sinewy.core.files import atomic

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
log = logging.getLogger("sinewy.train")


def fast_bfloat16() -> bool:
    return torch.cuda.is_bf16_supported() if DEVICE.type == "cuda" else torch.cpu._is_avx512_bf16_supported()


def fit(
    network: torch.nn.Module,
    loss_of: Callable[[np.random.Generator], torch.Tensor],
    *,
    steps: int,
    rate: float = 1e-3,
    weight_decay: float = 0.01,
    seed: int = 0,
    checkpoint: Path | None = None,
) -> None:
    """Train with AdamW, warm-up and cosine decay, and leave the network ready to evaluate.

    `loss_of` draws one batch with the generator it is given, and puts it on DEVICE. The generator
    depends on the step alone, so a run resumed from `checkpoint` sees the same batches.
    """
    network.to(DEVICE).train()
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=weight_decay, fused=True)
    done, saved_at, losses = 0, time.monotonic(), []
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location=DEVICE, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
    for step in range(done + 1, steps + 1):
        for group in optimiser.param_groups:
            group["lr"] = rate * min(step / (0.03 * steps), 0.51 + 0.49 * math.cos(math.pi * step / steps))
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=fast_bfloat16()):
            loss = loss_of(np.random.default_rng([seed, step]))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        losses.append(loss.item())
        progress.report("Training", step / steps)
        if checkpoint and (step == steps or time.monotonic() - saved_at > 30):
            with atomic(checkpoint) as draft:
                torch.save(
                    {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step},
                    draft,
                )
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, steps, np.mean(losses))
            saved_at, losses = time.monotonic(), []
    network.eval()


def export(
    network: torch.nn.Module,
    path: Path,
    inputs: Mapping[str, torch.Tensor],
    outputs: list[str],
    free_axes: Mapping[str, Mapping[int, str]],
) -> None:
    """Write the network as ONNX. `free_axes` names, for each input, the axes whose size may vary."""
    with atomic(path) as draft, warnings.catch_warnings(action="ignore"):
        # The tracing exporter leaves no stack traces, and so no local paths, in the file.
        torch.onnx.export(
            network.cpu().eval(),
            tuple(inputs.values()),
            draft,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=free_axes,
            dynamo=False,
        )
