"""Exports one method of a music network as an ONNX graph, with its weights stored in half the space."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from sinewy.core.files import atomic
from sinewy.train.loop import export

_SMALLEST_HALVED = 1024


class _Method(torch.nn.Module):
    def __init__(self, network: torch.nn.Module, method: Callable[..., Any]) -> None:
        super().__init__()
        self.network, self.method = network, method

    def forward(self, *inputs: torch.Tensor) -> Any:
        return self.method(*inputs)


def export_method(
    network: torch.nn.Module,
    method: Callable[..., Any],
    path: Path,
    inputs: Mapping[str, torch.Tensor],
    outputs: list[str],
    free_axes: Mapping[str, Mapping[int, str]],
) -> None:
    """Like `loop.export`. Matrices are stored as float16, and widened again when the file is opened."""
    with atomic(path) as draft:
        export(_Method(network, method), draft, inputs, outputs, free_axes)
        model = onnx.load(draft)
        for weight in model.graph.initializer:
            values, name = numpy_helper.to_array(weight), weight.name
            if values.dtype == np.float32 and values.size >= _SMALLEST_HALVED:
                weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
                model.graph.node.insert(
                    0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT)
                )
        onnx.save(model, draft)
